//! How one spawn compares with the others that could have come in its place.

use fearless_simd::i32x16;
use fearless_simd::prelude::*;
use replay2048_core::{Board, Size, Spawn};

use super::Tally;
use super::replies::{self, Bests, LANES, Spawns};
use crate::frozen::Network;

/// The best reply to a spawn is valued for room, for order and, on 4x4, by the network.
pub(super) const VIEWS: usize = 3;
/// The most cells that a spawn is compared among, which bounds the work on large boards.
const MOST_CELLS: usize = 6;
const MOST_RIVALS: usize = MOST_CELLS * Spawn::ODDS.len();
const BATCHES: usize = MOST_RIVALS.div_ceil(LANES);
/// From this many cells on, the groups are halved.
const LARGE_BOARD_CELLS: usize = 40;

/// A number for each rival, and padding.
type Each = [i32; BATCHES * LANES];

/// The real spawn, and its rivals: each tile on each cell of its group.
pub(super) struct Rivals {
    real: usize,
    /// 0 in the padding.
    odds: Each,
    total_odds: f64,
    /// In each view, the odds of a worse spawn less those of a better one. That is linear in the
    /// mid-rank, and its mean under fair odds is exactly 0.
    leads: [Each; VIEWS],
}

impl Rivals {
    /// For `spawn`, which is on `board`.
    #[inline(always)]
    pub(super) fn of<S: Simd>(
        simd: S,
        board: &Board,
        spawn: Spawn,
        network: Option<&Network>,
    ) -> Self {
        let group = Group::around(board, spawn.cell());
        let (mut odds, mut batches) = (Each::default(), [Spawns::default(); BATCHES]);
        group.for_each_rival(|rival, cell, (tile, its_odds)| {
            batches[rival / LANES].set(rival % LANES, board.size().locate(cell), tile);
            odds[rival] = its_odds as i32;
        });
        let count = group.count * Spawn::ODDS.len();
        let (batches, mut bests) = (&batches[..count.div_ceil(LANES)], [Bests::default(); BATCHES]);
        replies::best_after(simd, board, spawn.cell(), batches, &mut bests);

        let mut worths = [Each::default(); VIEWS];
        for (batch, bests) in bests.iter().enumerate() {
            for (worths, best) in worths.iter_mut().zip(bests) {
                worths[batch * LANES..][..LANES].copy_from_slice(best);
            }
        }
        if let Some(network) = network
            && let Some(slid) = Network::view_without(board, spawn.cell())
        {
            group.for_each_rival(
                #[inline(always)]
                |rival, cell, (tile, _)| {
                    worths[VIEWS - 1][rival] = network.best_after(slid, cell, tile) as i32;
                },
            );
        }

        let mut leads = [Each::default(); VIEWS];
        for (leads, worths) in leads.iter_mut().zip(worths) {
            *leads = leads_among(simd, worths, &odds[..count]);
        }
        let real = group.real * Spawn::ODDS.len() + usize::from(spawn.tile() != Spawn::ODDS[0].0);
        Self { real, odds, total_odds: odds.iter().sum::<i32>().into(), leads }
    }

    /// The real spawn's lead in one view, and the variance of that under fair odds.
    #[inline(always)]
    pub(super) fn standing_in(&self, view: usize) -> Tally {
        let (leads, mut squares) = (&self.leads[view], 0);
        for (lead, odds) in leads.iter().zip(&self.odds) {
            squares += lead * lead * odds;
        }
        self.tally(leads[self.real].into(), squares.into())
    }

    /// The same for a weighted mean of the views.
    #[inline(always)]
    pub(super) fn standing(&self, weights: [f64; VIEWS]) -> Tally {
        let (scale, mut mixed): (f64, _) = (weights.iter().sum(), [0.0; MOST_RIVALS]);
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
fn leads_among<S: Simd>(simd: S, worths: Each, odds: &[i32]) -> Each {
    let (ours, none) = (i32x16::load_array(simd, worths), i32x16::splat(simd, 0));
    let mut leads = none;
    for (&theirs, &odds) in worths.iter().zip(odds) {
        let odds = i32x16::splat(simd, odds);
        leads += ours.simd_gt(theirs).select(odds, none) - ours.simd_lt(theirs).select(odds, none);
    }
    leads.to_array()
}

/// The cells that a spawn is compared among.
struct Group {
    cells: [u8; MOST_CELLS],
    count: usize,
    /// Which of them the spawn fell on.
    real: usize,
}

impl Group {
    /// The groups do not depend on where the spawn fell, so within its group each cell was still
    /// equally likely.
    #[inline(always)]
    fn around(board: &Board, filled: usize) -> Self {
        let (mut empties, mut count, mut real) = ([0; Size::MAX_SIDE * Size::MAX_SIDE], 0, 0);
        for (cell, &exponent) in board.exponents().iter().enumerate() {
            empties[count] = cell as u8;
            real = if cell == filled { count } else { real };
            count += usize::from((exponent == 0) | (cell == filled));
        }
        let is_large = board.size().cells() >= LARGE_BOARD_CELLS;
        let groups = count.div_ceil(if is_large { MOST_CELLS / 2 } else { MOST_CELLS });
        let mut group = Self { cells: [0; MOST_CELLS], count: 0, real: real / groups };
        for &cell in empties[real % groups..count].iter().step_by(groups) {
            group.cells[group.count] = cell;
            group.count += 1;
        }
        group
    }

    /// Visits each rival's number, its cell, and its tile with the odds of that.
    #[inline(always)]
    fn for_each_rival(&self, mut visit: impl FnMut(usize, usize, (u64, u32))) {
        for (nth, &cell) in self.cells[..self.count].iter().enumerate() {
            for (rival, tile) in (nth * Spawn::ODDS.len()..).zip(Spawn::ODDS) {
                visit(rival, cell.into(), tile);
            }
        }
    }
}
