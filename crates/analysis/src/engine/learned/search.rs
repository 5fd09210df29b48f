//! Expectimax that spends its effort where the network is in doubt.
//!
//! It deepens a ply at a time, and drops a direction once that is clearly behind. Within the tree it
//! follows only the replies that look nearly the best. A 4 counts as two plies, so that all lines
//! end at the same sum of tiles, and lines that meet share one value.

use std::marker::PhantomData;

use replay2048_core::{PackedBoard, Spawn};

use super::grid::Grid;
use super::shape::Shape;
use super::weights::Weights;
use crate::engine::search::{Value, Values};

/// No living board is as bad as a dead one.
const LEAST_WORTH: f32 = 0.001;
const DEAD: Value = Value { worth: 0.0, risk: 1.0 };
const MOST_PLIES: u8 = 24;
/// With no more empty cells than this, a risk is of at least `RISK_PLIES` moves.
const CROWDED: u32 = 2;
const RISK_PLIES: u8 = 4;
/// The boards of one search are few enough to stay in the processor's cache, except at great depth.
const TABLE_BITS: [u32; 6] = [4, 12, 15, 18, 20, 21];

/// How hard one depth tries. Worths run from 0 to 1.
struct Effort {
    /// No further ply is begun once this many boards have been valued, if four tiles are large.
    boards: f32,
    /// A direction that is this far behind after the first ply is dropped.
    lead: f32,
    /// A reply is followed if it looks within this of the best.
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
/// Each further ply makes the values surer, so that this much of the lead will do.
const NARROWING: f32 = 0.7;
/// Each further large tile takes up a cell, and multiplies the effort by this.
const CROWDING: f32 = 1.7;

#[derive(Clone, Copy, Default)]
struct Entry {
    board: PackedBoard,
    /// The search that made it. No other uses it, so that an answer never depends on earlier ones.
    search: u32,
    plies: u8,
    /// The network's own estimate.
    glance: f32,
    value: Value,
}

pub(super) struct Search<S> {
    weights: &'static Weights,
    grid: Grid,
    table: Vec<Entry>,
    search: u32,
    /// The weight for the first board's sum. The few spawns of a search hardly change it.
    term: i32,
    margin: f32,
    boards_valued: u32,
    shape: PhantomData<S>,
}

/// A legal direction at the root.
struct Candidate {
    direction: usize,
    slid: PackedBoard,
    glance: f32,
    value: Value,
    /// Once it is dropped, its worth over the best one's at that time.
    share: Option<f32>,
}

impl<S: Shape> Search<S> {
    pub(super) fn new(weights: &'static Weights) -> Self {
        let (table, search, term, margin, boards_valued, shape) = Default::default();
        let grid = Grid::new(S::ROWS, S::COLUMNS);
        Self { weights, grid, table, search, term, margin, boards_valued, shape }
    }

    /// In points.
    pub(super) fn directions(&mut self, board: PackedBoard, depth: u8) -> Values {
        let (effort, sum) = (&EFFORTS[usize::from(depth) - 1], board.sum());
        self.begin(1 << TABLE_BITS[usize::from(depth) - 1]);
        (self.term, self.margin) = (self.weights.weights[S::term(sum)].into(), effort.margin);
        let legal = self.grid.slides(board).into_iter().enumerate().filter(|it| it.1 != board);
        let mut candidates: Vec<Candidate> = legal
            .map(|(direction, slid)| {
                let glance = self.glance(slid);
                let value = Value { worth: glance, risk: 0.0 };
                Candidate { direction, slid, glance, value, share: None }
            })
            .collect();
        if depth > 1 {
            let large = board.tiles().into_iter().filter(|&tile| tile >= S::STAGE / 2).count();
            let spare = 16 - S::ROWS * S::COLUMNS;
            let crowding = CROWDING.powi((large + spare / 3).min(7) as i32 - 4);
            self.deepen(&mut candidates, effort.boards * crowding, effort.lead);
        }
        if depth > 2 {
            self.look_for_deaths(&mut candidates);
        }

        let (best, scale, mut values) = (best_worth(&candidates), self.scale(sum), [None; 4]);
        for Candidate { direction, value, share, .. } in candidates {
            // Deeper values run higher or lower as a whole, so only a dropped one's share carries over.
            let worth = share.map_or(value.worth, |share| share * best).max(LEAST_WORTH / 2.0);
            values[direction] = Some(Value { worth: worth * scale, ..value });
        }
        values
    }

