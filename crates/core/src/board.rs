//! A grid of tiles.

use std::fmt;

use crate::variant::MAX_CELLS;
use crate::{Size, Spawn};

/// The largest exponent that [`Board::from_tiles`] accepts. It is far beyond any game, and low
/// enough that a full board of such tiles cannot overflow a score.
const MAX_GIVEN_EXPONENT: u32 = 48;

/// Tiles on a grid. It knows nothing of scores or seeds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board {
    /// Each cell's exponent, or 0 if it is empty. Entries past `size.cells()` stay 0.
    pub(crate) cells: [u8; MAX_CELLS],
    size: Size,
}

/// Why tile values did not make a [`Board`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidBoard {
    /// There was not one value for each cell.
    #[error("the number of tiles does not match the board's size")]
    Count,
    /// This value is neither 0 nor a power of two from 2 to 2^48.
    #[error("{0} is not a tile")]
    Tile(u64),
    /// This exponent is above 48.
    #[error("{0} is not the exponent of a tile: a 2 is 1, and 2048 is 11")]
    Exponent(u8),
}

impl Board {
    /// A board with no tiles.
    pub fn empty(size: Size) -> Self {
        Self { cells: [0; MAX_CELLS], size }
    }

    /// Makes a board from tile values, row by row, with 0 for an empty cell.
    pub fn from_tiles(size: Size, tiles: &[u64]) -> Result<Self, InvalidBoard> {
        if tiles.len() != size.cells() {
            return Err(InvalidBoard::Count);
        }
        let mut board = Self::empty(size);
        for (cell, &tile) in board.cells.iter_mut().zip(tiles).filter(|&(_, &tile)| tile != 0) {
            if !tile.is_power_of_two() || !(1..=MAX_GIVEN_EXPONENT).contains(&tile.ilog2()) {
                return Err(InvalidBoard::Tile(tile));
            }
            *cell = tile.ilog2() as u8;
        }
        Ok(board)
    }

    /// The inverse of [`Board::exponents`].
    pub fn from_exponents(size: Size, exponents: &[u8]) -> Result<Self, InvalidBoard> {
        if exponents.len() != size.cells() {
            return Err(InvalidBoard::Count);
        }
        if let Some(&large) = exponents.iter().find(|&&it| u32::from(it) > MAX_GIVEN_EXPONENT) {
            return Err(InvalidBoard::Exponent(large));
        }
        let mut board = Self::empty(size);
        board.cells[..exponents.len()].copy_from_slice(exponents);
        Ok(board)
    }

    /// The rows and columns.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// Each cell's power of two, row by row: 0 for empty, 1 for a 2, 11 for 2048.
    #[inline]
    pub fn exponents(&self) -> &[u8] {
        &self.cells[..self.size.cells()]
    }

    /// Each cell's value, row by row, 0 for empty.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = u64> + '_ {
        self.exponents().iter().map(|&exponent| tile_value(exponent))
    }

    /// The values in rows, 0 for empty.
    pub fn rows(&self) -> Vec<Vec<u64>> {
        let rows = self.exponents().chunks(self.size.columns());
        rows.map(|row| row.iter().map(|&exponent| tile_value(exponent)).collect()).collect()
    }

    /// The largest tile's value, or 0 on an empty board.
    pub fn max_tile(&self) -> u64 {
        tile_value(self.cells.into_iter().max().unwrap_or(0))
    }

    /// The numbers of the empty cells, in order.
    #[inline]
    pub fn empty_cells(&self) -> impl Iterator<Item = usize> + '_ {
        let cells = self.exponents().iter().enumerate();
        cells.filter(|&(_, &exponent)| exponent == 0).map(|(cell, _)| cell)
    }

    /// The board with a new tile, or `None` if the tile's cell is occupied or off the board.
    #[inline]
    pub fn with_spawn(&self, spawn: Spawn) -> Option<Self> {
        (self.exponents().get(spawn.cell()) == Some(&0)).then(|| {
            let mut board = *self;
            board.cells[spawn.cell()] = spawn.exponent();
            board
        })
    }
}

/// 2 to the power of `exponent`, or 0 for an empty cell.
pub(crate) fn tile_value(exponent: u8) -> u64 {
    (1 << exponent) & !1
}

/// Writes aligned rows, with `.` for an empty cell and no final newline.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.max_tile().to_string().len();
        for (cell, tile) in self.tiles().enumerate() {
            if cell > 0 {
                f.write_str(if cell % self.size.columns() == 0 { "\n" } else { " " })?;
            }
            match tile {
                0 => write!(f, "{:>width$}", '.')?,
                _ => write!(f, "{tile:>width$}")?,
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board({:?})", self.rows())
    }
}
