//! What the model of tight coding sees of a move. Each feature is a small whole number.

use replay2048_core::{Board, Direction, Size, Slide};

pub(super) const FEATURES: usize = 8;
/// Every feature is below this.
pub(super) const VALUES: usize = 1024;

/// What is the same for all four directions.
pub(super) struct Look<'a> {
    board: &'a Board,
    shape: Shape,
    legal: usize,
    history: [usize; 2],
}

impl<'a> Look<'a> {
    pub(super) fn new(
        board: &'a Board,
        slides: &[Option<Slide>; 4],
        history: [Direction; 2],
    ) -> Self {
        let legal =
            slides.iter().enumerate().map(|(way, slide)| usize::from(slide.is_some()) << way).sum();
        Self {
            board,
            shape: Shape::of(board),
            legal,
            history: history.map(|direction| direction as usize),
        }
    }
}

/// How tidy a board is, in exponents.
#[derive(Default)]
struct Shape {
    empties: usize,
    /// The differences between neighbouring tiles.
    roughness: usize,
    /// How far the rows and columns are from only rising or only falling.
    crookedness: usize,
    /// The largest tile that has an equal neighbour.
    largest_pair: usize,
}

impl Shape {
    fn of(board: &Board) -> Self {
        let (cells, size): (&[u8], Size) = (board.exponents(), board.size());
        let mut shape = Self { empties: board.empty_cells().count(), ..Self::default() };
        for row in cells.chunks(size.columns()) {
            shape.add_line(row, 1);
        }
        for column in 0..size.columns() {
            shape.add_line(&cells[column..], size.columns());
        }
        shape
    }

    fn add_line(&mut self, cells: &[u8], stride: usize) {
        let (mut rises, mut falls) = (0, 0);
        for cell in (stride..cells.len()).step_by(stride) {
            let (one, next) = (usize::from(cells[cell - stride]), usize::from(cells[cell]));
            rises += next.saturating_sub(one);
            falls += one.saturating_sub(next);
            self.roughness += if one.min(next) > 0 { one.abs_diff(next) } else { 0 };
            self.largest_pair = self.largest_pair.max(if one == next { one } else { 0 });
        }
        self.crookedness += rises.min(falls);
    }
}

/// `after - before`, held within `most` either way and then raised by `most`.
fn change(before: usize, after: usize, most: usize) -> usize {
    (after + most).saturating_sub(before).min(2 * most)
}

pub(super) fn of(look: &Look, direction: Direction, slide: &Slide) -> [usize; FEATURES] {
    let (way, [last, earlier]) = (direction as usize, look.history);
    let (before, after) = (&look.shape, Shape::of(&slide.board));
    let is_sideways = matches!(direction, Direction::Left | Direction::Right);
    let columns = look.board.size().columns();
    let (mut changed_lines, mut largest_displaced) = (0, 0);
    for (row, (old, new)) in look
        .board
        .exponents()
        .chunks(columns)
        .zip(slide.board.exponents().chunks(columns))
        .enumerate()
    {
        for (column, (&old, &new)) in old.iter().zip(new).enumerate() {
            changed_lines |= usize::from(old != new) << if is_sideways { row } else { column };
            largest_displaced = largest_displaced.max(if new == old || new == old + 1 {
                0
            } else {
                usize::from(old)
            });
        }
    }
    let merged = (slide.merged.max(1).ilog2() as usize).min(7);
    [
        way + 4 * last + 16 * earlier,
        way + 4 * last + 16 * look.legal,
        way + 4 * changed_lines,
        (after.empties - before.empties).min(3) + 4 * before.empties.min(7),
        merged + 8 * after.largest_pair.min(7),
        merged + 8 * largest_displaced.min(15),
        change(before.roughness, after.roughness, 8),
        change(before.crookedness, after.crookedness, 6),
    ]
}
