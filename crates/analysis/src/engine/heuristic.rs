//! A heuristic evaluation for any size. Its values have no unit, and serve only to rank boards.

use std::hash::{DefaultHasher, Hasher};

use replay2048_core::{Board, Direction, Spawn};

use crate::engine::search::{Evaluations, Evaluator, Search};

/// The bonus for each empty cell.
const EMPTY_CELL_BONUS: f32 = 500.0;
/// The bonus for each pair of tiles that could merge.
const PAIR_BONUS: f32 = 1200.0;
/// The penalty for each tile, times its `height`.
const TILE_PENALTY: f32 = 8.0;
/// The penalty for a line that is not monotonic, times the lesser of its total rise and its total
/// fall.
const NON_MONOTONIC_PENALTY: f32 = 40.0;
/// The penalty for a board with no move left.
const GAME_OVER_PENALTY: f32 = 2e6;

/// An expectimax search with the [`Heuristic`]. It is set up when it is first needed.
#[derive(Default)]
pub(crate) struct HeuristicSearch(Option<Search<Heuristic>>);

impl HeuristicSearch {
    /// Evaluates each legal direction. Each `depth` has a budget of cells to visit, and the search
    /// goes as many plies deep as it expects to fit in that budget.
    pub(crate) fn directions(&mut self, board: &Board, depth: u8) -> Evaluations {
        let budget = 150 * 12u64.pow(u32::from(depth) - 1);
        let cells = board.size().cells() as u64;
        let branches = 3 * (board.empty_cells().count() as u64 + 1).max(2);
        let is_affordable = |plies: &u8| {
            cells * branches.saturating_pow(u32::from(*plies) - 1).min(1 << 40) <= budget
        };
        let plies = (2..=2 * depth - 1).take_while(is_affordable).last().unwrap_or(1);
        self.0.get_or_insert_with(|| Search::new(Heuristic)).directions(board, plies)
    }
}

pub(crate) struct Heuristic;

impl Heuristic {
    /// The direction that leaves the best board, with no search.
    pub(crate) fn choice(board: &Board) -> Option<Direction> {
        let values =
            board.slides().map(|(direction, slide)| (direction, Self.evaluate(&slide.board)));
        values.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(direction, _)| direction)
    }
}

/// A tile's weight in the heuristic. It grows fast, so that large tiles are kept in order at the
/// expense of small ones.
fn height(exponent: u8) -> f32 {
    let squared = f32::from(exponent) * f32::from(exponent);
    squared * squared
}

fn line_value(cells: impl Iterator<Item = u8>) -> f32 {
    let (mut rises, mut falls, mut pairs) = (0.0, 0.0, 0.0);
    let (mut last_height, mut unpaired) = (None, 0);
    for exponent in cells {
        let step = height(exponent) - last_height.unwrap_or(height(exponent));
        (rises, falls, last_height) =
            (rises + step.max(0.0), falls - step.min(0.0), Some(height(exponent)));
        if exponent > 0 {
            pairs += f32::from(exponent == unpaired);
            unpaired = if exponent == unpaired { 0 } else { exponent };
        }
    }
    PAIR_BONUS * pairs - NON_MONOTONIC_PENALTY * f32::min(rises, falls)
}

impl Evaluator for Heuristic {
    type Board = Board;
    const TABLE_BITS: u32 = 15;

    fn slides(&self, board: &Board) -> [Option<(Board, f32)>; 4] {
        Direction::ALL.map(|direction| board.slide(direction).map(|slide| (slide.board, 0.0)))
    }

    fn empties(board: &Board) -> u64 {
        board.empty_cells().map(|cell| 1 << cell).sum()
    }

    fn spawned(board: &Board, bit: u32, exponent: u8) -> Board {
        Spawn::new(bit as usize, 1 << exponent)
            .and_then(|spawn| board.with_spawn(spawn))
            .expect("the cell is empty")
    }

    fn evaluate(&self, board: &Board) -> f32 {
        let (cells, width) = (board.exponents(), board.size().columns());
        let rows = cells.chunks(width).map(|row| line_value(row.iter().copied()));
        let columns =
            (0..width).map(|column| line_value(cells[column..].iter().copied().step_by(width)));
        let per_cell = cells.iter().map(|&exponent| {
            if exponent == 0 { EMPTY_CELL_BONUS } else { -TILE_PENALTY * height(exponent) }
        });
        rows.chain(columns).chain(per_cell).sum()
    }

    fn evaluate_terminal(&self, board: &Board) -> f32 {
        // Losing must score lower than any disorder of the large tiles.
        2.0 * self.evaluate(board).min(0.0) - GAME_OVER_PENALTY
    }

    fn key(board: &Board) -> u64 {
        let mut hasher = DefaultHasher::new();
        hasher.write(board.exponents());
        hasher.finish()
    }
}
