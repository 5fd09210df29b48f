//! Slides a board all four ways at once, and measures the results for tight coding.
//!
//! One vector holds the cells at one distance from the wall moved towards. It has a 64-bit lane
//! for each direction, and in that a byte for each row or column. So a slide only moves bytes
//! between vectors, and a cell's neighbours are the next vector's byte and its own lane's next byte.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32, u64x4};
use replay2048_core::{Board, Size};

use crate::limits;

const NARROW: usize = 4;
const WIDE: usize = Size::MAX_SIDE;

// With exponents below 32, a line's differences add up within a byte.
const _: () =
    assert!(WIDE.pow(2) as u64 * Board::MAX_SET_UP_TILE + 4 * (limits::MOVES as u64) < 1 << 32);

/// For each distance from the wall, a lane for each direction.
type Places<const SIDE: usize> = [[u64; 4]; SIDE];

/// How tidy a board is, in exponents.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) empties: usize,
    /// The differences between neighbouring tiles.
    pub(super) roughness: usize,
    /// How far the rows and columns are from only rising or only falling.
    pub(super) crookedness: usize,
    /// The largest tile that has an equal neighbour.
    pub(super) largest_pair: usize,
}

/// A board, and what each direction's slide does to it.
pub(super) struct Survey {
    pub(super) before: Shape,
    pub(super) after: [Shape; 4],
    /// A bit for each row or column that changes, so 0 for an illegal move.
    pub(super) changed_lines: [u8; 4],
    /// The sum of the tiles made. From 128 up, it is only known to be that much.
    pub(super) merged: [u8; 4],
    /// The largest exponent whose cell then holds neither the same nor one more.
    pub(super) largest_displaced: [u8; 4],
}

/// Surveys boards of one size.
pub(super) struct Surveyor {
    level: Level,
    size: Size,
    /// 0xff for each byte that is a cell.
    on_board: Places<WIDE>,
}

impl Surveyor {
    pub(super) fn new(size: Size, level: Level) -> Self {
        Self { level, size, on_board: lay_out(size, &[0xff; WIDE * WIDE][..size.cells()]) }
    }

    pub(super) fn survey(&self, board: &Board) -> Survey {
        if self.size.rows().max(self.size.columns()) <= NARROW {
            dispatch!(self.level, simd => self.survey_with::<_, NARROW>(simd, board))
        } else {
            dispatch!(self.level, simd => self.survey_with::<_, WIDE>(simd, board))
        }
    }

    #[inline(always)]
    fn survey_with<S: Simd, const SIDE: usize>(&self, simd: S, board: &Board) -> Survey {
        let none = u8x32::splat(simd, 0);
        let places = lay_out::<SIDE>(self.size, board.exponents());
        let mut before = [none; SIDE];
        for (cells, lanes) in before.iter_mut().zip(places) {
            *cells = u64x4::load_array(simd, lanes).bitcast();
        }
        let (after, merged) = slide(simd, before);
        let (mut changes, mut displaced) = (none, none);
        for (old, new) in before.into_iter().zip(after) {
            changes |= old ^ new;
            displaced = displaced.max((new - old).simd_le(1).select(none, old));
        }
        Survey {
            before: self.shapes(simd, &before)[0],
            after: self.shapes(simd, &after),
            changed_lines: nonzero_bytes(changes),
            merged: low_bytes(total(merged)),
            largest_displaced: low_bytes(largest(displaced)),
        }
    }

    #[inline(always)]
    fn shapes<S: Simd, const SIDE: usize>(&self, simd: S, places: &[u8x32<S>; SIDE]) -> [Shape; 4] {
        let none = u8x32::splat(simd, 0);
        let (mut along, mut tiles) = (Steps::new(none), none);
        let (mut roughness, mut crookedness) = (u64x4::splat(simd, 0), u64x4::splat(simd, 0));
        let mut pairs = none;
        for (place, &cells) in places.iter().enumerate() {
            let on_board: u8x32<S> = u64x4::load_array(simd, self.on_board[place]).bitcast();
            if place > 0 {
                along.add(places[place - 1], cells, on_board);
            }
            let mut across = Steps::new(none);
            across.add(cells, shifted(cells, 1), shifted(on_board, 1));
            roughness += total(across.roughness);
            crookedness += total(across.rises).min(total(across.falls));
            pairs = pairs.max(across.largest_pair);
            tiles += cells.min(u8x32::splat(simd, 1));
        }
        let tiles = total(tiles).to_array();
        let roughness = (roughness + wide_total(along.roughness)).to_array();
        let crookedness = (crookedness + wide_total(along.rises.min(along.falls))).to_array();
        let pairs = largest(pairs.max(along.largest_pair)).to_array();
        std::array::from_fn(|way| Shape {
            empties: self.size.cells() - tiles[way] as usize,
            roughness: roughness[way] as usize,
            crookedness: crookedness[way] as usize,
            largest_pair: pairs[way] as usize,
        })
    }
}