    fn begin(&mut self, entries: usize) {
        if self.table.len() != entries || self.search == u32::MAX {
            (self.table, self.search) = (vec![Entry::default(); entries], 0);
        }
        (self.search, self.boards_valued) = (self.search + 1, 0);
    }

    fn deepen(&mut self, candidates: &mut [Candidate], most_boards: f32, mut lead: f32) {
        for plies in 1..=MOST_PLIES {
            for it in candidates.iter_mut().filter(|it| it.share.is_none()) {
                it.value = self.after_slide(it.slid, it.glance, plies);
            }
            let best = best_worth(candidates);
            for it in candidates.iter_mut().filter(|it| it.share.is_none()) {
                it.share = (it.value.worth + lead < best).then(|| it.value.worth / best);
            }
            let left = candidates.iter().filter(|it| it.share.is_none()).count();
            if left < 2 || best == 0.0 || self.boards_valued as f32 >= most_boards {
                return;
            }
            lead *= NARROWING;
        }
    }

    /// A direction that was settled early has been searched too little to show its risk.
    fn look_for_deaths(&mut self, candidates: &mut [Candidate]) {
        for it in candidates {
            if self.grid.empties(it.slid).count_ones() <= CROWDED {
                it.value.risk = self.after_slide(it.slid, it.glance, RISK_PLIES).risk;
            }
        }
    }

    /// The points to come for each unit of worth, at a sum of tiles.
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

    #[inline]
    fn glance(&mut self, board: PackedBoard) -> f32 {
        let slot = self.slot(board);
        let known = self.table[slot];
        let is_current = known.search == self.search;
        if is_current && known.board == board {
            return known.glance;
        }
        self.boards_valued += 1;
        let glance = self.estimate(board);
        if !is_current || known.plies < 2 {
            let (search, value) = (self.search, Value::default());
            self.table[slot] = Entry { board, search, plies: 0, glance, value };
        }
        glance
    }

    #[inline(never)]
    fn estimate(&self, board: PackedBoard) -> f32 {
        let (weights, mut units) = (&self.weights.weights[..S::WEIGHTS], self.term);
        S::for_each_feature(board, |index| units += i32::from(weights[index]));
        (units as f32 * S::UNIT).max(LEAST_WORTH)
    }

    /// The mean over every spawn. `plies` is at least 1.
    fn after_slide(&mut self, board: PackedBoard, glance: f32, plies: u8) -> Value {
        let slot = self.slot(board);
        let known = self.table[slot];
        if known.search == self.search && known.board == board && known.plies >= plies {
            return known.value;
        }
        let mut empties = self.grid.empties(board);
        let (count, mut sum) = (empties.count_ones() as f32, Value::default());
        while empties != 0 {
            for (exponent, chance) in Spawn::CHANCES {
                let spawned =
                    PackedBoard(board.0 | u64::from(exponent) << empties.trailing_zeros());
                let value = self.best_reply(spawned, plies.saturating_sub(exponent));
                sum.worth += chance * value.worth;
                sum.risk += chance * value.risk;
            }
            empties &= empties - 1;
        }
        let value = Value { worth: sum.worth / count, risk: sum.risk / count };
        self.table[slot] = Entry { board, search: self.search, plies, glance, value };
        value
    }

    fn best_reply(&mut self, board: PackedBoard, plies: u8) -> Value {
        let slides = self.grid.slides(board);
        let mut replies =
            slides.map(|slid| (if slid == board { 0.0 } else { self.glance(slid) }, slid));
        let likeliest = replies.iter().fold(0.0, |best, reply| reply.0.max(best));
        if likeliest == 0.0 {
            return DEAD;
        }
        if plies == 0 {
            return Value { worth: likeliest, risk: 0.0 };
        }
        // If the likeliest disappoints, more of the others are worth following.
        replies.sort_by(|one, other| other.0.total_cmp(&one.0));
        let mut best = DEAD;
        for (glance, slid) in replies {
            if glance > 0.0 && glance + self.margin >= best.worth.min(likeliest) {
                let value = self.after_slide(slid, glance, plies);
                best = if value.worth > best.worth { value } else { best };
            }
        }
        best
    }
}

/// Of the directions that have not been dropped.
fn best_worth(candidates: &[Candidate]) -> f32 {
    let left = candidates.iter().filter(|it| it.share.is_none());
    left.fold(0.0, |best, it| it.value.worth.max(best))
}
