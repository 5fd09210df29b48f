//! Expectimax over afterstates, with a network at the leaves and a transposition table.
//!
//! It searches only the moves whose static value is close to the best. A spawned 4 counts as two
//! plies. So all lines of play end at the same sum of tiles, and lines that reach the same board
//! share one entry in the table.

use replay2048_core::{PackedBoard, Spawn};

use super::calibration::Calibration;
use super::network::grid::Grid;
use super::network::shape::{Shape, exponents};
use super::network::weights::OUTPUTS;
use super::network::{Evaluator, Network};

/// Besides its margin, a move may trail the best by this share of what the best has lost since the
/// root. Static values are least reliable on boards that are in trouble.
const MARGIN_IN_TROUBLE: f32 = 0.1;
/// A prime, so that all of a board decides its slot.
const CACHED_DISORDERS: usize = 251;

/// What is expected of a board.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Estimate {
    /// From 0 for a lost game, to 1 for one that has nothing to fear in the next few stages.
    pub(crate) value: f32,
    /// The chance of making the root's next large tile. It is worked out only for show.
    pub(crate) chance: f32,
}

/// A legal move, with the network's estimate for it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Move {
    pub(crate) afterstate: PackedBoard,
    pub(crate) unsearched: Estimate,
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct TableEntry {
    slide: Move,
    /// The search that wrote the entry. No other search uses it, so that an answer never depends on
    /// earlier ones.
    generation: u32,
    plies: u8,
    searched: Estimate,
}

pub(crate) struct Tree {
    pub(crate) shape: Shape,
    pub(crate) grid: Grid,
    evaluator: Evaluator,
    calibration: &'static Calibration,
    /// Whether leaves go through the curves for shown figures, or the one for playing.
    pub(crate) is_for_show: bool,
    /// A cache of large tiles and their disorder.
    disorders: [(PackedBoard, u8); CACHED_DISORDERS],
    table: Vec<TableEntry>,
    /// The most entries that this search may use, however large an earlier one made the table.
    max_entries: usize,
    /// Only the entries up to this index are in use.
    mask: usize,
    generation: u32,
    next_large: u8,
    /// A move is searched if its static value is within this of the best.
    pub(crate) margin: f32,
    /// The static value of the root's best move.
    pub(crate) root_value: f32,
    /// How much work this search has done, as a count of the boards that it has looked at.
    pub(crate) boards: u32,
}

impl Tree {
    pub(crate) fn new(network: &'static Network, calibration: &'static Calibration) -> Self {
        let shape = network.shape;
        Self {
            shape,
            grid: Grid::new(shape.rows, shape.columns),
            evaluator: Evaluator::new(network),
            calibration,
            is_for_show: false,
            disorders: [(PackedBoard(0), 0); CACHED_DISORDERS],
            table: Vec::new(),
            max_entries: 0,
            mask: 0,
            generation: 0,
            next_large: 0,
            margin: 0.0,
            root_value: 0.0,
            boards: 0,
        }
    }

    /// Starts a search of a new board.
    pub(crate) fn begin(&mut self, root: PackedBoard, table_bits: u32) {
        self.max_entries = 1 << table_bits;
        if self.table.len() < self.max_entries {
            self.table.resize(self.max_entries, TableEntry::default());
        }
        self.next_large = self.shape.next_large(exponents(root));
        self.is_for_show = false;
        self.forget();
    }

    /// Makes every entry of the table stale, and starts counting boards again.
    pub(crate) fn forget(&mut self) {
        if self.generation == u32::MAX {
            self.table.fill(TableEntry::default());
            self.generation = 0;
        }
        (self.generation, self.boards) = (self.generation + 1, 0);
    }

    /// Uses only as much of the table as this many boards need, since a small table stays in the
    /// processor's cache.
    pub(crate) fn expect(&mut self, boards: f32) {
        self.mask = (2 * boards as usize).next_power_of_two().min(self.max_entries) - 1;
    }

    /// The best afterstate of a board with no search, and the network's outputs for it. It uses no
    /// table, so it can be called at any time.
    pub(crate) fn glance(&mut self, board: PackedBoard) -> Option<(PackedBoard, [f32; OUTPUTS])> {
        let (afterstates, count) = self.grid.legal(board);
        let outputs = self.evaluator.log_odds(&afterstates[..count], board.sum());
        let moves = afterstates.into_iter().zip(outputs).take(count);
        moves.max_by(|one, other| one.1[0].total_cmp(&other.1[0]))
    }

    #[inline]
    fn slot(&self, board: PackedBoard) -> usize {
        let mixed = (board.0 ^ board.0 >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed >> 40) as usize & self.mask
    }

    #[inline]
    fn has_next_large(&self, board: PackedBoard, sum: u32) -> bool {
        if self.next_large > PackedBoard::MAX_EXPONENT {
            // A cell cannot hold such a tile, so the merge that makes it loses half of it.
            return board.sum() < sum;
        }
        board.holding(self.next_large) != 0
    }

