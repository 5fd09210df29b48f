//! The text form: `key: value` lines, then the moves. `docs/forms.md` specifies it.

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
/// section. Releases before set-up games read it in place of the text, and so say that it is newer.
const NEEDS_SET_UP: &str = "r20480000C000Kbh1zVvt000000shz51";
