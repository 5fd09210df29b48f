//! Perfect play, read from a table.
//!
//! A table holds classic points, so even under the `moves` rules the engine plays and judges for
//! classic points. Only a set-up start can lead to a board that the table does not hold, and the
//! engine searches such a board instead.

use replay2048_core::{Board, Direction, Spawn};

use crate::engine::search::Evaluation;
use crate::tables::Exact;

/// A direction's risk is the chance that the game ends within this many moves.
const RISK_MOVES: usize = 3;

/// Evaluates each legal direction. `None` if the table does not hold the board.
pub(crate) fn evaluations(table: &Exact, board: &Board) -> Option<[Option<Evaluation>; 4]> {
    let values = table.move_values(board)?;
    Some(Direction::ALL.map(|direction| {
        Some(Evaluation {
            value: values[direction as usize]?,
            risk: risk(table, board, direction, RISK_MOVES),
        })
    }))
}

/// The points still to come under perfect play.
pub(crate) fn value(table: &Exact, board: &Board) -> Option<f32> {
    Some(table.move_values(board)?.into_iter().flatten().fold(0.0, f32::max))
}

fn best(table: &Exact, board: &Board) -> Option<Direction> {
    let values = Direction::ALL.into_iter().zip(table.move_values(board)?);
    let legal = values.filter_map(|(direction, value)| Some((direction, value?)));
    legal.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(direction, _)| direction)
}

/// The chance that the game ends within `moves` moves, if the first is `direction` and the rest are
/// perfect.
fn risk(table: &Exact, board: &Board, direction: Direction, moves: usize) -> f32 {
    let Some(afterstate) = board.slide(direction).map(|slide| slide.board) else { return 0.0 };
    // A move fills one cell at most.
    let empties = afterstate.empty_cells().count();
    if empties > moves {
        return 0.0;
    }
    let risk_after = |cell: usize, tile: u64| {
        let next = afterstate.with_spawn(Spawn::new(cell, tile)?)?;
        match moves {
            _ if next.is_over() => Some(1.0),
            1 => None,
            _ => Some(risk(table, &next, best(table, &next)?, moves - 1)),
        }
    };
    let (mut sum, mut all_odds) = (0.0, 0.0);
    for cell in afterstate.empty_cells() {
        for (tile, odds) in Spawn::ODDS {
            sum += odds as f32 * risk_after(cell, tile).unwrap_or(0.0);
            all_odds += odds as f32;
        }
    }
    sum / all_odds
}
