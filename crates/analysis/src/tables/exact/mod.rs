//! Exact tables, which solve whole games on boards of up to nine cells.
//!
//! Perfect play here makes the most classic points on average. Values are 32-bit floats, so two
//! moves within a few hundredths of a point on 3x3 may be ranked either way.
//!
//! A forward pass first lists the afterstates that a game can reach in a scratch file, counting
//! rotations and reflections of a board as one. Backward induction then values them.

mod reachable;

use std::fmt;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use replay2048_core::{Board, PackedBoard, Size, Spawn};

use self::reachable::Reachable;
use crate::tables::grid::{Grid, each_bit};
use crate::tables::numbering::{self, Numbering};
use crate::tables::reader::Reader;
use crate::tables::storage::{MemoryStorage, Storage};
use crate::tables::{Error, Flaw, Notice, backward, file};

const MAX_CELLS: usize = 9;

/// The share of a build that goes to listing the boards.
const LISTING_SHARE: f32 = 0.5;

/// The memory that a build takes beside its three layers: numbering, slides and a batch of blocks.
const BASE_MEMORY: u64 = 8 << 20;

/// The value of every move under perfect play, on one size of board and on its transpose.
///
/// A table from a [`Cache`](crate::tables::Cache) stays in its file, and each block is checked as
/// it is read. Clones share the table.
#[derive(Clone)]
pub struct Exact(Arc<Table>);

struct Table {
    /// The size, with no more rows than columns.
    size: Size,
    grid: Grid,
    reader: Reader,
    mean: f32,
    /// The first flaw that a lookup found.
    flaw: OnceLock<Flaw>,
}

/// One more than the exponent of the largest tile that the board has room to make.
fn radix(size: Size) -> u8 {
    size.cells() as u8 + 2
}

fn numbering(size: Size) -> Numbering {
    Numbering::new(Grid::new(size).cells(), radix(size), size.move_bound() as usize)
}

/// An upper bound on the length of the table's file, and on that of its build's scratch file.
pub(crate) fn file_bytes(size: Size) -> u64 {
    match size.cells() {
        ..=4 => 20_000,
        5..=6 => 200_000,
        7..=8 => 17_000_000,
        _ => 161_000_000,
    }
}

/// The memory that must be free for a build. It is twice what the build takes, since the rest of
/// the program goes on meanwhile, and cannot survive a failed allocation.
pub(crate) fn build_memory(size: Size) -> u64 {
    let longest = numbering::layer_lengths(size.cells() as u32, radix(size)).into_iter().max();
    2 * (BASE_MEMORY + 3 * size_of::<f32>() as u64 * longest.unwrap_or(0))
}

/// Builds a table into `sink`. This is not generic, so that the hot loops are compiled in this
/// crate, at its optimisation level.
pub(crate) fn write_table(
    size: Size,
    scratch: Box<dyn Storage>,
    sink: &mut dyn Write,
    progress: &dyn Fn(f32) -> ControlFlow<()>,
) -> Result<(), Error> {
    let size = size.landscape();
    let (grid, numbering) = (Grid::new(size), numbering(size));
    let boards = Reachable::list(grid, &numbering, scratch, |done| progress(done * LISTING_SHARE))?;
    backward::write_table(boards, &numbering, file::Writer::new(sink, &size.to_string())?, |done| {
        progress(LISTING_SHARE + done * (1.0 - LISTING_SHARE))
    })
}

impl Exact {
    /// Whether this size has a table: it has up to nine cells.
    pub fn covers(size: Size) -> bool {
        size.cells() <= MAX_CELLS
    }

