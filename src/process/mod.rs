//! The process itself: its signals, its threads and its memory.

#[cfg(target_os = "linux")]
pub(crate) mod address_space;
pub(crate) mod interrupt;
pub(crate) mod parallel;
