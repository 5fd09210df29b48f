//! Whole games of up to nine cells.

mod reachable;

use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::ops::ControlFlow;
use std::sync::Arc;

use replay2048_core::{Board, Direction, Size};

use self::reachable::Reachable;
use crate::file::{self, Extent, Index};
use crate::numbering::Numbering;
use crate::packed::{self, Grid, Packed, SPAWNS};
use crate::{Error, Flaw, backward, block};

const MAX_CELLS: usize = 9;

/// The share of a build that goes to listing the boards.
const LISTING_SHARE: f32 = 0.5;

/// What every move is worth under perfect play, on one size of board, either way round.
///
/// It is all in memory, so nothing that happens to its file can change it. Clones share it.
#[derive(Clone)]
pub struct Exact(Arc<Table>);

struct Table {
    /// No taller than it is wide.
    size: Size,
    grid: Grid,
    index: Index,
    bytes: Vec<u8>,
}

/// The size with its longer side across, which is how its table holds it.
pub(crate) fn wide(size: Size) -> Size {
    Size::new(size.columns(), size.rows()).map_or(size, |turned| turned.min(size))
}

/// One more than the exponent of the largest tile that the board has room to make.
fn radix(size: Size) -> u8 {
    size.cells() as u8 + 2
}

fn numbering(size: Size) -> Numbering {
    Numbering::new(Grid::new(size).cells(), radix(size), size.move_bound() as usize)
}

pub(crate) fn read_index(size: Size, source: &mut (impl Read + Seek)) -> Result<Index, Flaw> {
    Index::read(source, &size.to_string(), numbering(size))
}

impl Exact {
    /// Whether this size has a table: it has up to nine cells.
    pub fn covers(size: Size) -> bool {
        size.cells() <= MAX_CELLS
    }

    /// Solves the game, in memory, telling its [progress](crate#progress).
    ///
    /// 3x3 takes several seconds, so a [`Cache`](crate::Cache) is the usual way to get it.
    pub fn build(size: Size, progress: impl Fn(f32) -> ControlFlow<()>) -> Result<Self, Error> {
        Self::build_reporting(size, &progress)
    }

    /// Not generic, so that the hot loops are compiled here, with this crate's optimisation.
    fn build_reporting(
        size: Size,
        progress: &dyn Fn(f32) -> ControlFlow<()>,
    ) -> Result<Self, Error> {
        if !Self::covers(size) {
            return Err(Error::Size(size));
        }
        let size = wide(size);
        let (grid, numbering) = (Grid::new(size), numbering(size));
        let boards = Reachable::list(grid, &numbering, |done| progress(done * LISTING_SHARE))?;
        let mut bytes = Vec::new();
        let writer = file::Writer::new(&mut bytes, &size.to_string())?;
        backward::write_table(&boards, &numbering, writer, |done| {
            progress(LISTING_SHARE + done * (1.0 - LISTING_SHARE))
        })?;
        bytes.shrink_to_fit();
        let index = Index::read(&mut Cursor::new(&bytes), &size.to_string(), numbering);
        Ok(Self(Arc::new(Table { size, grid, index: index.map_err(io::Error::other)?, bytes })))
    }

    /// Reads and checks the whole of a file.
    pub(crate) fn read(size: Size, mut file: File) -> Result<Self, Flaw> {
        let index = read_index(size, &mut file)?;
        let mut bytes = vec![0; index.file_bytes as usize];
        file.rewind()?;
        file.read_exact(&mut bytes)?;
        let table = Table { size, grid: Grid::new(size), index, bytes };
        table.index.extents.iter().try_for_each(|extent| extent.check(table.block(extent)))?;
        Ok(Self(Arc::new(table)))
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// What each move is worth, by `Direction as usize`: the classic points that it scores, plus
    /// all that are still expected under perfect play. A direction that is no move has `None`.
    ///
    /// The table holds every board of a game that starts with one or two new tiles. For a board of
    /// another size, or with a move that leads outside those, the whole answer is `None`.
    pub fn worths(&self, board: &Board) -> Option<[Option<f32>; 4]> {
        if wide(board.size()) != self.0.size {
            return None;
        }
        let mut worths = [None; 4];
        for direction in Direction::ALL {
            if let Some(slide) = board.slide(direction) {
                let expected = self.0.value(self.0.pack(&slide.board)?)?;
                worths[direction as usize] = Some(slide.merged as f32 + expected);
            }
        }
        Some(worths)
    }

    /// Perfect play's mean classic score, from the usual start of two new tiles.
    pub fn mean(&self) -> f32 {
        let table = &self.0;
        let after_first_tile = packed::each(table.grid.cells()).flat_map(|cell| {
            SPAWNS.map(|(exponent, chance)| Some(chance * table.value(cell * exponent as u64)?))
        });
        after_first_tile.flatten().sum::<f32>() / table.size.cells() as f32
    }
}

impl Table {
    fn pack(&self, board: &Board) -> Option<Packed> {
        let exponents = board.exponents();
        exponents.iter().all(|&exponent| exponent < radix(self.size)).then(|| {
            let packed = packed::pack(board.size(), exponents.iter().copied());
            if board.size() == self.size { packed } else { packed::transpose(packed) }
        })
    }

    /// The points still expected from a board that is waiting for a spawn.
    fn value(&self, board: Packed) -> Option<f32> {
        let (extent, place) = self.index.locate(self.grid.canonical(board))?;
        block::find(self.block(extent), place).map(f32::from_le_bytes)
    }

    fn block(&self, extent: &Extent) -> &[u8] {
        &self.bytes[extent.bytes.start as usize..extent.bytes.end as usize]
    }
}

impl fmt::Debug for Exact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Exact({})", self.0.size)
    }
}
