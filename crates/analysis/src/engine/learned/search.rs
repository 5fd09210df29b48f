//! Expectimax search with an n-tuple network, which spends its effort on close decisions.
//!
//! It uses iterative deepening, and prunes a direction at the root once that is clearly behind.
//! Inside the tree, it searches only the moves whose static value is close to the best. A spawned 4
//! counts as two plies. So all lines of play end at the same sum of tiles, and lines that reach the
//! same board share one entry in the transposition table.

use std::marker::PhantomData;

use replay2048_core::{PackedBoard, Spawn};

use super::grid::Grid;
use super::shape::Shape;
use super::weights::Weights;
use crate::engine::search::{Evaluation, Evaluations};

/// The floor of the network's estimates, so that any afterstate is better than a lost game.
const MIN_VALUE: f32 = 0.001;
const GAME_OVER: Evaluation = Evaluation { value: 0.0, risk: 1.0 };
const MAX_PLIES: u8 = 24;
/// If an afterstate has at most this many empty cells, its risk is measured over at least
/// `RISK_PLIES` plies.
const CROWDED_EMPTY_CELLS: u32 = 2;
const RISK_PLIES: u8 = 4;
/// The bits of index of the transposition table, for each depth. Except at the greatest depths, the
/// table is small enough to stay in the processor's cache.
const TABLE_BITS: [u32; 6] = [4, 12, 15, 18, 20, 21];

/// The limits of the search at one depth. Values run from 0 to 1.
struct Effort {
    /// The search begins no further ply once it has evaluated this many boards. The figure is for a
    /// board with four large tiles.
    boards: f32,
    /// A direction at the root is pruned if it is this far behind after the first ply.
    lead: f32,
    /// Inside the tree, a move is searched if its static value is within this of the best.
    margin: f32,
}

const EFFORTS: [Effort; 6] = [
    Effort { boards: 0.0, lead: 0.0, margin: 0.0 },
    Effort { boards: 50.0, lead: 0.1, margin: 0.015 },
    Effort { boards: 1000.0, lead: 0.2, margin: 0.02 },
    Effort { boards: 5000.0, lead: 0.25, margin: 0.03 },
    Effort { boards: 25_000.0, lead: 0.35, margin: 0.04 },
    Effort { boards: 120_000.0, lead: 0.5, margin: 0.04 },
];
/// `Effort::lead` is multiplied by this after each ply, since deeper values are more reliable.
const LEAD_DECAY: f32 = 0.7;
/// Each extra large tile takes up a cell and makes the game harder, so it multiplies
/// `Effort::boards` by this.
const BUDGET_GROWTH: f32 = 1.7;

/// An entry of the transposition table.
#[derive(Clone, Copy, Default)]
struct TableEntry {
    board: PackedBoard,
    /// The search that wrote the entry. No other search uses it, so that an answer never depends on
    /// earlier ones.
    generation: u32,
    plies: u8,
    /// The network's estimate, with no search.
    static_value: f32,
    evaluation: Evaluation,
}

pub(super) struct Search<S> {
    weights: &'static Weights,
    grid: Grid,
    table: Vec<TableEntry>,
    generation: u32,
    /// The bias weight for the root's sum of tiles. The few spawns of a search hardly change it.
    bias: i32,
    margin: f32,
    boards_evaluated: u32,
    shape: PhantomData<S>,
}

/// A legal direction at the root.
struct Candidate {
    direction: usize,
    afterstate: PackedBoard,
    static_value: f32,
    evaluation: Evaluation,
    /// Set when the direction is pruned, to its value divided by the best value at that time.
    pruned_ratio: Option<f32>,
}

impl<S: Shape> Search<S> {
    pub(super) fn new(weights: &'static Weights) -> Self {
        let (table, generation, bias, margin, boards_evaluated, shape) = Default::default();
        let grid = Grid::new(S::ROWS, S::COLUMNS);
        Self { weights, grid, table, generation, bias, margin, boards_evaluated, shape }
    }

