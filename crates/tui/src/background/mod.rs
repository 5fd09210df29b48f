//! Slow work, which runs on other threads so that no key waits for it.

pub(crate) mod engines;
pub(crate) mod gauge;
pub(crate) mod task;
