//! Slides packed boards by table lookup, and counts the points. Unlike the engine's slides, these
//! never merge [`LARGE`] tiles.

use std::sync::LazyLock;

use replay2048_core::{Board, Direction, PackedBoard, Size};

/// Stands for any large tile of a formation.
pub(crate) const LARGE: u8 = PackedBoard::MAX_EXPONENT;

/// Each bit of a set on its own, from the lowest.
#[inline]
pub(crate) fn each_bit(mut set: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let lowest = set & set.wrapping_neg();
        set ^= lowest;
        (lowest != 0).then_some(lowest)
    })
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
                // Each large tile gets a different value, so that the plain rule does not merge
                // them.
                LARGE => 1 << (20 + column),
                exponent => 1 << exponent,
            };
        }
        let board = Board::from_tiles(size, &tiles).expect("these are tiles");
        board.slide(direction).map_or(SlidRow { cells: row, points: 0 }, |slide| SlidRow {
            cells: PackedBoard::pack(&slide.board.exponents()[..4]).0 as u16,
            // Only 16384s overflow this, and no table merges those.
            points: slide.merged as u16,
        })
    };
    let rows: Box<[SlidRow]> = (0..=u16::MAX).map(slide_row).collect();
    rows.try_into().ok().expect("there is one for each row")
}

/// Slides and reflects boards of one size, which is at most 4x4.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    size: Size,
    cells: u64,
    left: &'static RowSlides,
    right: &'static RowSlides,
}

impl Grid {
    pub(crate) fn new(size: Size) -> Self {
        let cells = PackedBoard::cells(size.rows(), size.columns());
        Self { size, cells, left: &LEFT, right: &RIGHT }
    }

    pub(crate) fn cells(&self) -> u64 {
        self.cells
    }

    #[inline]
    pub(crate) fn empty_cells(&self, board: PackedBoard) -> u64 {
        self.cells & !board.filled()
    }

    /// The afterstate and the points of each direction. A blocked direction gives the board
    /// unchanged.
    #[inline(always)]
    pub(crate) fn slides(&self, board: PackedBoard) -> [(PackedBoard, u32); 4] {
        let columns = board.transposed();
        let (up, vertical_points) = slide_rows(columns, self.left);
        let (down, _) = slide_rows(columns, self.right);
        let (left, horizontal_points) = slide_rows(board, self.left);
        let (right, _) = slide_rows(board, self.right);
        // Rows slide as if they had four cells, so shorter ones are shifted back onto the board.
        let margin = |cells: usize| 4 * (4 - cells);
        [
            (PackedBoard(up).transposed(), vertical_points),
            (PackedBoard(right >> margin(self.size.columns())), horizontal_points),
            (PackedBoard(down >> margin(self.size.rows())).transposed(), vertical_points),
            (PackedBoard(left), horizontal_points),
        ]
    }

    /// The canonical form of a board: the smallest of its rotations and reflections.
    #[inline(always)]
    pub(crate) fn canonical(&self, board: PackedBoard) -> PackedBoard {
        let (rows, columns) = (self.size.rows(), self.size.columns());
        let least = |[a, b, c, d]: [PackedBoard; 4]| a.0.min(b.0).min(c.0.min(d.0));
        let upright = least(board.reflections(rows, columns));
        if rows != columns {
            return PackedBoard(upright);
        }
        PackedBoard(upright.min(least(board.transposed().reflections(rows, columns))))
    }
}

#[inline(always)]
fn slide_rows(board: PackedBoard, slides: &RowSlides) -> (u64, u32) {
    [0, 16, 32, 48].into_iter().fold((0, 0), |(slid, points), shift| {
        let row = slides[usize::from((board.0 >> shift) as u16)];
        (slid | u64::from(row.cells) << shift, points + u32::from(row.points))
    })
}
