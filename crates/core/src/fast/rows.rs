//! The rules on 16 boards of up to 4x4 at once, for [`Batch`](crate::Batch) and
//! [`afterstates`](crate::afterstates).
//!
//! Each row has a vector, in which each board has one 32-bit *lane*, with a byte for each cell. So a
//! slide up works byte by byte across the four vectors, and whatever a game has one of, such as its
//! direction or its points, lies in the same lane. A smaller board is in the top left corner, with
//! zeros round it.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, mask32x16, u8x16, u8x64, u32x16};

use crate::Size;

pub(crate) const LANES: usize = 16;
pub(super) const SIDE: usize = 4;
const CELLS: usize = SIDE * SIDE;
/// Multiplying by this copies a byte to all four, or gives the running totals of four.
const EACH_BYTE: u32 = 0x0101_0101;
/// A shuffle index that selects 0.
const NOWHERE: u8 = 0x80;

pub(super) type Rows<S> = [u32x16<S>; SIDE];

/// The cells of [`LANES`] boards, one after another, and room for a whole vector at the last board.
pub(super) type Packed = [u8; LANES * CELLS];

/// Where a size lies in the 4x4 grid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub(super) size: Size,
    /// For each row, 0 in the board's cells. The others hold values that equal no tile and no
    /// neighbour, so nothing merges with them.
    walls: [u32; SIDE],
    /// For each row, all ones in the board's cells.
    inside: [u32; SIDE],
    /// The board's cell for each cell of the grid.
    spread: [u8; CELLS],
    /// The grid's cell for each cell of the board.
    gather: [u8; CELLS],
}

impl Layout {
    /// `None` if the size does not fit in 4x4.
    pub(crate) fn of(size: Size) -> Option<Self> {
        let spread: [u8; CELLS] = std::array::from_fn(|cell| {
            size.cell(cell / SIDE, cell % SIDE).map_or(NOWHERE, |cell| cell as u8)
        });
        let by_row = |byte: fn(usize, bool) -> u8| {
            std::array::from_fn(|row| {
                let cells = [0, 1, 2, 3].map(|column| row * SIDE + column);
                u32::from_le_bytes(cells.map(|cell| byte(cell, spread[cell] != NOWHERE)))
            })
        };
        super::small::fits(size).then(|| Self {
            size,
            walls: by_row(|cell, is_inside| if is_inside { 0 } else { 0x80 + cell as u8 }),
            inside: by_row(|_, is_inside| if is_inside { 0xff } else { 0 }),
            spread,
            gather: std::array::from_fn(|cell| {
                let (row, column) = size.locate(cell);
                if row < size.rows() { (row * SIDE + column) as u8 } else { NOWHERE }
            }),
        })
    }

    /// The rows of one board.
    pub(super) fn rows_of(&self, cells: &[u8]) -> [u32; SIDE] {
        let grid = self.spread.map(|cell| cells.get(usize::from(cell)).copied().unwrap_or(0));
        std::array::from_fn(|row| u32::from_le_bytes(grid.as_chunks().0[row]))
    }

    /// Writes out the cells of one board.
    pub(super) fn cells_of(&self, rows: [u32; SIDE], cells: &mut [u8]) {
        let grid = rows.map(u32::to_le_bytes);
        for (cell, from) in cells.iter_mut().zip(self.gather) {
            *cell = grid.as_flattened().get(usize::from(from)).copied().unwrap_or(0);
        }
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S, packed: &Packed) -> Rows<S> {
        let mut grids = *packed;
        if self.size.cells() < CELLS {
            let spread = u8x16::load_array(simd, self.spread);
            for (lane, grid) in grids.as_chunks_mut().0.iter_mut().enumerate() {
                let board = u8x16::from_slice(simd, &packed[lane * self.size.cells()..][..CELLS]);
                *grid = board.swizzle_dyn_precise(spread).to_array();
            }
        }
        let mut boards = [u32x16::splat(simd, 0); SIDE];
        for (four, bytes) in boards.iter_mut().zip(grids.as_chunks().0) {
            *four = u8x64::load_array(simd, *bytes).bitcast();
        }
        let ((a, b), (c, d)) =
            (boards[0].deinterleave(boards[1]), boards[2].deinterleave(boards[3]));
        let ((first, third), (second, fourth)) = (a.deinterleave(c), b.deinterleave(d));
        [first, second, third, fourth]
    }

