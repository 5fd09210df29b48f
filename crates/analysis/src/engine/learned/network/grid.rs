//! Slides packed 3x3, 3x4 and 4x4 boards by table lookup.
//!
//! A cell cannot hold more than the largest packed exponent, so two such tiles merge into one of
//! the same value.

use std::sync::LazyLock;

use replay2048_core::{Board, Direction, PackedBoard, Size};

/// For every possible line, the result of sliding it towards its start and towards its end.
type LineSlides = [[u16; 2]; 1 << 16];

/// The slide tables for one size of board.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    rows: &'static LineSlides,
    columns: &'static LineSlides,
    /// The lowest bit of each cell that is on the board.
    cells: u64,
}

impl Grid {
    pub(crate) fn new(rows: usize, columns: usize) -> Self {
        static LINES: [LazyLock<Box<LineSlides>>; 2] =
            [LazyLock::new(|| lines(3)), LazyLock::new(|| lines(4))];
        let cells = PackedBoard::cells(rows, columns);
        Self { rows: &LINES[columns - 3], columns: &LINES[rows - 3], cells }
    }

    /// The lowest bit of each empty cell.
    #[inline]
    pub(crate) fn empties(&self, board: PackedBoard) -> u64 {
        board.empties() & self.cells
    }

    /// The afterstates of the legal directions, and how many there are.
    #[inline]
    pub(crate) fn legal(&self, board: PackedBoard) -> ([PackedBoard; 4], usize) {
        let (mut afterstates, mut count) = ([board; 4], 0);
        for afterstate in self.slides(board) {
            afterstates[count % 4] = afterstate;
            count += usize::from(afterstate != board);
        }
        (afterstates, count)
    }

    /// The afterstate of each direction. A blocked direction gives the board unchanged.
    #[inline]
    pub(crate) fn slides(&self, board: PackedBoard) -> [PackedBoard; 4] {
        let both_ways = |lines: &LineSlides, board: PackedBoard| {
            let mut slid = [0; 2];
            for shift in [0, 16, 32, 48] {
                let line = lines[usize::from((board.0 >> shift) as u16)];
                slid = [0, 1].map(|end| slid[end] | u64::from(line[end]) << shift);
            }
            slid.map(PackedBoard)
        };
        let [left, right] = both_ways(self.rows, board);
        let [up, down] = both_ways(self.columns, board.transposed());
        [up.transposed(), right, down.transposed(), left]
    }
}

/// Builds the table for lines of this length, using core's slide rule.
fn lines(length: usize) -> Box<LineSlides> {
    let size = Size::new(2, length).expect("it is a size");
    let both_ways = |line: u16| {
        let mut tiles = PackedBoard(line.into()).tiles().map(u64::from);
        tiles[length..].fill(0);
        let board = Board::from_tiles(size, &tiles[..size.cells()]).expect("these are tiles");
        let first_row = |board: &Board| PackedBoard::pack(&board.exponents()[..length]).0 as u16;
        [Direction::Left, Direction::Right]
            .map(|direction| board.slide(direction).map_or(line, |slide| first_row(&slide.board)))
    };
    let lines: Vec<_> = (0..=u16::MAX).map(both_ways).collect();
    lines.try_into().unwrap_or_else(|_| unreachable!("there is a line for each u16"))
}