    /// A board's legal moves, the best by static value first, and how many there are. `sum` is the
    /// sum of its tiles.
    #[inline]
    pub(crate) fn moves(&mut self, board: PackedBoard, sum: u32) -> ([Move; 4], usize) {
        let (afterstates, count) = self.grid.legal(board);
        let (mut moves, mut known) = ([Move::default(); 4], 0);
        let (mut unknown, mut unknown_count) = (afterstates, 0);
        for &afterstate in &afterstates[..count] {
            let entry = &self.table[self.slot(afterstate)];
            let is_known =
                (entry.generation == self.generation) & (entry.slide.afterstate == afterstate);
            (moves[known % 4], unknown[unknown_count % 4]) = (entry.slide, afterstate);
            known += usize::from(is_known);
            unknown_count += usize::from(!is_known);
        }
        if unknown_count > 0 {
            let outputs = self.evaluator.log_odds(&unknown[..unknown_count], sum);
            for (nth, (afterstate, outputs)) in (known..count).zip(unknown.into_iter().zip(outputs))
            {
                moves[nth] = self.remember(afterstate, sum, outputs);
            }
        }
        self.boards += unknown_count as u32;
        moves[count..].fill(Move::default());
        for (one, other) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
            if moves[one].unsearched.value < moves[other].unsearched.value {
                moves.swap(one, other);
            }
        }
        (moves, count)
    }

    #[inline]
    fn remember(&mut self, afterstate: PackedBoard, sum: u32, outputs: [f32; OUTPUTS]) -> Move {
        let unsearched = if self.is_for_show {
            self.shown(afterstate, sum, outputs)
        } else {
            Estimate { value: self.calibration.playing.chance(outputs[0], 0), chance: 0.0 }
        };
        let slide = Move { afterstate, unsearched };
        let (slot, generation) = (self.slot(afterstate), self.generation);
        let entry = &mut self.table[slot];
        if entry.generation != generation || entry.plies < 2 {
            *entry = TableEntry { slide, generation, plies: 0, searched: Estimate::default() };
        }
        slide
    }

    fn shown(&mut self, afterstate: PackedBoard, sum: u32, outputs: [f32; OUTPUTS]) -> Estimate {
        let large = self.shape.large_tiles(afterstate);
        let cached = &mut self.disorders[(large.0 % CACHED_DISORDERS as u64) as usize];
        if cached.0 != large {
            *cached = (large, self.shape.disorder(large));
        }
        let (curves, disorder) = (self.calibration.shown, cached.1);
        let [value, chance] = [0, 1].map(|output| curves[output].chance(outputs[output], disorder));
        Estimate { value, chance: if self.has_next_large(afterstate, sum) { 1.0 } else { chance } }
    }

    /// Evaluates a move as the mean over every spawn after it. `plies` is at least 1.
    pub(crate) fn chance_node(&mut self, slide: Move, sum: u32, plies: u8) -> Estimate {
        let (slot, generation) = (self.slot(slide.afterstate), self.generation);
        let entry = &self.table[slot];
        if entry.generation == generation
            && entry.slide.afterstate == slide.afterstate
            && entry.plies >= plies
        {
            return entry.searched;
        }
        self.boards += 1;
        let mut empties = self.grid.empties(slide.afterstate);
        let (count, mut searched) = (empties.count_ones() as f32, Estimate::default());
        while empties != 0 {
            for (exponent, chance) in Spawn::CHANCES {
                let board = slide.afterstate.with(1 << empties.trailing_zeros(), exponent);
                let best =
                    self.max_node(board, sum + (1 << exponent), plies.saturating_sub(exponent));
                searched.value += chance * best.value;
                searched.chance += chance * best.chance;
            }
            empties &= empties - 1;
        }
        let searched = Estimate { value: searched.value / count, chance: searched.chance / count };
        self.table[slot] = TableEntry { slide, generation, plies, searched };
        searched
    }

    /// Evaluates a board after a spawn by its best move.
    pub(crate) fn max_node(&mut self, board: PackedBoard, sum: u32, plies: u8) -> Estimate {
        let (moves, count) = self.moves(board, sum);
        if count == 0 {
            return Estimate { value: 0.0, chance: self.has_next_large(board, sum).into() };
        }
        let first = moves[0].unsearched;
        if plies == 0 {
            return first;
        }
        let trouble = (self.root_value - first.value).clamp(0.0, first.value);
        let margin = self.margin + MARGIN_IN_TROUBLE * trouble;
        // If the most promising move turns out worse than it looked, more of the others come within
        // the margin.
        let mut best = self.chance_node(moves[0], sum, plies);
        for &other in &moves[1..count] {
            if other.unsearched.value + margin >= best.value.min(first.value) {
                let estimate = self.chance_node(other, sum, plies);
                best = if estimate.value > best.value { estimate } else { best };
            }
        }
        best
    }
}
