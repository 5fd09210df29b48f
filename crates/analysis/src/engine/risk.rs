//! The chance that a game ends within a few moves.

use std::collections::HashMap;

use replay2048_core::{Board, Direction, Spawn};

use super::Outlook;

/// Every spawn that can follow an afterstate, with its chance and the board that it makes.
pub(crate) fn spawns(afterstate: &Board) -> impl Iterator<Item = (Spawn, f32, Board)> {
    let cells = afterstate.empty_cells().count() as f32;
    afterstate.empty_cells().flat_map(move |cell| {
        Spawn::CHANCES.into_iter().filter_map(move |(exponent, chance)| {
            let spawn = Spawn::new(cell, 1 << exponent)?;
            Some((spawn, chance / cells, afterstate.with_spawn(spawn)?))
        })
    })
}

/// Each direction's [risk](Outlook::risk), which is 0 for an illegal one.
///
/// `replies` gives the moves that the player would consider on a later board. They play the safest.
pub(super) fn risks(board: &Board, replies: impl FnMut(&Board) -> Vec<Direction>) -> [f32; 4] {
    if board.empty_cells().count() > Outlook::RISK_MOVES {
        return [0.0; 4];
    }
    let mut search = RiskSearch { replies, known: HashMap::new() };
    Direction::ALL.map(|direction| search.risk(board, direction, Outlook::RISK_MOVES))
}

struct RiskSearch<F> {
    replies: F,
    known: HashMap<(Board, usize), f32>,
}

impl<F: FnMut(&Board) -> Vec<Direction>> RiskSearch<F> {
    /// The chance that the game ends within `moves` moves, of which the first is `direction`.
    fn risk(&mut self, board: &Board, direction: Direction, moves: usize) -> f32 {
        // A move fills one cell at most.
        let can_fill = |afterstate: &Board| afterstate.empty_cells().count() <= moves;
        let Some(afterstate) = board.slide(direction).map(|slide| slide.board).filter(can_fill)
        else {
            return 0.0;
        };
        if let Some(&risk) = self.known.get(&(afterstate, moves)) {
            return risk;
        }
        let outcomes = spawns(&afterstate);
        let risk =
            outcomes.map(|(_, chance, next)| chance * self.least_risk(&next, moves - 1)).sum();
        self.known.insert((afterstate, moves), risk);
        risk
    }

    fn least_risk(&mut self, board: &Board, moves: usize) -> f32 {
        if board.is_over() {
            return 1.0;
        }
        // A slide never takes away an empty cell, and always leaves one.
        if board.empty_cells().count().max(1) > moves {
            return 0.0;
        }
        let mut least: f32 = 1.0;
        for direction in (self.replies)(board) {
            if least > 0.0 {
                least = least.min(self.risk(board, direction, moves));
            }
        }
        least
    }
}
