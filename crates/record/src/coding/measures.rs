//! Slides a board all four ways at once, and measures the results for tight coding.
//!
//! Each vector holds the cells that are at one distance from the wall that the tiles slide towards.
//! It has a 64-bit lane for each direction, and each lane has a byte for each row or column. So a
//! slide only moves bytes between vectors. A cell's neighbours are the same byte of the next
//! vector, and the next byte of its own lane.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32, u64x4};
use replay2048_core::{Board, Size};

use crate::limits;

const SMALL_SIDE: usize = 4;
const LARGE_SIDE: usize = Size::MAX_SIDE;

// Exponents stay below 32, so the sum of a line's differences fits in a byte.
const _: () = assert!(
    LARGE_SIDE.pow(2) as u64 * Board::MAX_SET_UP_TILE + 4 * (limits::MOVES as u64) < 1 << 32
);

/// A board as vectors: for each distance from the wall, a lane for each direction.
type BoardLanes<const SIDE: usize> = [[u64; 4]; SIDE];

/// The four measures of a board. They count tiles by their exponents.
#[derive(Clone, Copy)]
pub(super) struct Measures {
    pub(super) empties: usize,
    /// The sum of the differences between neighbouring tiles.
    pub(super) roughness: usize,
    /// How far the rows and columns are from only rising or only falling.
    pub(super) crookedness: usize,
    /// The largest tile that has an equal neighbour.
    pub(super) largest_pair: usize,
}

/// The measures of a board, and what each direction's slide does to it.
pub(super) struct SlideEffects {
    pub(super) before: Measures,
    pub(super) after: [Measures; 4],
    /// A bit for each row or column that changes, so 0 for an illegal move.
    pub(super) changed_lines: [u8; 4],
    /// The sum of the tiles that merges make. A value of 128 or more means only "at least 128".
    pub(super) merged: [u8; 4],
    /// The largest tile that the slide displaces: its cell then holds neither the same exponent nor
    /// one more.
    pub(super) largest_displaced: [u8; 4],
}

/// Computes [`SlideEffects`] for boards of one size.
pub(super) struct Measurer {
    level: Level,
    size: Size,
    /// A mask with 0xff in each byte that is a cell of the board.
    on_board: BoardLanes<LARGE_SIDE>,
}

impl Measurer {
    pub(super) fn new(size: Size, level: Level) -> Self {
        Self {
            level,
            size,
            on_board: to_lanes(size, &[0xff; LARGE_SIDE * LARGE_SIDE][..size.cells()]),
        }
    }

    pub(super) fn measure(&self, board: &Board) -> SlideEffects {
        if self.size.rows().max(self.size.columns()) <= SMALL_SIDE {
            dispatch!(self.level, simd => self.measure_with::<_, SMALL_SIDE>(simd, board))
        } else {
            dispatch!(self.level, simd => self.measure_with::<_, LARGE_SIDE>(simd, board))
        }
    }

    #[inline(always)]
    fn measure_with<S: Simd, const SIDE: usize>(&self, simd: S, board: &Board) -> SlideEffects {
        let zero = u8x32::splat(simd, 0);
        let places = to_lanes::<SIDE>(self.size, board.exponents());
        let mut before = [zero; SIDE];
        for (cells, lanes) in before.iter_mut().zip(places) {
            *cells = u64x4::load_array(simd, lanes).bitcast();
        }
        let (after, merged) = slide(simd, before);
        let (mut changes, mut displaced) = (zero, zero);
        for (old, new) in before.into_iter().zip(after) {
            changes |= old ^ new;
            displaced = displaced.max((new - old).simd_le(1).select(zero, old));
        }
        SlideEffects {
            before: self.measures(simd, &before)[0],
            after: self.measures(simd, &after),
            changed_lines: nonzero_bytes(changes),
            merged: low_bytes(saturating_sum(merged)),
            largest_displaced: low_bytes(largest(displaced)),
        }
    }

