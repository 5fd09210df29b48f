//! A program written against release 1.0.0 (commit 3c23b5d). The check is that it compiles.
//!
//! It names each item in that release's documentation: functions with their signatures, fields,
//! variants, constants and traits. A function that a pointer cannot stand for is called by one with
//! the same signature. If this stops compiling, so do other people's programs: mend the crate, and
//! leave these files as they are. A later release adds files of its own.

#![allow(dead_code, deprecated, reason = "nothing runs, and an item may fall out of favour")]
#![allow(clippy::all, reason = "a new lint must not force an edit")]

use std::panic::{RefUnwindSafe, UnwindSafe};

/// What the compiler grants a type, and a change to a private field can take away.
trait AutoTraits: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}

impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> AutoTraits for T {}

macro_rules! implements {
    ($type:ty: $($traits:tt)+) => {
        const _: () = {
            const fn check<T: $($traits)+>() {}
            check::<$type>()
        };
    };
}

/// Through a raw pointer, so that no coercion can hide a change of type.
macro_rules! field {
    ($type:ty, $name:tt: $field:ty) => {
        const _: fn(&mut $type) -> *mut $field = |it| &raw mut it.$name;
    };
}

mod v1_analysis;
mod v1_core;
mod v1_media;
mod v1_record;
mod v1_tui;
