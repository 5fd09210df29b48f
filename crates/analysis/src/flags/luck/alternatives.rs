//! How one spawn compares with the others that could have come in its place.

use fearless_simd::i32x16;
use fearless_simd::prelude::*;
use replay2048_core::{Board, Size, Spawn};

use super::Tally;
use super::replies::{self, Bests, LANES, Spawns};
use crate::engine::learned::Learned;

/// The best reply to a spawn is valued in three ways: for room, for order and, on the sizes
/// that have one, by the engine's network.
pub(super) const VALUATIONS: usize = 3;
pub(super) const BY_NETWORK: usize = 2;
/// The most cells that a spawn is compared among, which bounds the work on large boards.
const MAX_CELLS: usize = 6;
const MAX_ALTERNATIVES: usize = MAX_CELLS * Spawn::ODDS.len();
/// The network's values are ranked to one part in this many.
const NETWORK_STEPS: f32 = 4096.0;
const BATCHES: usize = MAX_ALTERNATIVES.div_ceil(LANES);
/// On boards with at least this many cells, a spawn is compared among half as many.
const LARGE_BOARD_CELLS: usize = 40;

/// A number for each alternative, padded to a whole number of vectors.
type PerAlternative = [i32; BATCHES * LANES];

/// The real spawn and its alternatives: a 2 and a 4 on each cell of its [`CellGroup`].
pub(super) struct Alternatives {
    /// The index of the spawn that really came.
    real: usize,
    /// The odds of each alternative, and 0 in the padding.
    odds: PerAlternative,
    total_odds: f64,
    /// Each alternative's *lead* in each valuation: the odds of a worse spawn minus the odds of a
    /// better one. That is linear in the mid-rank, and its mean with fair tiles is exactly 0.
    leads: [PerAlternative; VALUATIONS],
}

impl Alternatives {
    /// Ranks `spawn` and its alternatives. `board` already holds the spawn.
    #[inline(always)]
    pub(super) fn of<S: Simd>(
        simd: S,
        board: &Board,
        spawn: Spawn,
        network: Option<&mut Learned>,
    ) -> Self {
        let group = CellGroup::around(board, spawn.cell());
        let (mut odds, mut batches) = (PerAlternative::default(), [Spawns::default(); BATCHES]);
        group.for_each_alternative(|alternative, cell, (tile, its_odds)| {
            batches[alternative / LANES].set(alternative % LANES, board.size().locate(cell), tile);
            odds[alternative] = its_odds as i32;
        });
        let count = group.count * Spawn::ODDS.len();
        let (batches, mut bests) = (&batches[..count.div_ceil(LANES)], [Bests::default(); BATCHES]);
        replies::best_after(simd, board, spawn.cell(), batches, &mut bests);

        let mut values = [PerAlternative::default(); VALUATIONS];
        for (batch, bests) in bests.iter().enumerate() {
            for (values, best) in values.iter_mut().zip(bests) {
                values[batch * LANES..][..LANES].copy_from_slice(best);
            }
        }
        if let Some(network) = network {
            values[BY_NETWORK] = group.by_network(board, spawn.cell(), network);
        }

        let mut leads = [PerAlternative::default(); VALUATIONS];
        for (leads, values) in leads.iter_mut().zip(values) {
            *leads = leads_among(simd, values, &odds[..count]);
        }
        let real = group.real * Spawn::ODDS.len() + usize::from(spawn.tile() != Spawn::ODDS[0].0);
        Self { real, odds, total_odds: odds.iter().sum::<i32>().into(), leads }
    }

    /// The real spawn's lead in one valuation, and its variance with fair tiles.
    #[inline(always)]
    pub(super) fn rank_in(&self, valuation: usize) -> Tally {
        let (leads, mut squares) = (&self.leads[valuation], 0);
        for (lead, odds) in leads.iter().zip(&self.odds) {
            squares += lead * lead * odds;
        }
        self.tally(leads[self.real].into(), squares.into())
    }

    /// Like [`Self::rank_in`], but for a weighted mean of the valuations.
    #[inline(always)]
    pub(super) fn weighted_rank(&self, weights: [f64; VALUATIONS]) -> Tally {
        let (scale, mut mixed): (f64, _) = (weights.iter().sum(), [0.0; MAX_ALTERNATIVES]);
        for (leads, weight) in self.leads.iter().zip(weights) {
            for (mixed, &lead) in mixed.iter_mut().zip(leads) {
                *mixed += f64::from(lead) * weight;
            }
        }
        let mut squares = 0.0;
        for (mixed, &odds) in mixed.iter_mut().zip(&self.odds) {
            *mixed /= scale;
            squares += mixed.powi(2) * f64::from(odds);
        }
        self.tally(mixed[self.real], squares)
    }

    #[inline(always)]
    fn tally(&self, lead: f64, squares: f64) -> Tally {
        Tally { sum: lead / self.total_odds, variance: squares / self.total_odds.powi(3) }
    }
}

#[inline(always)]
fn leads_among<S: Simd>(simd: S, values: PerAlternative, odds: &[i32]) -> PerAlternative {
    let (ours, none) = (i32x16::load_array(simd, values), i32x16::splat(simd, 0));
    let mut leads = none;
    for (&theirs, &odds) in values.iter().zip(odds) {
        let odds = i32x16::splat(simd, odds);
        leads += ours.simd_gt(theirs).select(odds, none) - ours.simd_lt(theirs).select(odds, none);
    }
    leads.to_array()
}

/// The cells that a spawn is compared among.
struct CellGroup {
    cells: [u8; MAX_CELLS],
    count: usize,
    /// The index in `cells` of the cell that the spawn fell on.
    real: usize,
}

impl CellGroup {
    /// Deals the empty cells into groups, and gives the group that holds `filled`. The groups do
    /// not depend on where the spawn fell, so each cell of its group was still equally likely.
    #[inline(always)]
    fn around(board: &Board, filled: usize) -> Self {
        let (mut empties, mut count, mut real) = ([0; Size::MAX_SIDE * Size::MAX_SIDE], 0, 0);
        for (cell, &exponent) in board.exponents().iter().enumerate() {
            empties[count] = cell as u8;
            real = if cell == filled { count } else { real };
            count += usize::from((exponent == 0) | (cell == filled));
        }
        let is_large = board.size().cells() >= LARGE_BOARD_CELLS;
        let groups = count.div_ceil(if is_large { MAX_CELLS / 2 } else { MAX_CELLS });
        let mut group = Self { cells: [0; MAX_CELLS], count: 0, real: real / groups };
        for &cell in empties[real % groups..count].iter().step_by(groups) {
            group.cells[group.count] = cell;
            group.count += 1;
        }
        group
    }

    fn by_network(&self, board: &Board, filled: usize, network: &mut Learned) -> PerAlternative {
        let mut values = PerAlternative::default();
        if let Some(mut glance) = network.glances_after_spawns(board, filled) {
            self.for_each_alternative(|alternative, cell, (tile, _)| {
                values[alternative] = (glance(cell, tile) * NETWORK_STEPS) as i32;
            });
        }
        values
    }

    /// Calls `visit` with each alternative's index, its cell, and its tile with that tile's odds.
    #[inline(always)]
    fn for_each_alternative(&self, mut visit: impl FnMut(usize, usize, (u64, u32))) {
        for (nth, &cell) in self.cells[..self.count].iter().enumerate() {
            for (alternative, tile) in (nth * Spawn::ODDS.len()..).zip(Spawn::ODDS) {
                visit(alternative, cell.into(), tile);
            }
        }
    }
}
