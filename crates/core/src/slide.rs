//! The plain slide rule. Every fast path is tested against it.

use crate::board::tile_value;
use crate::{Board, Direction, Size};

/// The result of sliding a board, before a tile spawns. Reinforcement learning calls this board an
/// *afterstate*.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slide {
    /// The tiles where they came to rest.
    pub board: Board,
    /// The sum of the tiles that merges made.
    pub merged: u64,
}

/// Where one tile goes in a slide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Motion {
    /// The cell that it starts on.
    pub from: usize,
    /// The cell that it ends on, which may be the same.
    pub to: usize,
    /// Whether it runs into an equal tile there, and doubles it.
    pub merges: bool,
}

impl Board {
    /// Slides every tile as far as it goes. `None` if that changes nothing, which is not a move.
    #[inline]
    pub fn slide(&self, direction: Direction) -> Option<Slide> {
        let slide = slide_reporting(self, direction, |_| {});
        (slide.board.cells != self.cells).then_some(slide)
    }

    /// Each direction that changes the board, with its slide, in the order of [`Direction::ALL`].
    #[inline]
    pub fn slides(&self) -> impl Iterator<Item = (Direction, Slide)> {
        Direction::ALL.into_iter().filter_map(|direction| Some((direction, self.slide(direction)?)))
    }

    /// The directions that change the board, in the order of [`Direction::ALL`].
    #[inline]
    pub fn legal_moves(&self) -> impl Iterator<Item = Direction> {
        Direction::ALL.into_iter().filter(|&direction| self.slide(direction).is_some())
    }

    /// For each of [`Direction::ALL`], 1 if it changes the board, or else 0. This is quicker than
    /// sliding: it looks for a tile whose neighbour is empty or equal.
    pub fn legal_mask(&self) -> [u8; 4] {
        let (cells, columns) = (self.exponents(), self.size().columns());
        let moves =
            |tile: &u8, onto: &u8| u8::from(*tile != 0) & u8::from(*onto == 0 || onto == tile);
        let [mut up, mut right, mut down, mut left] = [0; 4];
        for (upper, lower) in cells.iter().zip(&cells[columns..]) {
            (up, down) = (up | moves(lower, upper), down | moves(upper, lower));
        }
        for (first, next) in cells.chunks(columns).flat_map(|row| row.iter().zip(&row[1..])) {
            (left, right) = (left | moves(next, first), right | moves(first, next));
        }
        [up, right, down, left]
    }

    /// Whether no move changes the board.
    pub fn is_over(&self) -> bool {
        self.legal_moves().next().is_none()
    }

    /// Where each tile goes in a slide, for animation.
    pub fn motions(&self, direction: Direction) -> Vec<Motion> {
        let mut motions = Vec::new();
        slide_reporting(self, direction, |motion| motions.push(motion));
        motions
    }
}

/// Slides a board, and calls `report` with the motion of each tile.
#[inline]
fn slide_reporting(board: &Board, direction: Direction, mut report: impl FnMut(Motion)) -> Slide {
    let lines = Lines::new(board.size(), direction);
    let mut slide = Slide { board: Board::empty(board.size()), merged: 0 };
    for line in 0..lines.count {
        let mut filled = 0;
        // The last tile placed, or 0 once it has merged: a tile merges at most once.
        let mut mergeable = 0;
        for place in 0..lines.length {
            let from = lines.cell(line, place);
            let exponent = board.cells[from];
            if exponent == 0 {
                continue;
            }
            let merges = exponent == mergeable;
            filled += usize::from(!merges);
            let to = lines.cell(line, filled - 1);
            slide.board.cells[to] = exponent + u8::from(merges);
            slide.merged += if merges { tile_value(exponent + 1) } else { 0 };
            mergeable = if merges { 0 } else { exponent };
            report(Motion { from, to, merges });
        }
    }
    slide
}

/// A board's *lines* for one direction: its rows for a sideways move, or else its columns. A
/// *place* is a position in a line, counted from the wall that the tiles move towards.
#[derive(Clone, Copy)]
pub(crate) struct Lines {
    pub(crate) count: usize,
    pub(crate) length: usize,
    origin: isize,
    line_step: isize,
    place_step: isize,
}

impl Lines {
    #[inline]
    pub(crate) fn new(size: Size, direction: Direction) -> Self {
        let (rows, columns) = (size.rows(), size.columns());
        let width = columns as isize;
        let (count, length, origin, line_step, place_step) = match direction {
            Direction::Up => (columns, rows, 0, 1, width),
            Direction::Right => (rows, columns, width - 1, width, -1),
            Direction::Down => (columns, rows, size.cells() as isize - width, 1, -width),
            Direction::Left => (rows, columns, 0, width, 1),
        };
        Self { count, length, origin, line_step, place_step }
    }

    #[inline]
    pub(crate) fn cell(self, line: usize, place: usize) -> usize {
        (self.origin + line as isize * self.line_step + place as isize * self.place_step) as usize
    }
}