    #[inline(always)]
    fn measures<S: Simd, const SIDE: usize>(
        &self,
        simd: S,
        places: &[u8x32<S>; SIDE],
    ) -> [Measures; 4] {
        let zero = u8x32::splat(simd, 0);
        let (mut along, mut tiles) = (Differences::new(zero), zero);
        let (mut roughness, mut crookedness) = (u64x4::splat(simd, 0), u64x4::splat(simd, 0));
        let mut pairs = zero;
        for (place, &cells) in places.iter().enumerate() {
            let on_board: u8x32<S> = u64x4::load_array(simd, self.on_board[place]).bitcast();
            if place > 0 {
                along.add(places[place - 1], cells, on_board);
            }
            let mut across = Differences::new(zero);
            across.add(cells, shifted(cells, 1), shifted(on_board, 1));
            roughness += saturating_sum(across.roughness);
            crookedness += saturating_sum(across.rises).min(saturating_sum(across.falls));
            pairs = pairs.max(across.largest_pair);
            tiles += cells.min(u8x32::splat(simd, 1));
        }
        let tiles = saturating_sum(tiles).to_array();
        let roughness = (roughness + wide_sum(along.roughness)).to_array();
        let crookedness = (crookedness + wide_sum(along.rises.min(along.falls))).to_array();
        let pairs = largest(pairs.max(along.largest_pair)).to_array();
        std::array::from_fn(|direction| Measures {
            empties: self.size.cells() - tiles[direction] as usize,
            roughness: roughness[direction] as usize,
            crookedness: crookedness[direction] as usize,
            largest_pair: pairs[direction] as usize,
        })
    }
}

/// Running totals of the differences between neighbouring cells, one for each byte.
struct Differences<S: Simd> {
    rises: u8x32<S>,
    falls: u8x32<S>,
    roughness: u8x32<S>,
    largest_pair: u8x32<S>,
}

impl<S: Simd> Differences<S> {
    #[inline(always)]
    fn new(zero: u8x32<S>) -> Self {
        Self { rises: zero, falls: zero, roughness: zero, largest_pair: zero }
    }

    /// Adds a pair of neighbours. Where `next` is off the board, both it and the mask `has_next`
    /// are 0.
    #[inline(always)]
    fn add(&mut self, one: u8x32<S>, next: u8x32<S>, has_next: u8x32<S>) {
        let zero = u8x32::splat(one.simd, 0);
        let (rise, fall) = (next.saturating_sub(one), one.saturating_sub(next));
        self.rises += rise;
        self.falls += fall & has_next;
        self.roughness += one.min(next).simd_eq(0).select(zero, rise | fall);
        self.largest_pair = self.largest_pair.max(one.simd_eq(next).select(one, zero));
    }
}

/// Arranges a board's cells as vectors. Rows are numbered from the top and columns from the left,
/// whichever way they slide.
#[inline(always)]
fn to_lanes<const SIDE: usize>(size: Size, cells: &[u8]) -> BoardLanes<SIDE> {
    let (mut rows, mut columns) = ([0; SIDE], [0; SIDE]);
    for (row, cells) in cells.chunks_exact(size.columns()).enumerate().take(SIDE) {
        for (column, &cell) in cells.iter().enumerate().take(SIDE) {
            rows[row] |= u64::from(cell) << (8 * column);
            columns[column] |= u64::from(cell) << (8 * row);
        }
    }
    std::array::from_fn(|place| {
        let from_end = |lines: &[u64; SIDE], count: usize| {
            count.checked_sub(place + 1).map_or(0, |line| lines[line])
        };
        [
            rows[place],
            from_end(&columns, size.columns()),
            from_end(&rows, size.rows()),
            columns[place],
        ]
    })
}

/// Returns the cells after the slide, and each line's sum of merged tiles, as in
/// [`SlideEffects::merged`].
#[inline(always)]
fn slide<S: Simd, const SIDE: usize>(
    simd: S,
    mut places: [u8x32<S>; SIDE],
) -> ([u8x32<S>; SIDE], u8x32<S>) {
    const TILES: [u8; 8] = [0, 2, 4, 8, 16, 32, 64, 128];
    let (zero, tiles) = (u8x32::splat(simd, 0), u8x32::from_fn(simd, |byte| TILES[byte % 8]));
    // Start at the far end, so that closing a gap does not move the gaps that are still to be
    // closed.
    for place in (0..SIDE - 1).rev() {
        let is_gap = places[place].simd_eq(0);
        drop_first_cell(&mut places[place..], is_gap, zero);
    }
    let mut merged = zero;
    for place in 0..SIDE - 1 {
        let merges = places[place].simd_eq(places[place + 1]) & !places[place].simd_eq(0);
        let made = merges.select(places[place] + 1, zero);
        places[place] = places[place].max(made);
        merged =
            merged.saturating_add(tiles.swizzle_dyn_within_blocks(made.min(u8x32::splat(simd, 7))));
        drop_first_cell(&mut places[place + 1..], merges, zero);
    }
    (places, merged)
}

