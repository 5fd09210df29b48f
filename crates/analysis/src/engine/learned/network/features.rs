//! Turns an afterstate into the rows of weights that a network adds up for it.
//!
//! The board is first turned so that its large tiles lie towards the top left. It then has a row for:
//!
//! - each of 17 *tuples* of four cells: its lines and its squares. Tuples know a large tile only as
//!   the smallest one or as another, so the same rows serve every stage of a game;
//! - each of six *links*: where one large tile lies, where the next smaller one does, and whether
//!   the values are equal or follow each other;
//! - its *phase*: how far the stage has gone, and how many large tiles there are.

use std::sync::Arc;

use replay2048_core::PackedBoard;

use super::shape::{Shape, descending};

pub(crate) const TUPLES: usize = 17;
/// The first tuples are the board's lines. The rest are its squares.
pub(crate) const LINES: usize = 8;
pub(crate) const LINKS: usize = 6;
const ROWS_PER_LINK: usize = 4 << 8;
const PHASES: usize = 8 << 6;
const CACHED_LAYOUTS: usize = 1 << 8;

/// The indices of an afterstate's rows.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rows {
    pub(crate) tuples: [u32; TUPLES],
    pub(crate) links: [u32; LINKS],
    pub(crate) phase: u32,
}

/// What follows from the large tiles alone. They seldom move, so it is cached.
#[derive(Clone, Copy)]
struct Layout {
    tiles: PackedBoard,
    /// The same cells, with the symbols that tuples know them by.
    symbols: PackedBoard,
    links: [u32; LINKS],
}

#[derive(Clone)]
pub(crate) struct Features {
    shape: Shape,
    /// For each two cells and their contents, their pull to the right and downwards.
    pulls: Arc<[[[i32; 2]; 256]; 8]>,
    /// Numbers the contents of two cells densely.
    pairs: [u8; 256],
    layouts: Box<[Layout; CACHED_LAYOUTS]>,
}

impl Shape {
    /// How many contents two cells of a tuple can have.
    pub(crate) fn pairs(self) -> usize {
        usize::from(self.large + 2).pow(2)
    }

    pub(crate) fn tuple_rows(self) -> usize {
        TUPLES * self.pairs().pow(2)
    }

    pub(crate) fn all_rows(self) -> usize {
        self.tuple_rows() + LINKS * ROWS_PER_LINK + PHASES
    }
}

impl Features {
    pub(crate) fn new(shape: Shape) -> Self {
        let pull = |cell: usize, exponent: usize| {
            let offsets = [(cell % 4, shape.columns), (cell / 4, shape.rows)];
            offsets.map(|(place, side)| (2 * place as i32 + 1 - side as i32) * (1 << exponent & !1))
        };
        let pulls = std::array::from_fn(|byte| {
            std::array::from_fn(|cells| {
                let [first, second] = [pull(2 * byte, cells % 16), pull(2 * byte + 1, cells / 16)];
                [first[0] + second[0], first[1] + second[1]]
            })
        });
        let symbol = |exponent: usize| (exponent as u8).min(shape.large + 1);
        Self {
            shape,
            pulls: Arc::new(pulls),
            pairs: std::array::from_fn(|two| {
                symbol(two / 16) * (shape.large + 2) + symbol(two % 16)
            }),
            layouts: Box::new([Layout::of(shape, PackedBoard(0)); CACHED_LAYOUTS]),
        }
    }

    /// `sum` is the sum of the afterstate's tiles.
    #[inline(always)]
    pub(crate) fn rows(&mut self, afterstate: PackedBoard, sum: u32) -> Rows {
        let (shape, board) = (self.shape, self.turned(afterstate));
        let large = shape.large_tiles(board);
        let slot = large.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHED_LAYOUTS.ilog2());
        let layout = &mut self.layouts[slot as usize];
        if layout.tiles != large {
            *layout = Layout::of(shape, large);
        }
        let board = PackedBoard(board.0 ^ large.0 ^ layout.symbols.0);

        let pairs = shape.pairs() as u32;
        let (across, down) = (board.0, board.transposed().0);
        let (mut tuples, pair) = ([0; TUPLES], |cells: u64| self.pairs[usize::from(cells as u8)]);
        let mut set = |tuple: usize, first: u64, second: u64| {
            tuples[tuple] =
                (tuple as u32 * pairs + u32::from(pair(first))) * pairs + u32::from(pair(second));
        };
        for line in 0..4 {
            set(line, across >> (16 * line), across >> (16 * line + 8));
            set(4 + line, down >> (16 * line), down >> (16 * line + 8));
        }
        for row in 0..3 {
            for column in 0..3 {
                let corner = across >> (16 * row + 4 * column);
                set(LINES + 3 * row + column, corner, corner >> 16);
            }
        }
        // Two stages make a cycle here, so that the phase also tells how full the next one will be.
        let (cycle, step) = (sum >> (shape.large + 1), sum >> (shape.large - 5) & 63);
        let phase = (shape.all_rows() - PHASES) as u32 + (cycle.count_ones().min(7) << 6 | step);
        Rows { tuples, links: layout.links, phase }
    }

    #[inline(always)]
    fn turned(&self, board: PackedBoard) -> PackedBoard {
        let (mut right, mut down) = (0, 0);
        for (pulls, cells) in self.pulls.iter().zip(board.0.to_le_bytes()) {
            right += pulls[usize::from(cells)][0];
            down += pulls[usize::from(cells)][1];
        }
        let Shape { rows, columns, .. } = self.shape;
        let reflection = usize::from(right > 0) + 2 * usize::from(down > 0);
        let board = board.reflections(rows, columns)[reflection];
        if rows == columns && right.abs() > down.abs() { board.transposed() } else { board }
    }
}

impl Layout {
    #[cold]
    fn of(shape: Shape, tiles: PackedBoard) -> Self {
        let order = descending(tiles);
        let links = std::array::from_fn(|link| {
            let row = match order.get(link..) {
                Some([(larger, from), (smaller, to), ..]) => {
                    usize::from((larger - smaller).min(2)) << 8 | from << 4 | to
                }
                Some([(_, last)]) => 3 << 8 | last,
                _ => ROWS_PER_LINK - 1,
            };
            (shape.tuple_rows() + link * ROWS_PER_LINK + row) as u32
        });
        let smallest = order.last().map_or(0, |&(exponent, _)| tiles.holding(exponent));
        let symbols = PackedBoard(0).with(smallest, shape.large);
        Self { tiles, symbols: symbols.with(tiles.filled() ^ smallest, shape.large + 1), links }
    }
}
