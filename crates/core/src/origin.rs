//! Where a game's tiles come from, and what follows from that.

use std::fmt;

/// Where a game's tiles come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Origin {
    /// The tiles are drawn from this seed.
    Seed(u64),
    /// The tiles are listed one by one, with nothing to show how they were picked.
    Listed,
    /// The tiles are listed, and the referee that dealt them has sealed the game. A
    /// [`Log`](crate::Log) holds no seal, so it never gives this origin.
    Refereed,
    /// The game starts from a chosen board, so it is not a whole game. Later tiles are drawn from a
    /// seed.
    SetUp,
    /// The game starts from a chosen board, and later tiles are listed one by one.
    ListedSetUp,
}

impl Origin {
    /// The seed that gives every tile, if there is one.
    pub fn seed(self) -> Option<u64> {
        match self {
            Self::Seed(seed) => Some(seed),
            Self::Listed | Self::Refereed | Self::SetUp | Self::ListedSetUp => None,
        }
    }

    /// Whether each spawn is stored beside its move, as opposed to being drawn again.
    pub fn lists_spawns(self) -> bool {
        match self {
            Self::Seed(_) | Self::SetUp => false,
            Self::Listed | Self::Refereed | Self::ListedSetUp => true,
        }
    }

    /// Whether the tiles can be checked, so that the player cannot have picked them one by one.
    pub fn is_checkable(self) -> bool {
        match self {
            Self::Seed(_) | Self::Refereed => true,
            Self::Listed | Self::SetUp | Self::ListedSetUp => false,
        }
    }

    /// Whether the game was played from its first tiles, so that its score compares with others.
    pub fn is_whole_game(self) -> bool {
        match self {
            Self::Seed(_) | Self::Listed | Self::Refereed => true,
            Self::SetUp | Self::ListedSetUp => false,
        }
    }
}

/// Writes `seed 42`, `listed spawns`, `sealed` or `set-up board`.
impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Seed(seed) => write!(f, "seed {seed}"),
            Self::Listed => f.write_str("listed spawns"),
            Self::Refereed => f.write_str("sealed"),
            Self::SetUp | Self::ListedSetUp => f.write_str("set-up board"),
        }
    }
}
