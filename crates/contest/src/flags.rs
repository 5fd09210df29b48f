//! Computing a replay's flags, using only the metadata that can be trusted.

use replay2048_analysis::{Engine, Flags};
use replay2048_record::Replay;

/// The flags on a game that has passed verification. They are the same on every run. `engine` lends
/// the table for the game's size, if that size has one.
pub fn flags_of(replay: &Replay, engine: &Engine) -> Flags {
    let mut flags = flags_without_table(replay);
    flags.check_for_perfect_play(replay.log(), engine);
    flags
}

pub(crate) fn flags_without_table(replay: &Replay) -> Flags {
    // A program that declared itself to a referee has hidden nothing.
    if replay.is_sealed() && replay.is_bot() {
        return Flags::of_declared_bot(replay.log());
    }
    // Without a seal, anyone could have edited the times.
    let times: Option<Vec<u32>> = if replay.is_sealed() { replay.times().collect() } else { None };
    Flags::of(replay.log(), times.as_deref())
}
