//! The kinds of game that a list shows and a search can ask for.

/// A kind of game. One game can be of several kinds. It displays as the word that `kind:` takes.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    /// The game was played here.
    Own,
    /// The game was imported, and the player says that it is their own.
    Claimed,
    /// The game was not played here.
    Imported,
    /// The game has no move left, has made its target, or is sealed.
    Finished,
    /// The game can be continued.
    Unfinished,
    /// The game was played with help.
    Assisted,
    /// A program played the game.
    Bot,
    /// A referee sealed the game.
    Sealed,
    /// The game started from a chosen board.
    SetUp,
    /// The game ends when a target tile is made.
    Speedrun,
    /// The game fails verification, or cannot be read.
    Rejected,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;
}
