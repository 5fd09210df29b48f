//! The engine: it reads a table where it has one, and otherwise searches.
//!
//! On 4x4, 3x4 and 3x3, an n-tuple network guides an expectimax search (`learned`). Other sizes use
//! a heuristic (`heuristic`) with a plainer search (`search`). `exact` reads a table of perfect
//! play, and `loader` finds the table for a size.

mod exact;
pub(crate) mod heuristic;
pub(crate) mod learned;
#[cfg(feature = "cache")]
pub(crate) mod loader;
pub(crate) mod search;

use std::fmt;

use replay2048_core::{Board, Direction, Size};

use self::heuristic::HeuristicSearch;
use self::learned::Learned;
use self::search::{Evaluations, best_direction};
use crate::tables::Exact;

/// The built-in player: an expectimax search, or perfect play where it has a table.
///
/// It is only ever given a [`Board`], which has no seed in it. Its answer depends on nothing but
/// the board, the depth and the tables that it was given.
pub struct Engine {
    depth: u8,
    tables: Vec<Exact>,
    learned: Learned,
    heuristic: HeuristicSearch,
    /// An engine with no tables for each depth, made when first needed. See [`Engine::searcher`].
    searchers: Vec<Engine>,
}

/// What the engine expects of one direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outlook {
    /// The expected classic points still to come, including this move's. They are known on 4x4, 3x4
    /// and 3x3, and wherever a table holds the board.
    pub points: Option<f32>,
    /// The chance, from 0 to 1, that the game ends within the few moves searched.
    pub risk: f32,
}

/// The engine's evaluation of each direction on one board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Assessment {
    evaluations: Evaluations,
    is_in_points: bool,
    is_exact: bool,
    cells: u8,
}

impl Engine {
    /// The depth of [`Engine::default`].
    pub const DEFAULT_DEPTH: u8 = 3;
    /// The version of the engine's play and grading. Raise it whenever either changes, so that
    /// stored reviews are redone.
    pub const EDITION: u32 = 2;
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

    /// The points that perfect play expects, if a table holds the board.
    pub(crate) fn exact_value(&self, board: &Board) -> Option<f32> {
        self.tables.iter().find_map(|table| exact::value(table, board))
    }

    /// An engine of this depth with no tables, for confirming a review's marks. It is kept between
    /// calls, so that its transposition tables are allocated only once.
    pub(crate) fn searcher(&mut self, depth: u8) -> Option<&mut Self> {
        if self.searchers.is_empty() {
            self.searchers = (1..=Self::MAX_DEPTH).filter_map(Self::with_depth).collect();
        }
        self.searchers.iter_mut().find(|engine| engine.depth == depth)
    }

    /// Looks up all four directions in a table, or else searches them.
    pub fn assess(&mut self, board: &Board) -> Assessment {
        let cells = board.size().cells() as u8;
        if let Some(evaluations) =
            self.tables.iter().find_map(|table| exact::evaluations(table, board))
        {
            return Assessment { evaluations, is_in_points: true, is_exact: true, cells };
        }
        let learned = self.learned.directions(board, self.depth);
        let evaluations = learned.unwrap_or_else(|| self.heuristic.directions(board, self.depth));
        Assessment { evaluations, is_in_points: learned.is_some(), is_exact: false, cells }
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self {
            depth: Self::DEFAULT_DEPTH,
            tables: Vec::new(),
            learned: Learned::default(),
            heuristic: HeuristicSearch::default(),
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
        best_direction(&self.evaluations)
    }

    /// What the engine expects of a direction, or `None` if the direction is illegal.
    pub fn outlook(&self, direction: Direction) -> Option<Outlook> {
        let evaluation = self.evaluations[direction as usize]?;
        Some(Outlook {
            points: self.is_in_points.then_some(evaluation.value),
            risk: evaluation.risk.min(1.0),
        })
    }

    /// Whether the assessment comes from a table of perfect play, and not from a search.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    pub(crate) fn cells(&self) -> u8 {
        self.cells
    }

    /// Raises a direction's expected points to at least `min_points`.
    pub(crate) fn raise_points(&mut self, direction: Direction, min_points: f32) {
        if let Some(evaluation) = &mut self.evaluations[direction as usize] {
            evaluation.value = evaluation.value.max(min_points);
        }
    }
}