/// What the steps between neighbouring cells add up to, byte by byte.
struct Steps<S: Simd> {
    rises: u8x32<S>,
    falls: u8x32<S>,
    roughness: u8x32<S>,
    largest_pair: u8x32<S>,
}

impl<S: Simd> Steps<S> {
    #[inline(always)]
    fn new(none: u8x32<S>) -> Self {
        Self { rises: none, falls: none, roughness: none, largest_pair: none }
    }

    /// Where `next` is off the board, it is 0 and so is `has_next`.
    #[inline(always)]
    fn add(&mut self, one: u8x32<S>, next: u8x32<S>, has_next: u8x32<S>) {
        let none = u8x32::splat(one.simd, 0);
        let (rise, fall) = (next.saturating_sub(one), one.saturating_sub(next));
        self.rises += rise;
        self.falls += fall & has_next;
        self.roughness += one.min(next).simd_eq(0).select(none, rise | fall);
        self.largest_pair = self.largest_pair.max(one.simd_eq(next).select(one, none));
    }
}

/// Rows are numbered from the top and columns from the left, whichever way they slide.
#[inline(always)]
fn lay_out<const SIDE: usize>(size: Size, cells: &[u8]) -> Places<SIDE> {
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

/// The slid cells, and for each line the sum of the tiles made, as in [`Survey::merged`].
#[inline(always)]
fn slide<S: Simd, const SIDE: usize>(
    simd: S,
    mut places: [u8x32<S>; SIDE],
) -> ([u8x32<S>; SIDE], u8x32<S>) {
    const TILES: [u8; 8] = [0, 2, 4, 8, 16, 32, 64, 128];
    let (none, tiles) = (u8x32::splat(simd, 0), u8x32::from_fn(simd, |byte| TILES[byte % 8]));
    // From the far end, so that closing one gap does not move those still to be closed.
    for place in (0..SIDE - 1).rev() {
        let is_gap = places[place].simd_eq(0);
        pull(&mut places[place..], is_gap, none);
    }
    let mut merged = none;
    for place in 0..SIDE - 1 {
        let merges = places[place].simd_eq(places[place + 1]) & !places[place].simd_eq(0);
        let made = merges.select(places[place] + 1, none);
        places[place] = places[place].max(made);
        merged =
            merged.saturating_add(tiles.swizzle_dyn_within_blocks(made.min(u8x32::splat(simd, 7))));
        pull(&mut places[place + 1..], merges, none);
    }
    (places, merged)
}

/// Drops the first cell of the chosen lines, and moves the others up.
#[inline(always)]
fn pull<S: Simd>(places: &mut [u8x32<S>], is_chosen: fearless_simd::mask8x32<S>, none: u8x32<S>) {
    for place in 0..places.len() {
        places[place] =
            is_chosen.select(places.get(place + 1).copied().unwrap_or(none), places[place]);
    }
}

/// Each lane, without its first `count` bytes.
#[inline(always)]
fn shifted<S: Simd>(bytes: u8x32<S>, count: u32) -> u8x32<S> {
    (bytes.bitcast::<u64x4<S>>() >> (8 * count)).bitcast()
}

/// The sum of each lane's bytes, at most 255.
#[inline(always)]
fn total<S: Simd>(mut bytes: u8x32<S>) -> u64x4<S> {
    for count in [4, 2, 1] {
        bytes = bytes.saturating_add(shifted(bytes, count));
    }
    bytes.bitcast::<u64x4<S>>() & 0xff
}

/// The sum of each lane's bytes, however large.
#[inline(always)]
fn wide_total<S: Simd>(bytes: u8x32<S>) -> u64x4<S> {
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
    low_bytes(total(bytes.simd_eq(0).select(bytes, bits)))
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

    /// Boards of small tiles that merge often, or of the extremes that no quick game reaches.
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
        fn any_board_has_the_oracles_features_with_any_instructions(board in boards()) {
            let history = [Direction::Left, Direction::Right];
            let expected = oracle::options(&board, history).map(|option| option.map(|(_, values)| values));
            for level in [Level::new(), Level::baseline()] {
                let survey = Surveyor::new(board.size(), level).survey(&board);
                prop_assert_eq!(features::of(&survey, history), expected);
            }
        }
    }
}