    /// Evaluates each legal direction, in points.
    pub(super) fn directions(&mut self, board: PackedBoard, depth: u8) -> Evaluations {
        let (effort, sum) = (&EFFORTS[usize::from(depth) - 1], board.sum());
        self.begin(1 << TABLE_BITS[usize::from(depth) - 1]);
        (self.bias, self.margin) = (self.weights.weights[S::bias(sum)].into(), effort.margin);
        let legal = self
            .grid
            .slides(board)
            .into_iter()
            .enumerate()
            .filter(|&(_, afterstate)| afterstate != board);
        let mut candidates: Vec<Candidate> = legal
            .map(|(direction, afterstate)| {
                let static_value = self.static_value(afterstate);
                let evaluation = Evaluation { value: static_value, risk: 0.0 };
                Candidate { direction, afterstate, static_value, evaluation, pruned_ratio: None }
            })
            .collect();
        if depth > 1 {
            let large = board.tiles().into_iter().filter(|&tile| tile >= S::STAGE / 2).count();
            let spare = 16 - S::ROWS * S::COLUMNS;
            let crowding = BUDGET_GROWTH.powi((large + spare / 3).min(7) as i32 - 4);
            self.deepen(&mut candidates, effort.boards * crowding, effort.lead);
        }
        if depth > 2 {
            self.measure_risks(&mut candidates);
        }

        let (best, scale, mut evaluations) = (best_value(&candidates), self.scale(sum), [None; 4]);
        for Candidate { direction, evaluation, pruned_ratio, .. } in candidates {
            // All values drift up or down together as the search deepens, so a pruned direction
            // keeps its ratio to the best, not its own value.
            let value = pruned_ratio
                .map_or(evaluation.value, |pruned_ratio| pruned_ratio * best)
                .max(MIN_VALUE / 2.0);
            evaluations[direction] = Some(Evaluation { value: value * scale, ..evaluation });
        }
        evaluations
    }

    /// Starts a new search, which makes every entry of the transposition table stale.
    fn begin(&mut self, entries: usize) {
        if self.table.len() != entries || self.generation == u32::MAX {
            (self.table, self.generation) = (vec![TableEntry::default(); entries], 0);
        }
        (self.generation, self.boards_evaluated) = (self.generation + 1, 0);
    }

    fn deepen(&mut self, candidates: &mut [Candidate], max_boards: f32, mut lead: f32) {
        for plies in 1..=MAX_PLIES {
            for candidate in
                candidates.iter_mut().filter(|candidate| candidate.pruned_ratio.is_none())
            {
                candidate.evaluation =
                    self.chance_node(candidate.afterstate, candidate.static_value, plies);
            }
            let best = best_value(candidates);
            for candidate in
                candidates.iter_mut().filter(|candidate| candidate.pruned_ratio.is_none())
            {
                candidate.pruned_ratio = (candidate.evaluation.value + lead < best)
                    .then(|| candidate.evaluation.value / best);
            }
            let left =
                candidates.iter().filter(|candidate| candidate.pruned_ratio.is_none()).count();
            if left < 2 || best == 0.0 || self.boards_evaluated as f32 >= max_boards {
                return;
            }
            lead *= LEAD_DECAY;
        }
    }

    /// Measures the risk of crowded afterstates. A direction that was decided early has been
    /// searched too little to show it.
    fn measure_risks(&mut self, candidates: &mut [Candidate]) {
        for candidate in candidates {
            if self.grid.empties(candidate.afterstate).count_ones() <= CROWDED_EMPTY_CELLS {
                candidate.evaluation.risk =
                    self.chance_node(candidate.afterstate, candidate.static_value, RISK_PLIES).risk;
            }
        }
    }

