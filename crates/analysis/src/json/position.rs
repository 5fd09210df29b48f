//! The JSON for one board.

use replay2048_core::{Board, Direction};
use serde::Serialize;

use super::FormationRow;
use crate::figures::rounded_chance;
use crate::tables::FormationTable;
use crate::{Assessment, Outlook};

/// The engine's view of one board, as `analyze --board --json` prints it.
#[derive(Clone, Debug, Serialize)]
pub struct PositionRow {
    /// Rows of tile values, 0 for empty.
    pub board: Vec<Vec<u64>>,
    /// The letter of the engine's choice, unless no move is left.
    pub best: Option<char>,
    /// Whether a table of perfect play gave the figures.
    pub exact: bool,
    /// The tile that each direction's `chance` is for, where a network judged.
    pub next_tile: Option<u64>,
    /// How many moves ahead each direction's `risk` looks.
    pub risk_moves: usize,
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
    /// The chance, from 0 to 1, of making the next large tile.
    pub chance: Option<f32>,
    /// The classic points still to come, on the sizes where the engine knows them.
    pub points: Option<f64>,
    /// The chance, from 0 to 1, that the game ends within `risk_moves` moves.
    pub risk: Option<f32>,
}

impl DirectionRow {
    pub(super) fn all(assessment: &Assessment) -> [Self; 4] {
        Direction::ALL.map(|direction| {
            let outlook = assessment.outlook(direction);
            Self {
                direction: direction.letter(),
                legal: outlook.is_some(),
                chance: outlook.and_then(|outlook| outlook.chance).map(estimated_chance),
                points: outlook
                    .and_then(|outlook| Some(assessment.shown(outlook.points?).as_json())),
                risk: outlook.map(|outlook| outlook.risk),
            }
        })
    }
}

/// Rounds an estimated chance to a tenth of a percent.
fn estimated_chance(chance: f32) -> f32 {
    rounded_chance(chance, 1e3)
}

impl PositionRow {
    /// Makes the row from a board and the engine's assessment of it. Tables that do not cover the
    /// board are skipped.
    pub fn new(board: &Board, assessment: &Assessment, tables: &[FormationTable]) -> Self {
        Self {
            board: board.rows(),
            best: assessment.best().map(Direction::letter),
            exact: assessment.is_exact(),
            next_tile: assessment.next_tile(),
            risk_moves: Outlook::RISK_MOVES,
            directions: DirectionRow::all(assessment),
            formations: FormationRow::all(tables, board),
        }
    }
}
