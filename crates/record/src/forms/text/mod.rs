//! The text form: `key: value` lines, then the moves. `docs/forms.md` specifies it.

mod letters;
mod read;
mod write;

pub use letters::read_moves;
pub(super) use read::{decode, sign};

/// The seal is a comment to the first release, which refuses keys that it does not know.
const SEAL_LINE: &str = "# seal:";
