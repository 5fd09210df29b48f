//! Estimates the time, memory and disk that building a formation's table will take.

use std::cell::Cell;
use std::io;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use replay2048_core::{PackedBoard, Size};

use super::{Formation, MIN_TARGET, rules};
use crate::tables::backward::BATCH_BLOCKS;
use crate::tables::grid::Grid;
use crate::tables::{block, numbering};

/// The time is estimated from a trial build: the same pattern, with the highest target that takes
/// no more work than this.
const TRIAL_WORK: u64 = 15_000_000;

/// If even the lowest target takes more, the trial is cut short after this.
const TRIAL_LIMIT: Duration = Duration::from_secs(1);

/// Time grows as this power of the work, since larger layers miss the processor's caches more
/// often. It is fitted to the `tables` benchmark.
const GROWTH: f64 = 1.1;

/// The memory for the program itself, the slide tables and the numbering.
const BASE_MEMORY: u64 = 16 << 20;

/// What building a [`Formation`]'s table will take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Needs {
    /// How many boards it values.
    pub boards: u64,
    /// The estimated time on the current rayon pool, if the disk keeps up.
    pub time: Duration,
    /// The estimated peak memory, in bytes.
    pub memory: u64,
    /// An upper bound on the file's length. The real file is smaller, since a chance of 0 is not
    /// stored.
    pub disk: u64,
}

/// How many boards a table values, and how many empty cells they have in total.
#[derive(Default)]
struct BoardCounts {
    boards: u64,
    empty_cells: u64,
}

impl Formation {
    /// Counts what a build needs, and times a trial with a lower target, for a second or so.
    pub fn needs(self) -> Needs {
        let boards = self.counts().boards;
        let lengths = numbering::layer_lengths(self.pattern.free_cells(), self.target);
        let longest = lengths.iter().copied().max().unwrap_or(0);
        let blocks: u64 = lengths.iter().map(|length| length.div_ceil(block::PLACES as u64)).sum();
        let batch = longest.min((BATCH_BLOCKS * block::PLACES) as u64);
        Needs {
            boards,
            time: self.time(),
            // Three layers of values, a batch of blocks, and an index that doubles as it grows.
            memory: BASE_MEMORY + 3 * 4 * longest + batch + 2 * 8 * blocks,
            // The values, a byte for each group of eight places, and each block's summary and entry.
            disk: 2 * boards + (self.boards() / 8 + blocks).min(boards) + 520 * blocks + 64,
        }
    }

    fn counts(self) -> BoardCounts {
        let (free, tiles) = (self.pattern.free(), u64::from(self.target) - 1);
        let subsets =
            std::iter::successors(Some(free), |&subset| Some(subset.checked_sub(1)? & free));
        let mut counts = BoardCounts::default();
        for empty in
            subsets.filter(|&empty| rules::could_be_afterstate(PackedBoard::ALL_CELLS ^ empty))
        {
            let boards = tiles.pow((free ^ empty).count_ones());
            counts.boards += boards;
            counts.empty_cells += boards * u64::from(empty.count_ones());
        }
        counts
    }

    /// The work of a build. The unit is the time to try both spawns in one cell, and skipping a
    /// board costs an eighth of that.
    fn work(self) -> u64 {
        self.counts().empty_cells + self.boards() / 8
    }

    fn time(self) -> Duration {
        let mut lower = (MIN_TARGET..=self.target).rev().map(|target| Self { target, ..self });
        let trial = lower.find(|formation| formation.work() <= TRIAL_WORK);
        let is_too_long = trial.is_none();
        let trial = trial.unwrap_or(Self { target: MIN_TARGET, ..self });
        // The slide tables are built on first use, which must not be timed as part of the trial.
        Grid::new(Size::default());
        let (start, share) = (Instant::now(), Cell::new(1.0));
        // With nothing to write to, it fails only by running out of time or memory.
        let _ = trial.write_table(&mut io::sink(), &|done| {
            share.set(f64::from(done));
            let is_enough = is_too_long && done > 0.01 && start.elapsed() > TRIAL_LIMIT;
            if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let scale = self.work() as f64 / trial.work() as f64;
        start.elapsed().mul_f64(scale.powf(GROWTH) / share.get())
    }
}
