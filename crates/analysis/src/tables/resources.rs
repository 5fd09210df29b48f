//! Shortages of memory or disk: the error that describes one, and allocations that fail instead of
//! aborting.

use std::io;

/// A build needs more memory or disk than is free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "it needs {} of {resource}, and only {} is free{under}",
    in_units(*.needed),
    in_units(*.free)
)]
pub struct Shortage {
    pub(crate) resource: &'static str,
    pub(crate) needed: u64,
    pub(crate) free: u64,
    /// The end of the message, which names the limit. It is empty for the machine's own.
    pub(crate) under: &'static str,
}

/// Like `Vec::with_capacity`, but gives an error instead of aborting if the system refuses the
/// memory.
pub(crate) fn reserve<T>(capacity: usize) -> io::Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(capacity)?;
    Ok(items)
}

pub(crate) fn zeros<T: Default>(length: usize) -> io::Result<Vec<T>> {
    let mut items = reserve(length)?;
    items.resize_with(length, T::default);
    Ok(items)
}

/// Formats a number of bytes in decimal units, to two or three significant figures, as in `1.5 MB`.
pub fn in_units(bytes: u64) -> String {
    let (mut amount, mut unit) = (bytes as f64 / 1000.0, "kB");
    for larger in ["MB", "GB", "TB"] {
        if amount >= 999.5 {
            (amount, unit) = (amount / 1000.0, larger);
        }
    }
    format!("{amount:.*} {unit}", usize::from(amount < 9.95))
}
