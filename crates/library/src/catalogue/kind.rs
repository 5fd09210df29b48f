//! The marks by which games are listed and searched.

/// A mark that a game can have. It displays as the word that `kind:` takes.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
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
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;
}
