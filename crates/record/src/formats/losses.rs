//! What a format cannot hold, so that nothing is dropped without a warning.

use replay2048_core::Rules;

use super::Format;
use crate::Replay;

/// A part of a replay that some format has no room for.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Seed,
    /// The seed, if this function says that the format drops it.
    SeedIf(fn(&Replay) -> bool),
    Seal,
    Rules,
    SingleStartingTile,
    Target,
    Claim,
    /// The format states the real score, whatever was claimed.
    FalseClaim,
    Player,
    /// The player's exact name, if this function says that the format changes it.
    ExactPlayerIf(fn(&Replay) -> bool),
    Date,
    Bot,
    Assisted,
    Times,
    UnknownTimes,
    /// The exact times, unless this function says that the format keeps each of them.
    ExactTimesUnless(fn(Option<u32>) -> bool),
    Note,
    Bookmarks,
    NewerSections,
}

impl Part {
    /// A phrase for this part, if the replay has it.
    fn named_in(self, replay: &Replay) -> Option<&'static str> {
        let log = replay.log();
        let (is_there, name) = match self {
            Self::Seed => (
                log.seed().is_some(),
                "the seed (so the id changes, and its tiles can no longer be checked)",
            ),
            Self::SeedIf(is_dropped) => {
                return Self::Seed.named_in(replay).filter(|_| is_dropped(replay));
            }
            Self::Seal => (
                replay.seal.is_some(),
                "the referee's seal (so its tiles can no longer be checked)",
            ),
            Self::Rules => {
                (log.variant().rules() != Rules::Classic, "the rule set (it scores as classic)")
            }
            Self::SingleStartingTile => (
                log.starting_tiles().len() == 1,
                "the first move (it starts from the two tiles after that)",
            ),
            Self::Target => (replay.target().is_some(), "the target"),
            Self::Claim => (replay.claim().is_some(), "the claimed score"),
            Self::FalseClaim => (
                replay.claim().is_some_and(|claim| claim != log.play_out().game.score()),
                "the claimed score (it gives the real one)",
            ),
            Self::ExactPlayerIf(is_changed) => {
                (is_changed(replay), "the player's exact name (some characters become _)")
            }
            Self::UnknownTimes => (
                replay.is_timed() && replay.times().any(|millis| millis.is_none()),
                "the unknown times (they become 0)",
            ),
            Self::Player => (replay.player().is_some(), "the player"),
            Self::Date => (replay.started().is_some(), "the date"),
            Self::Bot => (replay.is_bot(), "the bot mark"),
            Self::Assisted => (replay.is_assisted(), "the assisted mark"),
            Self::Times => (replay.is_timed(), "the times"),
            Self::ExactTimesUnless(is_kept) => {
                (!replay.times().all(is_kept), "the exact times (they are rounded down)")
            }
            Self::Note => (replay.note().is_some(), "the note"),
            Self::Bookmarks => (!replay.bookmarks().is_empty(), "the bookmarks"),
            Self::NewerSections => {
                (!replay.unknown_sections.is_empty(), "the sections from a newer replay2048")
            }
        };
        is_there.then_some(name)
    }
}

impl Replay {
    /// The parts of this replay that writing it in `format` leaves out or changes, as phrases such
    /// as `the times`. They are for people, and their wording may change.
    pub fn losses(&self, format: Format) -> Vec<&'static str> {
        format.spec().drops.iter().filter_map(|part| part.named_in(self)).collect()
    }
}