    #[inline(always)]
    pub(super) fn store<S: Simd>(&self, simd: S, rows: &Rows<S>, packed: &mut Packed) {
        let ((a, b), (c, d)) = (rows[0].interleave(rows[2]), rows[1].interleave(rows[3]));
        let ((first, second), (third, fourth)) = (a.interleave(c), b.interleave(d));
        for (out, four) in packed.as_chunks_mut().0.iter_mut().zip([first, second, third, fourth]) {
            *out = bytes(four).to_array();
        }
        if self.size.cells() < CELLS {
            let (grids, gather) = (*packed, u8x16::load_array(simd, self.gather));
            for (lane, grid) in grids.as_chunks().0.iter().enumerate() {
                let board = u8x16::load_array(simd, *grid).swizzle_dyn_precise(gather);
                board.store_slice(&mut packed[lane * self.size.cells()..][..CELLS]);
            }
        }
    }

    /// Slides each board in its direction, from 0 to 3. Returns the sum of the tiles that merges made.
    #[inline(always)]
    pub(super) fn slide<S: Simd>(
        &self,
        simd: S,
        rows: &mut Rows<S>,
        directions: u32x16<S>,
    ) -> u32x16<S> {
        // Up is 0, right 1, down 2 and left 3. Each board is turned so that its move is up.
        let is_sideways = (directions & 1).simd_eq(1);
        let is_mirrored = ((directions + 1) & 2).simd_eq(2);
        let is_small = self.size.cells() < CELLS;
        if is_small {
            // Moves right and down must stop short of the grid's edge.
            for (row, walls) in rows.iter_mut().zip(self.walls) {
                *row |= where_set(simd, is_mirrored, walls);
            }
        }
        transpose_where(simd, is_sideways, rows);
        mirror_where(is_mirrored, rows);
        let merged = slide_up(simd, rows);
        mirror_where(is_mirrored, rows);
        transpose_where(simd, is_sideways, rows);
        if is_small {
            for (row, inside) in rows.iter_mut().zip(self.inside) {
                *row &= inside;
            }
        }
        merged
    }

    /// All ones in each empty cell.
    #[inline(always)]
    fn empties<S: Simd>(&self, simd: S, rows: &Rows<S>) -> Rows<S> {
        let mut empties = *rows;
        for (row, walls) in empties.iter_mut().zip(self.walls) {
            *row = equal_bytes(*row, u32x16::splat(simd, walls));
        }
        empties
    }

    /// Adds the tile of this exponent, or none for 0, on the empty cell that the top half of a draw picks.
    #[inline(always)]
    pub(super) fn spawn<S: Simd>(
        &self,
        simd: S,
        rows: &mut Rows<S>,
        high: u32x16<S>,
        exponent: u32x16<S>,
    ) {
        let empties = self.empties(simd, rows);
        // Each cell's rank is the number of empty cells up to and including it.
        let (mut ranks, mut count) = (empties, u32x16::splat(simd, 0));
        for rank in &mut ranks {
            *rank = ((*rank & EACH_BYTE) + count) * EACH_BYTE;
            count = *rank >> 24;
        }
        // `(high * count) >> 32`, in halves that fit 32 bits.
        let place = ((high >> 16) * count + (((high & 0xffff) * count) >> 16)) >> 16;
        let (picked, tile) = ((place + 1) * EACH_BYTE, exponent * EACH_BYTE);
        for index in 0..SIDE {
            rows[index] |= equal_bytes(ranks[index], picked) & empties[index] & tile;
        }
    }

    /// A byte for each direction, which is 1 if that direction is legal.
    #[inline(always)]
    pub(super) fn legal<S: Simd>(&self, simd: S, rows: &Rows<S>) -> u32x16<S> {
        let (empty, zero) = (self.empties(simd, rows), u32x16::splat(simd, 0));
        let mut filled = *rows;
        for row in &mut filled {
            *row = !equal_bytes(*row, zero);
        }
        let [mut up, mut right, mut down, mut left] = [zero; 4];
        for row in 0..SIDE {
            let pairs = equal_bytes(rows[row], rows[row] >> 8) & filled[row];
            left |= pairs | empty[row] & filled[row] >> 8;
            right |= pairs | filled[row] & empty[row] >> 8;
        }
        for row in 0..SIDE - 1 {
            let pairs = equal_bytes(rows[row], rows[row + 1]) & filled[row];
            up |= pairs | empty[row] & filled[row + 1];
            down |= pairs | filled[row] & empty[row + 1];
        }
        up.min(1) | right.min(1) << 8 | down.min(1) << 16 | left.min(1) << 24
    }
}

