//! The built-in engine that a game's moves are compared with.

use replay2048_core::{Board, Direction, Size};

use crate::engine::heuristic::Heuristic;
use crate::engine::learned::Learned;
use crate::engine::{Values, best_direction, best_two};

/// The search that plays a size when it has no table. It leaves out the heuristic's last check for
/// safety, and so may choose otherwise when a game is nearly lost.
pub(super) enum CandidateEngine {
    Heuristic(Heuristic),
    Learned(Learned),
}

impl CandidateEngine {
    pub(super) fn for_size(size: Size) -> Self {
        if Learned::covers(size) {
            Self::Learned(Learned::default())
        } else {
            Self::Heuristic(Heuristic::default())
        }
    }

    fn values(&mut self, board: &Board, depth: u8) -> Values {
        match self {
            Self::Heuristic(heuristic) => heuristic.values(board, depth),
            Self::Learned(learned) => learned.values(board, depth).unwrap_or_default(),
        }
    }

    pub(super) fn best(&mut self, board: &Board, depth: u8) -> Option<Direction> {
        best_direction(&self.values(board, depth))
    }

    /// The best direction at depth 1, and how far its value is ahead of the second best. `None` if
    /// fewer than two directions are legal.
    pub(super) fn lead(&mut self, board: &Board) -> Option<(Direction, f32)> {
        let values = self.values(board, 1);
        best_direction(&values).zip(best_two(&values).map(|(best, second)| best - second))
    }
}
