//! The shape of the n-tuple network.
//!
//! A board's worth is the sum of one weight for each tuple of cells under each symmetry.

use crate::bits::Bits;

/// Each tuple is five cells: `count` from cell `first` on, and the rest from cell `second` on.
const TUPLES: [(u32, u32, u32); 6] =
    [(0, 4, 4), (4, 4, 8), (0, 3, 4), (4, 3, 8), (0, 3, 5), (4, 3, 9)];
pub(crate) const TABLE: usize = 1 << 20;

pub(crate) const WEIGHTS: usize = TUPLES.len() * TABLE;
/// Stored weights are whole multiples of this many points.
pub(crate) const UNIT: f32 = 16.0;

/// Calls `visit` with the index of each of a board's weights.
#[inline(always)]
pub(crate) fn for_each_feature(board: Bits, mut visit: impl FnMut(usize)) {
    for Bits(board) in board.symmetries(4, 4) {
        for (table, (first, count, second)) in TUPLES.into_iter().enumerate() {
            let low = board >> (4 * first) & ((1 << (4 * count)) - 1);
            visit(table * TABLE + (low | board >> (4 * second) << (4 * count)) as usize % TABLE);
        }
    }
}
