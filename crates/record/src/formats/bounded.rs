//! JSON lists that stop being read at a limit, so that no file can fill memory.

use std::fmt;

use serde::de::{Error, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::limits::{self, LimitError};

/// A list that is malformed if it has more than `MAX` items.
pub(super) struct Bounded<T, const MAX: usize>(pub(super) Vec<T>);

impl<T, const MAX: usize> Default for Bounded<T, MAX> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>, const MAX: usize> Deserialize<'de> for Bounded<T, MAX> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_seq(Self::default())
    }
}

impl<'de, T: Deserialize<'de>, const MAX: usize> Visitor<'de> for Bounded<T, MAX> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a list of at most {MAX}")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(item) = list.next_element()? {
            if self.0.len() == MAX {
                return Err(Error::invalid_length(MAX + 1, &self));
            }
            self.0.push(item);
        }
        Ok(self)
    }
}

/// A list that keeps one item past the limit and skips the rest. The reader then calls
/// [`Bookmarks::check`] for a typed error, since serde's errors are only text.
pub(super) struct Bookmarks<T>(pub(super) Vec<T>);

impl<T> Bookmarks<T> {
    pub(super) fn check(&self) -> Result<(), LimitError> {
        LimitError::Bookmarks.fail_unless(self.0.len() <= limits::BOOKMARKS)
    }
}

impl<T> Default for Bookmarks<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Bookmarks<T> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_seq(Self::default())
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Bookmarks<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of bookmarks")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while self.check().is_ok() {
            let Some(item) = list.next_element()? else { return Ok(self) };
            self.0.push(item);
        }
        IgnoredAny.visit_seq(list).map(|_| self)
    }
}
