//! A small board in one word, for searches and tables.

use crate::Board;

/// A board of up to 4x4 in 64 bits: four for each cell's exponent, with the first cell lowest.
///
/// Each row takes 16 bits, so a smaller board lies in the top left corner. The board does not know
/// its own size. A *set of cells* is a `u64` in which the lowest bit of each of those cells is set.
///
/// ```
/// use replay2048_core::{Board, PackedBoard};
///
/// let board = Board::from_tiles("2x2".parse()?, &[2, 4, 0, 8])?;
/// let packed = PackedBoard::of(&board).expect("2x2 fits");
/// assert_eq!(packed, PackedBoard(0x0030_0021));
/// assert_eq!(packed.empties() & PackedBoard::cells(2, 2), 0x0001_0000);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PackedBoard(pub u64);

const SIDE: usize = 4;

impl PackedBoard {
    /// The largest exponent that a cell holds. A larger one is packed as this.
    pub const MAX_EXPONENT: u8 = 15;
    /// The set of all 16 cells.
    pub const ALL_CELLS: u64 = 0x1111_1111_1111_1111;

    /// Packs a board. `None` if it has more than four rows or columns.
    #[inline]
    pub fn of(board: &Board) -> Option<Self> {
        let size = board.size();
        let rows = board.exponents().chunks(size.columns()).rev();
        (size.rows().max(size.columns()) <= SIDE)
            .then(|| Self(rows.fold(0, |bits, row| bits << 16 | Self::pack(row).0)))
    }

    /// Packs up to 16 exponents, in rows of four.
    #[inline]
    pub fn pack(exponents: &[u8]) -> Self {
        let cells = exponents.iter().rev().map(|&exponent| exponent.min(Self::MAX_EXPONENT));
        Self(cells.fold(0, |bits, cell| bits << 4 | u64::from(cell)))
    }

    /// The set of all the cells of a board with this many rows and columns.
    #[inline]
    pub fn cells(rows: usize, columns: usize) -> u64 {
        let cells = (0..SIDE * SIDE).filter(|cell| cell / SIDE < rows && cell % SIDE < columns);
        cells.map(|cell| 1 << (4 * cell)).sum()
    }

    /// The tile in each cell, or 0.
    #[inline]
    pub fn tiles(self) -> [u32; 16] {
        std::array::from_fn(|cell| 1 << (self.0 >> (4 * cell) & 15) & !1)
    }

    /// The sum of the tiles.
    #[inline]
    pub fn sum(self) -> u32 {
        self.tiles().into_iter().sum()
    }

    /// The set of the cells that hold a tile.
    #[inline]
    pub fn filled(self) -> u64 {
        let pairs = self.0 | self.0 >> 2;
        (pairs | pairs >> 1) & Self::ALL_CELLS
    }

    /// The set of the empty cells, including those outside a smaller board.
    #[inline]
    pub fn empties(self) -> u64 {
        self.filled() ^ Self::ALL_CELLS
    }

    /// The set of the cells that hold this exponent.
    #[inline]
    pub fn holding(self, exponent: u8) -> u64 {
        Self(self.0 ^ Self::ALL_CELLS.wrapping_mul(exponent.into())).empties()
    }

    /// The board with this exponent in a set of cells that were empty.
    #[inline]
    #[must_use]
    pub fn with(self, cells: u64, exponent: u8) -> Self {
        Self(self.0 | cells.wrapping_mul(exponent.into()))
    }

    /// The board with its rows and columns swapped.
    #[inline]
    #[must_use]
    pub fn transposed(self) -> Self {
        let swap = |bits: u64, low: u64, distance: u32| {
            let differs = (bits ^ bits >> distance) & low;
            bits ^ differs ^ differs << distance
        };
        Self(swap(swap(self.0, 0x0000_f0f0_0000_f0f0, 12), 0x0000_0000_ff00_ff00, 24))
    }

    /// The board under the first four of [`Symmetry::ALL`](crate::Symmetry::ALL), which keep its
    /// size. Each side must be from 1 to 4.
    #[inline(always)]
    pub fn reflections(self, rows: usize, columns: usize) -> [Self; 4] {
        let swap = |bits: u64, low: u64, by: u32| (bits & low) << by | (bits >> by) & low;
        let swap_bytes_of_rows = |bits| swap(bits, 0x00ff_00ff_00ff_00ff, 8);
        let cells_swapped = swap(self.0, 0x0f0f_0f0f_0f0f_0f0f, 4);
        // Reflecting all 16 cells takes a smaller board out of its corner, so it is shifted back.
        let (across, down) = (4 * (SIDE - columns), 16 * (SIDE - rows));
        [
            self,
            Self(swap_bytes_of_rows(cells_swapped) >> across),
            Self(swap_bytes_of_rows(self.0).swap_bytes() >> down),
            Self(cells_swapped.swap_bytes() >> (across + down)),
        ]
    }

    /// The board under each of [`Symmetry::ALL`](crate::Symmetry::ALL). Each side must be from 1
    /// to 4.
    #[inline(always)]
    pub fn symmetries(self, rows: usize, columns: usize) -> [Self; 8] {
        let [a, b, c, d] = self.reflections(rows, columns);
        let [e, f, g, h] = self.transposed().reflections(columns, rows);
        [a, b, c, d, e, f, g, h]
    }
}
