//! The engines of ours that may have chosen a game's moves.

use replay2048_core::{Board, Direction, Size};

use crate::engine::learned::Learned;
use crate::engine::search::{Values, best_of};
use crate::frozen::FirstEngine;

pub(super) enum CandidateEngine {
    First(FirstEngine),
    /// Today's, on the sizes where it differs.
    Learned(Learned),
}

impl CandidateEngine {
    pub(super) fn all(size: Size) -> Vec<Self> {
        let learned = Learned::covers(size).then(|| Self::Learned(Learned::default()));
        [Self::First(FirstEngine::default())].into_iter().chain(learned).collect()
    }

    fn directions(&mut self, board: &Board, depth: u8) -> Values {
        match self {
            Self::First(engine) => engine.directions(board, depth),
            Self::Learned(learned) => learned.directions(board, depth).unwrap_or_default(),
        }
    }

    pub(super) fn best(&mut self, board: &Board, depth: u8) -> Option<Direction> {
        best_of(&self.directions(board, depth))
    }

    /// The best direction with no search, and how far it is ahead of the next. `None` unless there
    /// is a choice.
    pub(super) fn lead(&mut self, board: &Board) -> Option<(Direction, f32)> {
        let values = self.directions(board, 1);
        let mut worths = values.map(|it| it.map_or(f32::MIN, |it| it.worth));
        worths.sort_by(|one, other| other.total_cmp(one));
        best_of(&values).zip((worths[1] > f32::MIN).then(|| worths[0] - worths[1]))
    }
}
