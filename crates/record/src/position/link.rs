//! 2048verse's position links: `/p/`, and then each cell's exponent as one digit in base 36.

use replay2048_core::{Board, Size};

use super::{PositionError, board_of, malformed};

/// Cells that are given without a link may only go up to the 131072 tile, so that a word is not
/// mistaken for them.
const BARE_RADIX: u32 = 18;

/// The size that has this many cells, since a link does not state it. It is one of the site's two
/// oblong sizes, or a square.
fn size_with(cells: usize) -> Option<Size> {
    let mut sizes =
        [(2, 4), (3, 4)].into_iter().chain((3..=Size::MAX_SIDE).map(|side| (side, side)));
    sizes
        .find(|(rows, columns)| rows * columns == cells)
        .and_then(|(rows, columns)| Size::new(rows, columns))
}

/// The cells, if the text is a link or nothing but its cells.
pub(super) fn cells_in(text: &str) -> Option<&str> {
    if text.contains(char::is_whitespace) {
        return None;
    } else if let Some((_, rest)) = text.split(['?', '#']).next()?.rsplit_once("/p/") {
        return Some(rest.trim_end_matches('/'));
    }
    let are_cells = text.len() >= 8
        && text.chars().all(|symbol| symbol.is_digit(BARE_RADIX))
        && text.contains(|symbol: char| symbol.is_ascii_digit());
    are_cells.then_some(text)
}

pub(super) fn read(cells: &str) -> Result<Board, PositionError> {
    let tile = |symbol: char| match symbol.to_digit(36) {
        Some(exponent) => Ok((1u64 << exponent) & !1),
        None => Err(malformed(format_args!(
            "{symbol:?} is not a cell of a position link, which has only digits and letters"
        ))),
    };
    let tiles = cells.chars().map(tile).collect::<Result<Vec<_>, _>>()?;
    let size = size_with(tiles.len()).ok_or_else(|| {
        malformed(format_args!(
            "a position link has 8, 9, 12 or 16 cells, or those of a larger square, and this has {}",
            tiles.len()
        ))
    })?;
    board_of(size, &tiles)
}
