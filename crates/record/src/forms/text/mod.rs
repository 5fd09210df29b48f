//! The text form: `key: value` lines, then the moves. `docs/forms.md` specifies it.

mod letters;
mod read;
mod write;

pub use letters::read_moves;
pub(super) use read::{decode, sign};
