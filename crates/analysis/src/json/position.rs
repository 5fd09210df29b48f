//! The JSON for one board.

use replay2048_core::{Board, Direction};
use serde::Serialize;

use super::FormationRow;
use crate::Assessment;
use crate::tables::FormationTable;

/// The engine's view of one board, as `analyze --board --json` prints it.
#[derive(Clone, Debug, Serialize)]
pub struct PositionRow {
    /// Rows of tile values, 0 for empty.
    pub board: Vec<Vec<u64>>,
    /// The letter of the engine's choice, unless no move is left.
    pub best: Option<char>,
    /// Whether a table of perfect play gave the figures.
    pub exact: bool,
    /// Up, right, down and left.
    pub directions: [DirectionRow; 4],
    /// The formations that cover the board.
    pub formations: Vec<FormationRow>,
}

/// One direction of a [`PositionRow`].
#[derive(Clone, Debug, Serialize)]
pub struct DirectionRow {
    /// The direction's letter.
    pub direction: char,
    /// Whether it changes the board. If not, it has no figures.
    pub legal: bool,
    /// The classic points still to come, on the sizes where the engine knows them.
    pub points: Option<f64>,
    /// The chance, from 0 to 1, that the game ends within a few moves.
    pub risk: Option<f32>,
}

impl PositionRow {
    /// Makes the row from a board and the engine's assessment of it. Tables that do not cover the
    /// board are skipped.
    pub fn new(board: &Board, assessment: &Assessment, tables: &[FormationTable]) -> Self {
        let direction_row = |direction: Direction| {
            let outlook = assessment.outlook(direction);
            let points = outlook.and_then(|outlook| outlook.points);
            DirectionRow {
                direction: direction.letter(),
                legal: outlook.is_some(),
                points: points.map(|points| (f64::from(points) * 100.0).round() / 100.0),
                risk: outlook.map(|outlook| (outlook.risk * 1e4).round() / 1e4),
            }
        };
        Self {
            board: board.rows(),
            best: assessment.best().map(Direction::letter),
            exact: assessment.is_exact(),
            directions: Direction::ALL.map(direction_row),
            formations: tables.iter().filter_map(|table| FormationRow::new(table, board)).collect(),
        }
    }
}
