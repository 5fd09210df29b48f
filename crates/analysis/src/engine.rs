use std::fmt;

use replay2048_core::{Board, Direction};

use crate::heuristic::Heuristic;
use crate::network::Network;
use crate::search::{Search, Value};

/// With no more empty cells than this, a 4x4 board is in danger and cheap to search further.
const CROWDED: usize = 2;
/// The engine's own games seldom get past this sum of tiles, so it grades no move from here on.
const FAMILIAR_TILE_SUM: u64 = 16_384 + 8192;

/// A player that searches over all possible spawns.
///
/// It is only ever given a [`Board`], which has no seed in it. Its answer depends on nothing but
/// the board and the depth, though a later release may answer better.
pub struct Engine {
    depth: u8,
    // Each is set up when first needed.
    learned: Option<Search<Network>>,
    general: Option<Search<Heuristic>>,
}

/// What the engine expects of one direction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outlook {
    /// The classic points still to come, this move's included. Known only on 4x4.
    pub points: Option<f32>,
    /// The chance, from 0 to 1, that the game ends within the few moves searched.
    pub risk: f32,
}

/// The engine's view of one board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Assessment {
    values: [Option<Value>; 4],
    is_in_points: bool,
    is_beyond_strength: bool,
}

impl Engine {
    /// The depth of [`Engine::default`].
    pub const DEFAULT_DEPTH: u8 = 3;
    /// The greatest depth. Each one costs about ten times the one before.
    pub const MAX_DEPTH: u8 = 6;

    /// An engine that looks `depth` moves ahead on 4x4, and one more on a crowded board. On other
    /// sizes it goes as deep as similar work allows. `None` unless from 1 to [`Engine::MAX_DEPTH`].
    pub fn with_depth(depth: u8) -> Option<Self> {
        (1..=Self::MAX_DEPTH).contains(&depth).then(|| Self { depth, ..Self::default() })
    }

    /// How far it looks.
    pub fn depth(&self) -> u8 {
        self.depth
    }

    /// Searches all four directions.
    pub fn assess(&mut self, board: &Board) -> Assessment {
        let empties = board.empty_cells().count();
        let view = Network::view(board);
        let values = match view {
            Some(bits) => {
                let plies = self.depth + u8::from(self.depth > 1 && empties <= CROWDED);
                self.learned
                    .get_or_insert_with(|| Search::new(Network::get()))
                    .directions(&bits, plies)
            }
            None => {
                let plies = self.general_plies(board.size().cells(), empties);
                self.general.get_or_insert_with(|| Search::new(Heuristic)).directions(board, plies)
            }
        };
        let is_late =
            board.size() == Default::default() && board.tiles().sum::<u64>() >= FAMILIAR_TILE_SUM;
        Assessment { values, is_in_points: view.is_some(), is_beyond_strength: is_late }
    }

    /// The most plies whose cost, in cells looked at, stays within this depth's allowance.
    fn general_plies(&self, cells: usize, empties: usize) -> u8 {
        let allowance = 150 * 12u64.pow(u32::from(self.depth) - 1);
        let branches = 3 * (empties as u64 + 1).max(2);
        let is_affordable = |plies: &u8| {
            cells as u64 * branches.saturating_pow(u32::from(*plies) - 1).min(1 << 40) <= allowance
        };
        (2..=2 * self.depth - 1).take_while(is_affordable).last().unwrap_or(1)
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self { depth: Self::DEFAULT_DEPTH, learned: None, general: None }
    }
}

/// A clone gives the same answers, and starts with nothing cached.
impl Clone for Engine {
    fn clone(&self) -> Self {
        Self { depth: self.depth, ..Self::default() }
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
        let legal = Direction::ALL
            .into_iter()
            .zip(self.values)
            .filter_map(|(way, value)| Some((way, value?.worth)));
        legal.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(way, _)| way)
    }

    /// How far the best direction is ahead of the next. `None` unless there is a choice.
    pub(crate) fn lead(&self) -> Option<f32> {
        let mut worths = self.values.map(|value| value.map_or(f32::MIN, |value| value.worth));
        worths.sort_by(|one, other| other.total_cmp(one));
        (worths[1] > f32::MIN).then(|| worths[0] - worths[1])
    }

    /// `None` for an illegal direction.
    pub fn outlook(&self, direction: Direction) -> Option<Outlook> {
        let value = self.values[direction as usize]?;
        Some(Outlook {
            points: self.is_in_points.then_some(value.worth),
            risk: value.risk.min(1.0),
        })
    }

    /// Whether the game has gone further than the engine's own usually do. Its view is then only a
    /// suggestion, and no move is graded.
    pub fn is_beyond_strength(&self) -> bool {
        self.is_beyond_strength
    }
}
