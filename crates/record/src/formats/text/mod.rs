//! The text format: `key: value` lines, then the moves. `docs/formats.md` specifies it.

mod letters;
mod read;
mod write;

pub use letters::read_moves;
pub(super) use read::{decode, sign};

/// The seal is a comment to the first release, which refuses keys that it does not know.
const SEAL_LINE: &str = "# seal:";
/// So is the target, so that it still opens a speedrun.
const TARGET_LINE: &str = "# target:";
/// The `needs` of a set-up game: the share code of a file that holds nothing but an empty set-up
/// section. The first release reads it in place of the text, and so says that it is newer. It does
/// that only if there is no `seed` key, so a set-up game's seed is written as `spawns`.
const NEEDS_SET_UP: &str = "r20480000C000Kbh1zVvt000000shz51";
