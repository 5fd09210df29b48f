//! The text format: `key: value` lines, then the moves. `docs/formats.md` specifies it.

mod letters;
mod read;
mod write;

pub(super) use read::{decode, detect};

/// The seal and the target are written as comments.
const SEAL_LINE: &str = "# seal:";
const TARGET_LINE: &str = "# target:";
