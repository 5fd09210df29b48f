//! What ranking finds out about one entry.

use std::ops::Range;
use std::path::PathBuf;

use replay2048_analysis::Flags;
use replay2048_core::Variant;
use replay2048_record::Report;
use replay2048_record::seal::{ContestName, RefereeKey};

use crate::Accuracy;

/// One replay that was sent in.
#[derive(Clone, Debug)]
pub struct Entry {
    /// What verification found.
    pub report: Report,
    /// Whose entry it is.
    pub player: String,
    /// Its rank, or why it has none.
    pub status: EntryStatus,
    /// The evidence that it was copied, or copied from. It never costs an entry its rank.
    pub copy: Option<CopyEvidence>,
    /// Its other flags, if it passed verification.
    pub flags: Option<Flags>,
    /// Its accuracy. Only ranked entries are reviewed.
    pub accuracy: Accuracy,
}

/// An entry's rank, or why it has none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EntryStatus {
    /// It is its player's best in a division. Ranks count from 1, and equal scores share one.
    Ranked(Division, usize),
    /// Its player has a game at least as good in this division.
    NotBest(Division),
    /// It is of a kind that was not admitted.
    NotAdmitted(GameKind),
    /// It does not count in its refereed contest.
    Excluded(Exclusion),
    /// It did not pass: see [`Report::verdict`].
    Failed,
}

impl EntryStatus {
    /// The division that it competes in, if it does.
    pub fn division(&self) -> Option<Division> {
        match *self {
            Self::Ranked(division, _) | Self::NotBest(division) => Some(division),
            Self::NotAdmitted(_) | Self::Excluded(_) | Self::Failed => None,
        }
    }

    /// Its rank in its division, if it has one.
    pub fn rank(&self) -> Option<usize> {
        if let Self::Ranked(_, rank) = *self { Some(rank) } else { None }
    }
}

/// Games that are ranked against each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Division {
    /// Whether their spawns are listed.
    pub is_listed: bool,
    /// Their size and rule set.
    pub variant: Variant,
    /// Their seed, unless spawns are listed or all seeds are ranked together.
    pub seed: Option<u64>,
    /// Who sealed them, and for which contest.
    pub sealed: Option<(RefereeKey, ContestName)>,
}

/// A kind of game that is left out of standings unless admitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameKind {
    /// Marked `assisted`.
    Assisted,
    /// Marked `bot`.
    Bot,
    /// A game with listed spawns. These are ranked only among themselves.
    Listed,
    /// Started from a set-up board. These are never ranked, even if admitted.
    SetUp,
}

/// Why a game with a good seal does not count in its contest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exclusion {
    /// Its player is disqualified, for this reason.
    Disqualified(String),
    /// Its attempt is void, for this reason.
    Void(String),
    /// The contest's export does not list it.
    Unlisted,
}

/// Another entry that is suspiciously like this one. Neither is known to be the original.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CopyEvidence {
    /// The other entry.
    pub file: PathBuf,
    /// Whether all the boards are the same, as opposed to a stretch that is too long for chance.
    pub is_same_game: bool,
    /// This entry's moves, counted from 0, over which the boards were found to be the same.
    pub moves: Range<usize>,
}
