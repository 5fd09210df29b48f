//! The engine for any size: an expectimax search with a heuristic. Its values have no unit, and
//! serve only to rank boards.

use std::hash::{DefaultHasher, Hasher};

use replay2048_core::{Board, Direction, Spawn};

use super::risk::risks;
use super::{Assessment, Outlook, Values, best_direction};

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
/// The chosen move may have this much more risk than the safest.
const TOLERATED_RISK: f32 = 0.02;

/// The transposition table has this many bits of index.
const TABLE_BITS: u32 = 15;

/// A search, with its transposition table.
///
/// An afterstate's value depends only on its board and the plies left, and an entry must match both.
/// So the table's contents change how long an answer takes, but never the answer.
#[derive(Default)]
pub(crate) struct Heuristic {
    table: Vec<Option<(Board, u8, f32)>>,
}

impl Heuristic {
    /// Evaluates each legal direction. Each `depth` has a budget of cells to visit, and the search
    /// goes as many plies deep as it expects to fit in that budget.
    pub(crate) fn values(&mut self, board: &Board, depth: u8) -> Values {
        let budget = 150 * 12u64.pow(u32::from(depth) - 1);
        let cells = board.size().cells() as u64;
        let branches = 3 * (board.empty_cells().count() as u64 + 1).max(2);
        let is_affordable = |plies: &u8| {
            cells * branches.saturating_pow(u32::from(*plies) - 1).min(1 << 40) <= budget
        };
        let Some(plies) = (2..=2 * depth - 1).take_while(is_affordable).last() else {
            return Self::unsearched(board);
        };
        // The table is allocated only here, since many callers never search.
        self.table.resize(1 << TABLE_BITS, None);
        Direction::ALL
            .map(|direction| Some(self.chance_node(&board.slide(direction)?.board, plies - 1)))
    }

    /// Evaluates each legal direction by its afterstate alone.
    pub(crate) fn unsearched(board: &Board) -> Values {
        Direction::ALL.map(|direction| Some(evaluate(&board.slide(direction)?.board)))
    }

    /// The best direction by `values`, among those whose risk is about the least.
    pub(super) fn best_move(&mut self, board: &Board, depth: u8) -> Option<Direction> {
        safest_best(self.values(board, depth), least_risks(board))
    }

    /// The only figure is each direction's risk, if the player then plays to live.
    pub(super) fn assess(&mut self, board: &Board, depth: u8) -> Assessment {
        let (values, risks) = (self.values(board, depth), least_risks(board));
        let outlooks = std::array::from_fn(|direction| {
            values[direction].map(|_| Outlook {
                points: None,
                chance: None,
                risk: risks[direction],
            })
        });
        Assessment::estimated(board, safest_best(values, risks), outlooks, None)
    }

    fn chance_node(&mut self, afterstate: &Board, plies: u8) -> f32 {
        let mut hasher = DefaultHasher::new();
        hasher.write(afterstate.exponents());
        hasher.write_u8(plies);
        let slot = (hasher.finish() >> (64 - TABLE_BITS)) as usize;
        if let Some((cached, cached_plies, value)) = &self.table[slot]
            && (cached, *cached_plies) == (afterstate, plies)
        {
            return *value;
        }
        let value = match plies {
            0 => evaluate(afterstate),
            _ => self.average_over_spawns(afterstate, plies),
        };
        self.table[slot] = Some((*afterstate, plies, value));
        value
    }

    fn average_over_spawns(&mut self, afterstate: &Board, plies: u8) -> f32 {
        let mut sum = 0.0;
        for cell in afterstate.empty_cells() {
            for (exponent, chance) in Spawn::CHANCES {
                // A 4 is rare, so a deep search looks one move less far after it.
                let plies = if exponent == 2 && plies >= 3 { plies - 1 } else { plies };
                let spawn = Spawn::new(cell, 1 << exponent);
                let board = spawn.and_then(|spawn| afterstate.with_spawn(spawn));
                sum += chance * self.max_node(&board.expect("the cell is empty"), plies);
            }
        }
        sum / afterstate.empty_cells().count() as f32
    }

    fn max_node(&mut self, board: &Board, plies: u8) -> f32 {
        let values = board.slides().map(|(_, slide)| self.chance_node(&slide.board, plies - 1));
        // Losing must score lower than any disorder of the large tiles.
        values
            .reduce(f32::max)
            .unwrap_or_else(|| 2.0 * evaluate(board).min(0.0) - GAME_OVER_PENALTY)
    }
}

fn least_risks(board: &Board) -> [f32; 4] {
    risks(board, |board| board.legal_moves().collect())
}

/// Moves are graded by their risk, so the best one may not be much riskier than another.
fn safest_best(values: Values, risks: [f32; 4]) -> Option<Direction> {
    let legal_risks = values.iter().zip(risks).filter_map(|(value, risk)| value.and(Some(risk)));
    let most = legal_risks.fold(1.0, f32::min) + TOLERATED_RISK;
    best_direction(&std::array::from_fn(|way| values[way].filter(|_| risks[way] <= most)))
}

fn evaluate(board: &Board) -> f32 {
    let (cells, width) = (board.exponents(), board.size().columns());
    let rows = cells.chunks(width).map(|row| line_value(row.iter().copied()));
    let columns =
        (0..width).map(|column| line_value(cells[column..].iter().copied().step_by(width)));
    let per_cell = cells.iter().map(|&exponent| {
        if exponent == 0 { EMPTY_CELL_BONUS } else { -TILE_PENALTY * height(exponent) }
    });
    rows.chain(columns).chain(per_cell).sum()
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
