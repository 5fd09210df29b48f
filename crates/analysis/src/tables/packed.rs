//! A board of up to 4x4 in one word, for speed.
//!
//! Each cell is an exponent in four bits, and each row is sixteen bits, from the lowest. A smaller
//! board lies in the top left corner.

use std::sync::LazyLock;

use replay2048_core::{Board, Direction, Size, Spawn};

pub(crate) type Packed = u64;

/// Stands for any large tile of a formation. It never merges.
pub(crate) const LARGE: u8 = 15;

/// The lowest bit of each cell. A set of cells is some of these bits.
pub(crate) const ALL_CELLS: u64 = 0x1111_1111_1111_1111;

/// Each tile that spawns: its exponent, which is also the layers that it climbs, and its chance.
pub(crate) const SPAWNS: [(usize, f32); 2] = {
    let [(_, two), (_, four)] = Spawn::ODDS;
    [(1, two as f32 / (two + four) as f32), (2, four as f32 / (two + four) as f32)]
};

/// Exponents above [`LARGE`] must have been masked.
pub(crate) fn pack(size: Size, exponents: impl IntoIterator<Item = u8>) -> Packed {
    exponents.into_iter().enumerate().fold(0, |packed, (cell, exponent)| {
        let (row, column) = size.locate(cell);
        packed | u64::from(exponent) << (16 * row + 4 * column)
    })
}

/// The cells that hold a tile.
#[inline]
pub(crate) fn filled(board: Packed) -> u64 {
    let pairs = board | board >> 2;
    (pairs | pairs >> 1) & ALL_CELLS
}

/// The cells that hold this exponent.
#[inline]
pub(crate) fn holding(board: Packed, exponent: u8) -> u64 {
    filled(board ^ (ALL_CELLS * u64::from(exponent))) ^ ALL_CELLS
}

/// Each bit of a set on its own, from the lowest.
#[inline]
pub(crate) fn each(mut set: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let lowest = set & set.wrapping_neg();
        set ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

#[inline]
pub(crate) fn transpose(board: Packed) -> Packed {
    let moved = (board ^ board >> 12) & 0x0000_F0F0_0000_F0F0;
    let board = board ^ moved ^ moved << 12;
    let moved = (board ^ board >> 24) & 0x0000_0000_FF00_FF00;
    board ^ moved ^ moved << 24
}

/// One row after a slide.
#[derive(Clone, Copy)]
struct SlidRow {
    cells: u16,
    points: u16,
}

type RowSlides = [SlidRow; 1 << 16];

static LEFT: LazyLock<Box<RowSlides>> = LazyLock::new(|| slide_every_row(Direction::Left));
static RIGHT: LazyLock<Box<RowSlides>> = LazyLock::new(|| slide_every_row(Direction::Right));

fn slide_every_row(direction: Direction) -> Box<RowSlides> {
    let size = Size::new(2, 4).expect("2x4 is a size");
    let slide_row = |row: u16| {
        let mut tiles = [0; 8];
        for (column, tile) in tiles[..4].iter_mut().enumerate() {
            *tile = match (row >> (4 * column)) as u8 & 0xF {
                0 => 0,
                // All different, so that the plain rule does not merge them.
                LARGE => 1 << (20 + column),
                exponent => 1 << exponent,
            };
        }
        let board = Board::from_tiles(size, &tiles).expect("these are tiles");
        board.slide(direction).map_or(SlidRow { cells: row, points: 0 }, |slide| SlidRow {
            cells: pack(size, slide.board.exponents().iter().map(|&it| it.min(LARGE))) as u16,
            // Only 16384s overflow this, and no table merges those.
            points: slide.merged as u16,
        })
    };
    let rows: Box<[SlidRow]> = (0..=u16::MAX).map(slide_row).collect();
    rows.try_into().ok().expect("there is one for each row")
}

/// Slides and reflects boards of one size.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    cells: u64,
    is_square: bool,
    /// The bits from the board's right edge to that of 4x4.
    right_margin: u32,
    /// The same for the bottom edge, once the board is transposed.
    bottom_margin: u32,
    left: &'static RowSlides,
    right: &'static RowSlides,
}

impl Grid {
    pub(crate) fn new(size: Size) -> Self {
        Self {
            cells: pack(size, std::iter::repeat_n(1, size.cells())),
            is_square: size.rows() == size.columns(),
            right_margin: 4 * (4 - size.columns() as u32),
            bottom_margin: 4 * (4 - size.rows() as u32),
            left: &LEFT,
            right: &RIGHT,
        }
    }

    pub(crate) fn cells(&self) -> u64 {
        self.cells
    }

    #[inline]
    pub(crate) fn empty_cells(&self, board: Packed) -> u64 {
        self.cells & !filled(board)
    }

    /// The board and the points after each direction. One that is no move leaves the board as it is.
    #[inline(always)]
    pub(crate) fn slides(&self, board: Packed) -> [(Packed, u32); 4] {
        let columns = transpose(board);
        let (up, vertical_points) = slide_rows(columns, self.left);
        let (down, _) = slide_rows(columns, self.right);
        let (left, horizontal_points) = slide_rows(board, self.left);
        let (right, _) = slide_rows(board, self.right);
        [
            (transpose(up), vertical_points),
            (right >> self.right_margin, horizontal_points),
            (transpose(down >> self.bottom_margin), vertical_points),
            (left, horizontal_points),
        ]
    }

    /// The least of the boards that are this one reflected or turned.
    #[inline(always)]
    pub(crate) fn canonical(&self, board: Packed) -> Packed {
        let least = |[a, b, c, d]: [Packed; 4]| a.min(b).min(c.min(d));
        let upright = least(self.reflections(board));
        if self.is_square {
            upright.min(least(self.reflections(transpose(board))))
        } else {
            upright
        }
    }

    #[inline(always)]
    fn reflections(&self, board: Packed) -> [Packed; 4] {
        let (across, down) = (self.right_margin, 4 * self.bottom_margin);
        let [same, mirrored, flipped, turned] = reflections(board);
        [same, mirrored >> across, flipped >> down, turned >> (across + down)]
    }
}

#[inline(always)]
fn slide_rows(board: Packed, slides: &RowSlides) -> (Packed, u32) {
    [0, 16, 32, 48].into_iter().fold((0, 0), |(slid, points), shift| {
        let row = slides[usize::from((board >> shift) as u16)];
        (slid | u64::from(row.cells) << shift, points + u32::from(row.points))
    })
}

/// A 4x4 board as it is, from right to left, from bottom to top, and both.
#[inline(always)]
fn reflections(board: Packed) -> [Packed; 4] {
    let swap = |word: u64, low: u64, by: u32| (word & low) << by | (word >> by) & low;
    let swap_bytes_of_rows = |word| swap(word, 0x00FF_00FF_00FF_00FF, 8);
    let cells_swapped = swap(board, 0x0F0F_0F0F_0F0F_0F0F, 4);
    [
        board,
        swap_bytes_of_rows(cells_swapped),
        swap_bytes_of_rows(board).swap_bytes(),
        cells_swapped.swap_bytes(),
    ]
}

/// A 4x4 board in each of its eight orientations, always in the same order.
pub(crate) fn orientations(board: Packed) -> [Packed; 8] {
    let halves = [reflections(board), reflections(transpose(board))];
    std::array::from_fn(|way| halves[way / 4][way % 4])
}
