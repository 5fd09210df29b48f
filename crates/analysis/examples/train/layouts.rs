//! Boards in layouts that the network would not build by itself, but that people do.

use rand_xoshiro::Xoshiro256PlusPlus;
use replay2048_core::PackedBoard;

use crate::network::shape::{Shape, descending};
use crate::random::below;

/// The same tiles, laid out afresh from a corner, the largest first.
///
/// Most tiles go where every row and column still falls away from the corner, which gives blocks and
/// staircases. Some go beside the tile before, which gives snakes, and a few beside any tile.
pub(crate) fn rearranged(
    shape: Shape,
    board: PackedBoard,
    rng: &mut Xoshiro256PlusPlus,
) -> PackedBoard {
    let (mut laid, mut last) = (PackedBoard(0), 0);
    for (exponent, _) in descending(board) {
        let is_filled = |cell: usize| laid.filled() >> (4 * cell) & 1 == 1;
        let touch = |one: usize, other: usize| {
            (one / 4).abs_diff(other / 4) + (one % 4).abs_diff(other % 4) == 1
        };
        let is_in_order = |cell: usize| {
            (cell < 4 || is_filled(cell - 4)) && (cell.is_multiple_of(4) || is_filled(cell - 1))
        };
        let style = below(rng, 20);
        let is_wanted = |&cell: &usize| match style {
            0 => (0..16).any(|other| is_filled(other) && touch(cell, other)),
            1..=6 => is_filled(last) && touch(cell, last),
            _ => is_in_order(cell),
        };
        let free = (0..16)
            .filter(|&cell| cell / 4 < shape.rows && cell % 4 < shape.columns && !is_filled(cell));
        let mut cells: Vec<usize> = free.clone().filter(is_wanted).collect();
        if cells.is_empty() {
            cells.extend(free.take(1));
        }
        last = cells[below(rng, cells.len())];
        laid = laid.with(1 << (4 * last), exponent);
    }
    laid
}