/// Drops the first cell of the chosen lines, and moves the others up.
#[inline(always)]
fn drop_first_cell<S: Simd>(
    places: &mut [u8x32<S>],
    is_chosen: fearless_simd::mask8x32<S>,
    zero: u8x32<S>,
) {
    for place in 0..places.len() {
        places[place] =
            is_chosen.select(places.get(place + 1).copied().unwrap_or(zero), places[place]);
    }
}

/// Shifts each lane down by `count` bytes.
#[inline(always)]
fn shifted<S: Simd>(bytes: u8x32<S>, count: u32) -> u8x32<S> {
    (bytes.bitcast::<u64x4<S>>() >> (8 * count)).bitcast()
}

/// The sum of each lane's bytes, saturating at 255.
#[inline(always)]
fn saturating_sum<S: Simd>(mut bytes: u8x32<S>) -> u64x4<S> {
    for count in [4, 2, 1] {
        bytes = bytes.saturating_add(shifted(bytes, count));
    }
    bytes.bitcast::<u64x4<S>>() & 0xff
}

/// The sum of each lane's bytes, without saturating.
#[inline(always)]
fn wide_sum<S: Simd>(bytes: u8x32<S>) -> u64x4<S> {
    const EVEN_BYTES: u64 = 0x00ff_00ff_00ff_00ff;
    let lanes: u64x4<S> = bytes.bitcast();
    let mut sums = (lanes & EVEN_BYTES) + ((lanes >> 8) & EVEN_BYTES);
    sums += sums >> 32;
    (sums + (sums >> 16)) & 0xffff
}

/// The largest of each lane's bytes.
#[inline(always)]
fn largest<S: Simd>(mut bytes: u8x32<S>) -> u64x4<S> {
    for count in [4, 2, 1] {
        bytes = bytes.max(shifted(bytes, count));
    }
    bytes.bitcast::<u64x4<S>>() & 0xff
}

/// For each lane, a bit for each byte that is not 0. Unlike `to_bitmask`, the order is the same on
/// big-endian machines.
#[inline(always)]
fn nonzero_bytes<S: Simd>(bytes: u8x32<S>) -> [u8; 4] {
    let bits = u64x4::splat(bytes.simd, 0x8040_2010_0804_0201).bitcast();
    low_bytes(saturating_sum(bytes.simd_eq(0).select(bytes, bits)))
}

#[inline(always)]
fn low_bytes<S: Simd>(lanes: u64x4<S>) -> [u8; 4] {
    lanes.to_array().map(|lane| lane as u8)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use replay2048_core::Direction;

    use super::super::{features, oracle};
    use super::*;

    /// Boards with small tiles that merge often, or with tiles too large for a short game to reach.
    fn boards() -> impl Strategy<Value = Board> {
        let exponents =
            |choices: Vec<u32>| prop::collection::vec(prop::sample::select(choices), 64);
        let cells = prop_oneof![
            exponents(vec![0, 1, 2]),
            exponents((0..9).collect()),
            exponents(vec![0, 1, 30, 31])
        ];
        (2..=8usize, 2..=8usize, cells).prop_map(|(rows, columns, cells)| {
            let tiles: Vec<u64> = cells.iter().map(|exponent| 1 << exponent & !1).collect();
            Board::from_tiles(Size::new(rows, columns).unwrap(), &tiles[..rows * columns]).unwrap()
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2048), cases: 3000, failure_persistence: None, ..Default::default() })]

        #[test]
        fn features_match_the_oracle_at_every_simd_level(board in boards()) {
            let history = [Direction::Left, Direction::Right];
            let expected = oracle::options(&board, history).map(|option| option.map(|(_, values)| values));
            for level in [Level::new(), Level::baseline()] {
                let effects = Measurer::new(board.size(), level).measure(&board);
                prop_assert_eq!(features::of(&effects, history), expected);
            }
        }
    }
}