#[inline(always)]
pub(super) fn bytes<S: Simd>(lanes: u32x16<S>) -> u8x64<S> {
    lanes.bitcast()
}

/// All ones in each byte that the two have in common.
#[inline(always)]
fn equal_bytes<S: Simd>(one: u32x16<S>, other: u32x16<S>) -> u32x16<S> {
    bytes(one).simd_eq(bytes(other)).to_vector().bitcast()
}

/// `value` in the lanes of `mask`, and 0 in the others.
#[inline(always)]
pub(super) fn where_set<S: Simd>(
    simd: S,
    mask: mask32x16<S>,
    value: impl SimdInto<u32x16<S>, S>,
) -> u32x16<S> {
    mask.to_vector().bitcast::<u32x16<S>>() & value.simd_into(simd)
}

#[inline(always)]
fn mirror_where<S: Simd>(mask: mask32x16<S>, rows: &mut Rows<S>) {
    let [a, b, c, d] = *rows;
    *rows = [mask.select(d, a), mask.select(c, b), mask.select(b, c), mask.select(a, d)];
}

#[inline(always)]
fn transpose_where<S: Simd>(simd: S, mask: mask32x16<S>, rows: &mut Rows<S>) {
    swap_bits(rows, (0, 2), 16, where_set(simd, mask, 0x0000_ffff));
    swap_bits(rows, (1, 3), 16, where_set(simd, mask, 0x0000_ffff));
    swap_bits(rows, (0, 1), 8, where_set(simd, mask, 0x00ff_00ff));
    swap_bits(rows, (2, 3), 8, where_set(simd, mask, 0x00ff_00ff));
}

/// Swaps these `bits` of the lower row with the bits of the upper row that are `shift` higher.
#[inline(always)]
fn swap_bits<S: Simd>(
    rows: &mut Rows<S>,
    (upper, lower): (usize, usize),
    shift: u32,
    bits: u32x16<S>,
) {
    let differing = (rows[upper] >> shift ^ rows[lower]) & bits;
    rows[lower] ^= differing;
    rows[upper] ^= differing << shift;
}

#[inline(always)]
fn slide_up<S: Simd>(simd: S, rows: &mut Rows<S>) -> u32x16<S> {
    let mut lines = [bytes(rows[0]), bytes(rows[1]), bytes(rows[2]), bytes(rows[3])];
    // Gaps are closed from the far end, so that closing one does not move the others.
    for place in (0..SIDE - 1).rev() {
        pull_where(simd, lines[place].simd_eq(0), &mut lines, place);
    }
    let zero = u8x64::splat(simd, 0);
    let mut made = [zero; 2];
    for place in 0..SIDE - 1 {
        // Two empty cells also count as a pair. That moves only empty cells, and the `min` keeps
        // them from doubling.
        let merges = lines[place].simd_eq(lines[place + 1]);
        let merging = merges.select(lines[place], zero);
        lines[place] += merging.min(1);
        // A line that merges at its first place has nothing left to merge at its third.
        made[place % 2] |= merging;
        pull_where(simd, merges, &mut lines, place + 1);
    }
    for (row, line) in rows.iter_mut().zip(lines) {
        *row = line.bitcast();
    }
    let (one, mut halves) = (u32x16::splat(simd, 1), u32x16::splat(simd, 0));
    for exponents in made {
        for shift in [0, 8, 16, 24] {
            halves += one << (exponents.bitcast::<u32x16<S>>() >> shift & 31) & !1;
        }
    }
    halves + halves
}

/// In the bytes of `mask`, removes the cell at `place` and moves the later cells up.
#[inline(always)]
fn pull_where<S: Simd>(simd: S, mask: mask8x64<S>, lines: &mut [u8x64<S>; SIDE], place: usize) {
    for place in place..SIDE {
        let next = if place + 1 < SIDE { lines[place + 1] } else { u8x64::splat(simd, 0) };
        lines[place] = mask.select(next, lines[place]);
    }
}
