//! The engine: it reads a table where it has one, and otherwise searches.
//!
//! On 4x4, 3x4 and 3x3 a trained network guides the search (`learned`). On other sizes a rule of
//! thumb does (`heuristic`, with `search`). `exact` reads a table, and `loader` finds the one for a size.

mod exact;
pub(crate) mod heuristic;
pub(crate) mod learned;
#[cfg(feature = "cache")]
pub(crate) mod loader;
pub(crate) mod search;

use std::fmt;

use replay2048_core::{Board, Direction, Size};

use self::heuristic::General;
use self::learned::Learned;
use self::search::{Values, best_of};
use crate::tables::Exact;

/// A player that searches over all possible spawns.
///
/// It is only ever given a [`Board`], which has no seed in it. Its answer depends on nothing but
/// the board, the depth and the tables that it was given.
pub struct Engine {
    depth: u8,
    tables: Vec<Exact>,
    learned: Learned,
    general: General,
    /// One for each depth, made when first needed. See [`Engine::searcher`].
    searchers: Vec<Engine>,
}

/// What the engine expects of one direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outlook {
    /// The classic points still to come, this move's included. Known on 4x4, 3x4 and 3x3, and
    /// from a table.
    pub points: Option<f32>,
    /// The chance, from 0 to 1, that the game ends within the few moves searched.
    pub risk: f32,
}

/// The engine's view of one board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Assessment {
    values: Values,
    is_in_points: bool,
    is_exact: bool,
    cells: u8,
}

impl Engine {
    /// The depth of [`Engine::default`].
    pub const DEFAULT_DEPTH: u8 = 3;
    /// Rises whenever a release plays or grades differently, so that stored reviews can be redone.
    pub const EDITION: u32 = 2;
    /// The greatest depth. Each one costs several times the one before.
    pub const MAX_DEPTH: u8 = 6;

    /// At depth 1 it judges each direction at a glance. Above that, it looks as far ahead as the
    /// depth's allowance of work permits. `None` unless from 1 to [`Engine::MAX_DEPTH`].
    pub fn with_depth(depth: u8) -> Option<Self> {
        (1..=Self::MAX_DEPTH).contains(&depth).then(|| Self { depth, ..Self::default() })
    }

    /// Plays and judges perfectly, at any depth, on every board that the table holds.
    #[must_use]
    pub fn with_table(mut self, table: Exact) -> Self {
        self.tables.push(table);
        self
    }

    /// Whether this size can have a table, and the engine has no sound one for it.
    pub fn lacks_table(&self, size: Size) -> bool {
        let is_sound = |table: &Exact| table.size() == size.landscape() && table.notice().is_none();
        Exact::covers(size) && !self.tables.iter().any(is_sound)
    }

    /// How far it looks.
    pub fn depth(&self) -> u8 {
        self.depth
    }

    /// The points that perfect play expects, if a table holds the board.
    pub(crate) fn exact_worth(&self, board: &Board) -> Option<f32> {
        self.tables.iter().find_map(|table| exact::worth(table, board))
    }

    /// An engine of this depth with no tables, for a second opinion. It is kept, with its caches.
    pub(crate) fn searcher(&mut self, depth: u8) -> Option<&mut Self> {
        if self.searchers.is_empty() {
            self.searchers = (1..=Self::MAX_DEPTH).filter_map(Self::with_depth).collect();
        }
        self.searchers.iter_mut().find(|engine| engine.depth == depth)
    }

    /// Looks up all four directions in a table, or else searches them.
    pub fn assess(&mut self, board: &Board) -> Assessment {
        let cells = board.size().cells() as u8;
        if let Some(values) = self.tables.iter().find_map(|table| exact::values(table, board)) {
            return Assessment { values, is_in_points: true, is_exact: true, cells };
        }
        let learned = self.learned.directions(board, self.depth);
        let values = learned.unwrap_or_else(|| self.general.directions(board, self.depth));
        Assessment { values, is_in_points: learned.is_some(), is_exact: false, cells }
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self {
            depth: Self::DEFAULT_DEPTH,
            tables: Vec::new(),
            learned: Learned::default(),
            general: General::default(),
            searchers: Vec::new(),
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

impl Assessment {
    /// The direction to play, or `None` if the game is over.
    pub fn best(&self) -> Option<Direction> {
        best_of(&self.values)
    }

    /// `None` for an illegal direction.
    pub fn outlook(&self, direction: Direction) -> Option<Outlook> {
        let value = self.values[direction as usize]?;
        Some(Outlook {
            points: self.is_in_points.then_some(value.worth),
            risk: value.risk.min(1.0),
        })
    }

    /// Whether it comes from a table of perfect play, and not from a search.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    pub(crate) fn cells(&self) -> u8 {
        self.cells
    }

    pub(crate) fn raise_points(&mut self, direction: Direction, least: f32) {
        if let Some(value) = &mut self.values[direction as usize] {
            value.worth = value.worth.max(least);
        }
    }
}
