//! Finding one player's rank in the standings.

use std::fmt;

use replay2048_contest::{Score, StandingRow};

/// Where one player stands. It displays as `2 of 14`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlayerRank {
    /// The player's rank, counted from 1.
    pub rank: usize,
    /// How many players have a rank.
    pub ranked: usize,
    /// The score that the player is ranked by.
    pub score: Score,
}

impl PlayerRank {
    /// Finds a player in the standings. Returns `None` if they have no rank.
    pub fn of(player: &str, standings: &[StandingRow]) -> Option<Self> {
        let row = standings.iter().find(|row| row.player == player)?;
        let ranked = standings.iter().filter(|row| row.rank.is_some()).count();
        Some(Self { rank: row.rank?, ranked, score: row.score? })
    }
}

impl fmt::Display for PlayerRank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", self.rank, self.ranked)
    }
}
