//! The text format: `key: value` lines, then the moves. `docs/formats.md` specifies it.

mod letters;
mod read;
mod write;

pub use read::without_free_text;
pub(super) use read::{decode, detect};

/// The seal and the target are written as comments, so that a reader that refuses unknown keys still
/// opens the file.
const SEAL_LINE: &str = "# seal:";
const TARGET_LINE: &str = "# target:";
