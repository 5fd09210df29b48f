//! The built-in engines that a game's moves are compared with.

use replay2048_core::{Board, Direction, Size};

use crate::engine::learned::Learned;
use crate::engine::search::{Evaluations, best_direction};
use crate::frozen::FirstEngine;

pub(super) enum CandidateEngine {
    /// The frozen engine, on every size.
    Frozen(FirstEngine),
    /// The playing engine, on the sizes where it differs from the frozen one.
    Learned(Learned),
}

impl CandidateEngine {
    pub(super) fn all(size: Size) -> Vec<Self> {
        let mut engines = vec![Self::Frozen(FirstEngine::default())];
        if Learned::covers(size) {
            engines.push(Self::Learned(Learned::default()));
        }
        engines
    }

    fn directions(&mut self, board: &Board, depth: u8) -> Evaluations {
        match self {
            Self::Frozen(engine) => engine.directions(board, depth),
            Self::Learned(learned) => learned.directions(board, depth).unwrap_or_default(),
        }
    }

    pub(super) fn best(&mut self, board: &Board, depth: u8) -> Option<Direction> {
        best_direction(&self.directions(board, depth))
    }

    /// The best direction at depth 1, and how far its value is ahead of the second best. `None` if
    /// fewer than two directions are legal.
    pub(super) fn lead(&mut self, board: &Board) -> Option<(Direction, f32)> {
        let evaluations = self.directions(board, 1);
        let mut values =
            evaluations.map(|direction| direction.map_or(f32::MIN, |evaluation| evaluation.value));
        values.sort_by(|one, other| other.total_cmp(one));
        best_direction(&evaluations).zip((values[1] > f32::MIN).then(|| values[0] - values[1]))
    }
}
