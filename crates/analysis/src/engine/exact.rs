//! Perfect play, read from a table.
//!
//! A table holds classic points. Under the `moves` rules, moves are therefore still judged, and
//! played, for classic points. Only a set-up start can lead to a board that the table does not
//! hold, and the engine searches such a board instead.

use replay2048_core::{Board, Direction, Spawn};

use crate::engine::search::Value;
use crate::tables::Exact;

/// The moves within which a game must end to count towards a direction's risk.
const RISK_MOVES: usize = 3;

/// The value of each legal direction, or `None` if the table does not hold the board.
pub(crate) fn values(table: &Exact, board: &Board) -> Option<[Option<Value>; 4]> {
    let worths = table.worths(board)?;
    Some(Direction::ALL.map(|way| {
        Some(Value { worth: worths[way as usize]?, risk: risk(table, board, way, RISK_MOVES) })
    }))
}

/// The points still to come under perfect play.
pub(crate) fn worth(table: &Exact, board: &Board) -> Option<f32> {
    Some(table.worths(board)?.into_iter().flatten().fold(0.0, f32::max))
}

fn best(table: &Exact, board: &Board) -> Option<Direction> {
    let worths = Direction::ALL.into_iter().zip(table.worths(board)?);
    let legal = worths.filter_map(|(way, worth)| Some((way, worth?)));
    legal.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(way, _)| way)
}

/// The chance that the game ends within `moves`, if `way` is the first and the rest are perfect.
fn risk(table: &Exact, board: &Board, way: Direction, moves: usize) -> f32 {
    let Some(slid) = board.slide(way).map(|slide| slide.board) else { return 0.0 };
    // A move fills one cell at most.
    let empties = slid.empty_cells().count();
    if empties > moves {
        return 0.0;
    }
    let risk_after = |cell: usize, tile: u64| {
        let next = slid.with_spawn(Spawn::new(cell, tile)?)?;
        match moves {
            _ if next.is_over() => Some(1.0),
            1 => None,
            _ => Some(risk(table, &next, best(table, &next)?, moves - 1)),
        }
    };
    let (mut sum, mut all_odds) = (0.0, 0.0);
    for cell in slid.empty_cells() {
        for (tile, odds) in Spawn::ODDS {
            sum += odds as f32 * risk_after(cell, tile).unwrap_or(0.0);
            all_odds += odds as f32;
        }
    }
    sum / all_odds
}
