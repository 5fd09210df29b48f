//! The engine: it reads a table where it has one, and otherwise searches.
//!
//! On 4x4, 3x4 and 3x3, a network guides an expectimax search (`learned`). Other sizes use a
//! `heuristic`. `exact` reads a table of perfect play, and `loader` finds the table for a size. Each
//! gives an `assessment` of a board, with a `risk` for each direction.

mod assessment;
mod exact;
pub(crate) mod heuristic;
pub(crate) mod learned;
#[cfg(feature = "cache")]
pub(crate) mod loader;
pub(crate) mod risk;

use std::fmt;

use replay2048_core::{Board, Direction, Size};

pub use self::assessment::{Assessment, Outlook};
pub(crate) use self::exact::TIE;
use self::heuristic::Heuristic;
use self::learned::Learned;
use crate::tables::Exact;

/// A value for each direction, indexed by `Direction as usize`. An illegal one has `None`.
pub(crate) type Values = [Option<f32>; 4];

/// The direction with the highest value, or `None` if no direction is legal.
pub(crate) fn best_direction(values: &Values) -> Option<Direction> {
    let legal = Direction::ALL.into_iter().filter_map(|way| Some((way, values[way as usize]?)));
    legal.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(direction, _)| direction)
}

/// The highest value and the second highest, or `None` if fewer than two directions are legal.
pub(crate) fn best_two(values: &Values) -> Option<(f32, f32)> {
    let mut sorted = *values;
    sorted.sort_by(|one, other| other.unwrap_or(f32::MIN).total_cmp(&one.unwrap_or(f32::MIN)));
    sorted[0].zip(sorted[1])
}

/// The built-in player: an expectimax search, or perfect play where it has a table.
///
/// It is only ever given a [`Board`], which has no seed in it. Its answer depends on nothing but
/// the board, the depth and the tables that it was given.
pub struct Engine {
    depth: u8,
    tables: Vec<Exact>,
    learned: Learned,
    heuristic: Heuristic,
}

impl Engine {
    /// The depth of [`Engine::default`].
    pub const DEFAULT_DEPTH: u8 = 3;
    /// The version of the engine's play and grading. Raise it whenever either changes, so that
    /// stored reviews are redone.
    pub const EDITION: u32 = 3;
    /// The greatest depth. Each one costs several times the one before.
    pub const MAX_DEPTH: u8 = 6;

    /// Makes an engine that searches at this depth. At depth 1 it only evaluates each direction's
    /// afterstate. Above that, it looks as far ahead as the depth's budget permits. `None` unless
    /// the depth is from 1 to [`Engine::MAX_DEPTH`].
    pub fn with_depth(depth: u8) -> Option<Self> {
        (1..=Self::MAX_DEPTH).contains(&depth).then(|| Self { depth, ..Self::default() })
    }

    /// Adds a table. The engine then plays and judges perfectly, at any depth, on every board that
    /// the table holds.
    #[must_use]
    pub fn with_table(mut self, table: Exact) -> Self {
        self.tables.push(table);
        self
    }

    /// Whether this size can have a table, but the engine has none for it, or only a damaged one.
    pub fn lacks_table(&self, size: Size) -> bool {
        let is_sound = |table: &Exact| table.size() == size.landscape() && table.notice().is_none();
        Exact::covers(size) && !self.tables.iter().any(is_sound)
    }

    /// The search depth, from 1 to [`Engine::MAX_DEPTH`].
    pub fn depth(&self) -> u8 {
        self.depth
    }

    pub(crate) fn exact_values(&self, board: &Board) -> Option<Values> {
        self.tables.iter().find_map(|table| table.move_values(board))
    }

    /// The points that perfect play expects, if a table holds the board.
    pub(crate) fn exact_value(&self, board: &Board) -> Option<f32> {
        Some(self.exact_values(board)?.into_iter().flatten().fold(0.0, f32::max))
    }

    /// How good a board looks with no search. It has no unit, and serves to compare similar boards.
    pub(crate) fn glance(&mut self, board: &Board) -> f32 {
        let by_heuristic =
            || Heuristic::unsearched(board).into_iter().flatten().fold(f32::MIN, f32::max);
        self.exact_value(board).or_else(|| self.learned.glance(board)).unwrap_or_else(by_heuristic)
    }

    /// The move that the engine plays, or `None` if the game is over. It is nearly always the
    /// [best](Assessment::best) of [`Engine::assess`], which searches again and is what a person should see.
    pub fn best_move(&mut self, board: &Board) -> Option<Direction> {
        let values = self.exact_values(board).or_else(|| self.learned.values(board, self.depth));
        match values {
            Some(values) => best_direction(&values),
            None => self.heuristic.best_move(board, self.depth),
        }
    }

    /// Looks up all four directions in a table, or else searches them.
    pub fn assess(&mut self, board: &Board) -> Assessment {
        let exact = self.tables.iter().find_map(|table| exact::assess(table, board));
        exact
            .or_else(|| self.learned.assess(board, self.depth))
            .unwrap_or_else(|| self.heuristic.assess(board, self.depth))
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self {
            depth: Self::DEFAULT_DEPTH,
            tables: Vec::new(),
            learned: Learned::default(),
            heuristic: Heuristic::default(),
        }
    }
}

/// A clone gives the same answers, and starts with nothing cached.
impl Clone for Engine {
    fn clone(&self) -> Self {
        Self { depth: self.depth, tables: self.tables.clone(), ..Self::default() }
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("depth", &self.depth).finish_non_exhaustive()
    }
}