    /// The expected points for each unit of value at this sum of tiles, interpolated between
    /// stages.
    fn scale(&self, sum: u32) -> f32 {
        let stages = sum.saturating_sub(S::STAGE / 4) as f32 / S::STAGE as f32;
        let [this, next] =
            [0, 1].map(|later| self.weights.scales[(stages as usize + later).min(S::STAGES - 1)]);
        (this + (next - this) * stages.fract()).max(1.0)
    }

    fn slot(&self, board: PackedBoard) -> usize {
        let mixed = (board.0 ^ board.0 >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed >> 40) as usize & (self.table.len() - 1)
    }

    /// The network's estimate of an afterstate, cached in the transposition table.
    #[inline]
    fn static_value(&mut self, board: PackedBoard) -> f32 {
        let slot = self.slot(board);
        let cached = self.table[slot];
        let is_current = cached.generation == self.generation;
        if is_current && cached.board == board {
            return cached.static_value;
        }
        self.boards_evaluated += 1;
        let static_value = self.run_network(board);
        if !is_current || cached.plies < 2 {
            let (generation, evaluation) = (self.generation, Evaluation::default());
            self.table[slot] = TableEntry { board, generation, plies: 0, static_value, evaluation };
        }
        static_value
    }

    #[inline(never)]
    fn run_network(&self, board: PackedBoard) -> f32 {
        let (weights, mut units) = (&self.weights.weights[..S::WEIGHTS], self.bias);
        S::for_each_feature(board, |index| units += i32::from(weights[index]));
        (units as f32 * S::UNIT).max(MIN_VALUE)
    }

    /// Evaluates an afterstate as the mean over every spawn. `plies` is at least 1.
    fn chance_node(&mut self, board: PackedBoard, static_value: f32, plies: u8) -> Evaluation {
        let slot = self.slot(board);
        let cached = self.table[slot];
        if cached.generation == self.generation && cached.board == board && cached.plies >= plies {
            return cached.evaluation;
        }
        let mut empties = self.grid.empties(board);
        let (count, mut sum) = (empties.count_ones() as f32, Evaluation::default());
        while empties != 0 {
            for (exponent, chance) in Spawn::CHANCES {
                let spawned =
                    PackedBoard(board.0 | u64::from(exponent) << empties.trailing_zeros());
                let evaluation = self.max_node(spawned, plies.saturating_sub(exponent));
                sum.value += chance * evaluation.value;
                sum.risk += chance * evaluation.risk;
            }
            empties &= empties - 1;
        }
        let evaluation = Evaluation { value: sum.value / count, risk: sum.risk / count };
        self.table[slot] =
            TableEntry { board, generation: self.generation, plies, static_value, evaluation };
        evaluation
    }

    /// Evaluates a board after a spawn by its best move.
    fn max_node(&mut self, board: PackedBoard, plies: u8) -> Evaluation {
        let slides = self.grid.slides(board);
        let mut moves = slides.map(|afterstate| {
            (if afterstate == board { 0.0 } else { self.static_value(afterstate) }, afterstate)
        });
        let best_static = moves.iter().fold(0.0, |best, next| next.0.max(best));
        if best_static == 0.0 {
            return GAME_OVER;
        }
        if plies == 0 {
            return Evaluation { value: best_static, risk: 0.0 };
        }
        // The most promising move goes first. If it turns out worse than its static value, more of
        // the others come within the margin.
        moves.sort_by(|one, other| other.0.total_cmp(&one.0));
        let mut best = GAME_OVER;
        for (static_value, afterstate) in moves {
            if static_value > 0.0 && static_value + self.margin >= best.value.min(best_static) {
                let evaluation = self.chance_node(afterstate, static_value, plies);
                best = if evaluation.value > best.value { evaluation } else { best };
            }
        }
        best
    }
}

/// The highest value among the directions that have not been pruned.
fn best_value(candidates: &[Candidate]) -> f32 {
    let left = candidates.iter().filter(|candidate| candidate.pruned_ratio.is_none());
    left.fold(0.0, |best, candidate| candidate.evaluation.value.max(best))
}