    /// Solves the game in memory, and reports its [progress](crate::tables#progress).
    ///
    /// 3x3 takes several seconds and over 300 MB, and this does not ask first how much memory is
    /// free. A [`Cache`](crate::tables::Cache) is the usual way to get it.
    pub fn build(size: Size, progress: impl Fn(f32) -> ControlFlow<()>) -> Result<Self, Error> {
        if !Self::covers(size) {
            return Err(Error::Size(size));
        }
        let bytes = file_bytes(size);
        let mut table = MemoryStorage::with_capacity(bytes)?;
        write_table(size, Box::new(MemoryStorage::with_capacity(bytes)?), &mut table, &progress)?;
        Ok(Self::open(size, Box::new(table)).map_err(io::Error::other)?)
    }

    /// Checks the whole table first, so that damage is found while it can still be built again.
    pub(crate) fn open(size: Size, storage: Box<dyn Storage>) -> Result<Self, Flaw> {
        let size = size.landscape();
        let reader = Reader::new(storage, &size.to_string(), numbering(size))?;
        reader.check()?;
        let mut table =
            Table { size, grid: Grid::new(size), reader, mean: 0.0, flaw: OnceLock::new() };
        let after_first_tile = each_bit(table.grid.cells()).flat_map(|cell| {
            Spawn::CHANCES.map(|(exponent, chance)| {
                Some(chance * table.value(PackedBoard::default().with(cell, exponent))?)
            })
        });
        table.mean = after_first_tile.flatten().sum::<f32>() / size.cells() as f32;
        match table.flaw.take() {
            Some(flaw) => Err(flaw),
            None => Ok(Self(Arc::new(table))),
        }
    }

    /// The value of each move, indexed by `Direction as usize`: the classic points that it scores,
    /// plus all that are still expected under perfect play. An illegal direction has `None`.
    ///
    /// The table holds every board of a game that starts with one or two new tiles. The whole
    /// answer is `None` for a board of another size, or one with a move that leads outside the
    /// table. It is also `None` once a flaw has been found in the file, and there is then a
    /// [notice](Self::notice).
    pub fn move_values(&self, board: &Board) -> Option<[Option<f32>; 4]> {
        if board.size().landscape() != self.0.size || self.0.flaw.get().is_some() {
            return None;
        }
        let mut values = [None; 4];
        for (direction, slide) in board.slides() {
            let expected = self.0.value(self.0.pack(&slide.board)?)?;
            values[direction as usize] = Some(slide.merged as f32 + expected);
        }
        Some(values)
    }

    /// The size that it solves, no taller than it is wide.
    pub fn size(&self) -> Size {
        self.0.size
    }

    /// Perfect play's mean classic score, from the usual start of two new tiles.
    pub fn mean(&self) -> f32 {
        self.0.mean
    }

    /// What to tell the user, if the file has been found damaged since it was opened. Call this
    /// after the last lookup.
    pub fn notice(&self) -> Option<Notice> {
        self.0.flaw.get().map(|flaw| Notice::Estimated(self.0.size, format!("the table is {flaw}")))
    }
}

impl Table {
    fn pack(&self, board: &Board) -> Option<PackedBoard> {
        if board.exponents().iter().any(|&exponent| exponent >= radix(self.size)) {
            return None;
        }
        let packed = PackedBoard::of(board)?;
        Some(if board.size() == self.size { packed } else { packed.transposed() })
    }

    /// The points still expected from an afterstate.
    fn value(&self, board: PackedBoard) -> Option<f32> {
        let found = self.reader.find(self.grid.canonical(board));
        found.map_err(|flaw| self.flaw.set(flaw)).ok()?.map(f32::from_le_bytes)
    }
}

impl fmt::Debug for Exact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Exact({})", self.0.size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_no_larger_than_the_bound_in_file_bytes() {
        for size in ["2x2", "3x2", "2x4"].map(|size| size.parse().unwrap()) {
            let (mut table, scratch) =
                (Vec::new(), Box::new(MemoryStorage::with_capacity(0).unwrap()));
            write_table(size, scratch, &mut table, &|_| ControlFlow::Continue(())).unwrap();
            assert!(table.len() as u64 <= file_bytes(size), "{size}: {}", table.len());
        }
    }
}
