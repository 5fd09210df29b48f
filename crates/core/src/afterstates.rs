//! Sliding many boards in all four directions.

use fearless_simd::Level;

use crate::fast::{self, Layout};
use crate::{Board, Direction, InvalidBoard, Size, Slide};

/// Each of some boards after each slide, before a tile spawns. Each list has an entry for each board
/// and, within that, for each of [`Direction::ALL`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Afterstates {
    /// The exponents of each afterstate, row by row. An illegal slide leaves its board as it was.
    pub cells: Vec<u8>,
    /// The sum of the tiles that its merges made.
    pub points: Vec<u64>,
    /// 1 if the slide changes the board, or else 0.
    pub legal: Vec<u8>,
}

/// Slides boards, whose [exponents](Board::exponents) follow one another in `cells`.
///
/// ```
/// let all = replay2048_core::afterstates("2x2".parse()?, &[1, 1, 0, 0])?;
/// assert_eq!((all.points, all.legal), (vec![0, 4, 0, 4], vec![0, 1, 1, 1]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn afterstates(size: Size, cells: &[u8]) -> Result<Afterstates, InvalidBoard> {
    let is_small = cells.iter().fold(0, |max, &cell| cell.max(max)) <= fast::MAX_SLID_EXPONENT;
    match Layout::of(size).filter(|_| is_small && cells.len().is_multiple_of(size.cells())) {
        Some(layout) => Ok(fast::slide_all(Level::new(), &layout, cells)),
        None => by_plain_rule(size, cells),
    }
}

pub(crate) fn by_plain_rule(size: Size, cells: &[u8]) -> Result<Afterstates, InvalidBoard> {
    let mut all = Afterstates::default();
    for exponents in cells.chunks(size.cells()) {
        let board = Board::from_exponents(size, exponents)?;
        for direction in Direction::ALL {
            let slide = board.slide(direction);
            all.legal.push(slide.is_some().into());
            let Slide { board, merged } = slide.unwrap_or(Slide { board, merged: 0 });
            all.cells.extend(board.exponents());
            all.points.push(merged);
        }
    }
    Ok(all)
}
