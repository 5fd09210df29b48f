//! The JSON for a board's chances in a formation.

use replay2048_core::{Board, Direction};
use serde::{Serialize, Serializer};

use crate::tables::FormationTable;

/// What a formation's table says of one board.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FormationRow {
    /// The pattern and the target, such as `L3 256`.
    pub name: String,
    /// The tile to make.
    pub target: u64,
    #[serde(serialize_with = "by_letter")]
    chances: [Option<f32>; 4],
}

fn by_letter<S: Serializer>(chances: &[Option<f32>; 4], to: S) -> Result<S::Ok, S::Error> {
    let rounded = chances.map(|chance| Some((chance? * 1e5).round() / 1e5));
    to.collect_map(Direction::ALL.map(Direction::letter).into_iter().zip(rounded))
}

impl FormationRow {
    /// Looks a board up in a table. `None` unless the table covers the board.
    pub fn new(table: &FormationTable, board: &Board) -> Option<Self> {
        let (chances, formation) = (table.chances(board)?, table.formation());
        Some(Self { name: formation.to_string(), target: formation.target(), chances })
    }

    /// Looks a board up in each table that covers it.
    pub fn all(tables: &[FormationTable], board: &Board) -> Vec<Self> {
        tables.iter().filter_map(|table| Self::new(table, board)).collect()
    }

    /// The chance, from 0 to 1, of making the target after this move. `None` if it is no move, or
    /// would shift a large tile.
    pub fn chance(&self, direction: Direction) -> Option<f32> {
        self.chances[direction as usize]
    }

    /// The chance that a move gives up against the best one. `None` as for [`Self::chance`].
    pub fn chance_lost(&self, direction: Direction) -> Option<f32> {
        Some(self.chances.into_iter().flatten().fold(0.0, f32::max) - self.chance(direction)?)
    }
}
