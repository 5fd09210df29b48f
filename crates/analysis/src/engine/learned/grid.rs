//! Sliding on 3x3, 3x4 and 4x4. The trainer shares this file.
//!
//! Two tiles of the largest packed exponent merge into one more of the same.

use std::sync::LazyLock;

use replay2048_core::{Board, Direction, PackedBoard, Size};

/// What becomes of every possible line, slid towards its start and towards its end.
type Lines = [[u16; 2]; 1 << 16];

#[derive(Clone, Copy)]
pub(crate) struct Grid {
    rows: &'static Lines,
    columns: &'static Lines,
    /// The lowest bit of each cell that is on the board.
    cells: u64,
}

impl Grid {
    pub(crate) fn new(rows: usize, columns: usize) -> Self {
        static LINES: [LazyLock<Box<Lines>>; 2] =
            [LazyLock::new(|| lines(3)), LazyLock::new(|| lines(4))];
        let cells = PackedBoard::cells(rows, columns);
        Self { rows: &LINES[columns - 3], columns: &LINES[rows - 3], cells }
    }

    /// The lowest bit of each empty cell.
    #[inline]
    pub(crate) fn empties(&self, board: PackedBoard) -> u64 {
        board.empties() & self.cells
    }

    /// The board after each direction's slide. A blocked one is unchanged.
    #[inline]
    pub(crate) fn slides(&self, board: PackedBoard) -> [PackedBoard; 4] {
        let both_ways = |lines: &Lines, board: PackedBoard| {
            let mut slid = [0; 2];
            for shift in [0, 16, 32, 48] {
                let line = lines[usize::from((board.0 >> shift) as u16)];
                slid = [0, 1].map(|way| slid[way] | u64::from(line[way]) << shift);
            }
            slid.map(PackedBoard)
        };
        let [left, right] = both_ways(self.rows, board);
        let [up, down] = both_ways(self.columns, board.transposed());
        [up.transposed(), right, down.transposed(), left]
    }
}

/// By the plain rule.
fn lines(length: usize) -> Box<Lines> {
    let size = Size::new(2, length).expect("it is a size");
    let both_ways = |line: u16| {
        let mut tiles = PackedBoard(line.into()).tiles().map(u64::from);
        tiles[length..].fill(0);
        let board = Board::from_tiles(size, &tiles[..size.cells()]).expect("these are tiles");
        let first_row = |board: &Board| PackedBoard::pack(&board.exponents()[..length]).0 as u16;
        [Direction::Left, Direction::Right]
            .map(|way| board.slide(way).map_or(line, |slide| first_row(&slide.board)))
    };
    let lines: Vec<_> = (0..=u16::MAX).map(both_ways).collect();
    lines.try_into().unwrap_or_else(|_| unreachable!("there is a line for each u16"))
}
