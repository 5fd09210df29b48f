//! The shape of the n-tuple network.
//!
//! A board's worth is the sum of one weight for each of six tuples of cells under each symmetry.
//! Every tuple lies within a band of two neighbouring lines, so it is also a sum over bands.

use replay2048_core::PackedBoard;

/// Five cells of a band: so many from the start of its first line, and the rest from this cell on.
/// Each has a table for the outer bands, and then one for the inner.
const TUPLES: [(u32, u32); 3] = [(4, 4), (3, 4), (3, 5)];
const TABLE: usize = 1 << 20;

pub(super) const OUTER: usize = 0;
pub(super) const INNER: usize = 1;
pub(super) const WEIGHTS: usize = 2 * TUPLES.len() * TABLE;
/// Stored weights are whole multiples of this many points.
pub(super) const UNIT: f32 = 16.0;

/// Calls `visit` with each band's kind and cells. An outer band's first line is the edge.
#[inline(always)]
pub(super) fn for_each_band(board: PackedBoard, mut visit: impl FnMut(usize, u32)) {
    for PackedBoard(lines) in [board, board.transposed()] {
        visit(OUTER, lines as u32);
        visit(INNER, (lines >> 16) as u32);
        visit(OUTER, ((lines >> 32) as u32).rotate_left(16));
    }
}

/// The sum of a band's weights, read from either end and, for an inner one, from either side.
#[inline(always)]
pub(super) fn band_units(weights: &[i16; WEIGHTS], kind: usize, band: u32) -> i32 {
    let sides = PackedBoard(u64::from(band) | u64::from(band.rotate_left(16)) << 32);
    let mut units = 0;
    for PackedBoard(sides) in [sides, sides.symmetries(4, 4)[1]] {
        for band in
            [sides as u32, (sides >> 32) as u32].into_iter().take(if kind == INNER { 2 } else { 1 })
        {
            for (tuple, (count, rest)) in TUPLES.into_iter().enumerate() {
                let cells = band & ((1 << (4 * count)) - 1) | band >> (4 * rest) << (4 * count);
                units += i32::from(weights[(2 * tuple + kind) * TABLE + cells as usize % TABLE]);
            }
        }
    }
    units
}
