//! Template filters that wrap the functions of `replay2048_record::text`.

#![expect(unreachable_pub, reason = "`filter_fn` makes public methods")]

use std::fmt::Display;

use askama::{Result, Values, filter_fn};
use replay2048_record::text;

/// A number behind any depth of references, which is how templates pass one.
pub(super) trait Number {
    fn get(&self) -> u64;
}

impl Number for u64 {
    fn get(&self) -> u64 {
        *self
    }
}

impl Number for usize {
    fn get(&self) -> u64 {
        *self as u64
    }
}

impl<T: Number> Number for &T {
    fn get(&self) -> u64 {
        T::get(self)
    }
}

#[filter_fn]
pub(super) fn grouped(number: impl Number, _: &dyn Values) -> Result<String> {
    Ok(text::grouped(number.get()))
}

#[filter_fn]
pub(super) fn counted(number: impl Number, _: &dyn Values, thing: &str) -> Result<String> {
    Ok(text::counted(number.get() as usize, thing))
}

#[filter_fn]
pub(super) fn printable(value: impl Display, _: &dyn Values) -> Result<String> {
    Ok(text::printable(&value.to_string()).into())
}
