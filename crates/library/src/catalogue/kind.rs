//! The marks by which games are listed and searched.

use std::fmt;

/// A mark that a game can have. It displays as the word that `kind:` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// Played here.
    Own,
    /// Imported, and said to be the player's own.
    Claimed,
    /// Not played here.
    Imported,
    /// No move is left, its target is made, or it is sealed.
    Finished,
    /// It can be continued.
    Unfinished,
    /// Played with help.
    Assisted,
    /// Played by a program.
    Bot,
    /// Sealed by a referee.
    Sealed,
    /// Started from a chosen board.
    SetUp,
    /// It ends at a tile.
    Speedrun,
    /// It fails verification, or cannot be read.
    Rejected,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Own,
        Self::Claimed,
        Self::Imported,
        Self::Finished,
        Self::Unfinished,
        Self::Assisted,
        Self::Bot,
        Self::Sealed,
        Self::SetUp,
        Self::Speedrun,
        Self::Rejected,
    ];
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Own => "own",
            Self::Claimed => "claimed",
            Self::Imported => "imported",
            Self::Finished => "finished",
            Self::Unfinished => "unfinished",
            Self::Assisted => "assisted",
            Self::Bot => "bot",
            Self::Sealed => "sealed",
            Self::SetUp => "set-up",
            Self::Speedrun => "speedrun",
            Self::Rejected => "rejected",
        })
    }
}
