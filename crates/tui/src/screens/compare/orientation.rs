//! The ways of mirroring and turning a board.

use replay2048_core::{Board, Direction, Size, Spawn};

use crate::widgets::board::LastMove;

/// Rows and columns are swapped first, and flipped afterwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Orientation {
    swaps: bool,
    flips_rows: bool,
    flips_columns: bool,
}

impl Orientation {
    /// Those that give a board of one size the other size. Leaving it as it is comes first.
    pub(super) fn between(from: Size, to: Size) -> impl Iterator<Item = Self> {
        let all = (0..8).map(|bits| Self {
            swaps: bits & 4 != 0,
            flips_rows: bits & 2 != 0,
            flips_columns: bits & 1 != 0,
        });
        all.filter(move |orientation| orientation.size(from) == to)
    }

    /// `None` if it leaves a board as it is.
    pub(super) fn word(self) -> Option<&'static str> {
        let is_mirror = self.swaps ^ self.flips_rows ^ self.flips_columns;
        (self != Self::default()).then_some(if is_mirror { "mirrored" } else { "turned" })
    }

    pub(super) fn size(self, size: Size) -> Size {
        Size::new(size.columns(), size.rows()).filter(|_| self.swaps).unwrap_or(size)
    }

    /// Where a cell of a board of this size goes.
    fn cell(self, size: Size, cell: usize) -> usize {
        let (row, column) = size.locate(cell);
        let (row, column) = if self.swaps { (column, row) } else { (row, column) };
        let size = self.size(size);
        let row = if self.flips_rows { size.rows() - 1 - row } else { row };
        let column = if self.flips_columns { size.columns() - 1 - column } else { column };
        row * size.columns() + column
    }

    pub(super) fn makes_equal(self, board: &Board, other: &Board) -> bool {
        let mut cells = board.exponents().iter().enumerate();
        cells.all(|(cell, &tile)| other.exponents()[self.cell(board.size(), cell)] == tile)
    }

    pub(super) fn board(self, board: &Board) -> Board {
        let mut tiles = vec![0; board.size().cells()];
        for (cell, tile) in board.tiles().enumerate() {
            tiles[self.cell(board.size(), cell)] = tile;
        }
        Board::from_tiles(self.size(board.size()), &tiles).unwrap_or(*board)
    }

    pub(super) fn direction(self, direction: Direction) -> Direction {
        use Direction::{Down, Left, Right, Up};
        let swapped = if self.swaps { Direction::ALL[3 - direction as usize] } else { direction };
        match swapped {
            Up if self.flips_rows => Down,
            Down if self.flips_rows => Up,
            Left if self.flips_columns => Right,
            Right if self.flips_columns => Left,
            other => other,
        }
    }

    pub(super) fn last_move(self, last: LastMove) -> LastMove {
        let size = last.before.size();
        LastMove {
            before: self.board(&last.before),
            direction: self.direction(last.direction),
            spawn: last.spawn.and_then(|it| Spawn::new(self.cell(size, it.cell()), it.tile())),
            made: last.made,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slide_is_the_same_slide_in_every_orientation() {
        let [wide, tall] = ["2x3", "3x2"].map(|size| size.parse().unwrap());
        let board = Board::from_tiles(wide, &[2, 0, 4, 0, 8, 8]).unwrap();
        let all: Vec<_> =
            Orientation::between(wide, wide).chain(Orientation::between(wide, tall)).collect();
        assert_eq!(all.len(), 8);
        for (orientation, way) in all.iter().flat_map(|it| Direction::ALL.map(|way| (it, way))) {
            let slid = orientation.board(&board).slide(orientation.direction(way)).unwrap().board;
            assert!(orientation.makes_equal(&board.slide(way).unwrap().board, &slid));
        }
        assert_eq!(all.iter().filter(|it| it.word() == Some("mirrored")).count(), 4);
    }
}
