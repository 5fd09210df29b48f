//! The kernel for many seeded 4x4 games at once. Each cell has a vector, in which each game has one
//! byte: its *lane*. The vectors are the processor's widest, so there are 32 lanes with AVX2, and 64
//! with AVX-512.

use fearless_simd::prelude::*;

use crate::Game;
use crate::spawner::{FOUR_BELOW, Spawner};
use crate::variant::MAX_CELLS;

pub(super) const MAX_LANES: usize = 64;
/// The moves played in one go. Lanes are refilled only between blocks.
pub(super) const BLOCK: usize = 32;
/// A block's directions, packed four to a byte.
pub(super) type Directions = [u8; BLOCK / 4];
const SIDE: usize = 4;
const CELLS: usize = SIDE * SIDE;

/// A tile is stored as this minus its exponent, and an empty cell as any negative number. So a blend
/// can test for an empty cell by its sign alone, and two empty cells that "merge" saturate and stay
/// empty.
const TILE_BASE: i8 = 64;
const EMPTY: i8 = -1;

type Cells<S> = [<S as Simd>::i8s; CELLS];

/// The state of all the games between blocks.
pub(super) struct Lanes<S: Simd> {
    cells: Cells<S>,
    /// The four words of each generator, in the order of [`generator_slot`].
    generators: [[S::u64s; 4]; 8],
    fours: [u32; MAX_LANES],
    /// Room for a block's draws.
    draws: [Draws<S>; BLOCK],
}

/// The vector and element that hold a lane's generator. The order is chosen so that narrowing the
/// draws puts each in its own lane, with no shuffle.
fn generator_slot(lane: usize) -> (usize, usize) {
    (lane % 4 * 2 + lane / 4 % 2, lane / 8)
}

impl<S: Simd> Lanes<S> {
    pub(super) const COUNT: usize = S::i8s::LEN;

    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        let zero = S::u32s::splat(simd, 0);
        Self {
            cells: [S::i8s::splat(simd, EMPTY); CELLS],
            generators: [[S::u64s::splat(simd, 0); 4]; 8],
            fours: [0; _],
            draws: [Draws { high: [zero; 4], is_four: zero }; BLOCK],
        }
    }

    pub(super) fn load(&mut self, lane: usize, game: &Game) {
        for (cell, &exponent) in self.cells.iter_mut().zip(game.board.exponents()) {
            cell[lane] = if exponent == 0 { EMPTY } else { TILE_BASE - exponent as i8 };
        }
        let (vector, element) = generator_slot(lane);
        for (word, state) in self.generators[vector].iter_mut().zip(game.spawner.state()) {
            word[element] = state;
        }
        self.fours[lane] = 0;
    }

    /// Copies a lane back into the game that was loaded from it, which has now made `moves` moves
    /// in all.
    pub(super) fn unload(&self, lane: usize, game: &mut Game, moves: usize) {
        let mut cells = [0; MAX_CELLS];
        for (exponent, cell) in cells.iter_mut().zip(&self.cells) {
            *exponent = if cell[lane] < 0 { 0 } else { (TILE_BASE - cell[lane]) as u8 };
        }
        let (vector, element) = generator_slot(lane);
        game.spawner = Spawner::from_state(self.generators[vector].map(|word| word[element]));
        super::update_game(game, cells, moves, self.fours[lane].into());
    }

    /// Plays a block in every lane. The result has a bit set for each lane that met a blocked move.
    /// The state of such a lane is no longer valid.
    #[inline(always)]
    pub(super) fn play_block(&mut self, simd: S, directions: &[Directions; MAX_LANES]) -> u64 {
        for (byte, pair) in self.generators.as_chunks_mut().0.iter_mut().enumerate() {
            draw_block(simd, pair, byte, &mut self.draws);
        }
        let mut cells = self.cells;
        let directions = by_step(simd, directions);
        let (mut all_moved, mut fours) = (S::i8s::splat(simd, -1), S::i8s::splat(simd, 0));
        let mut was_turned = S::mask8s::splat(simd, false);
        for (step, draws) in self.draws.iter().enumerate() {
            let codes = directions[step / 4];
            let (low, high) = (codes & 1 << (step % 4 * 2), codes & 2 << (step % 4 * 2));
            // Up is 0, right 1, down 2 and left 3. So the low bit is clear for the vertical moves,
            // and the two bits differ for right and down.
            let is_vertical = low.simd_eq(0);
            let is_turned = is_vertical ^ high.simd_eq(0);
            // Each move is made as one to the left. A half turn is not undone until it has to be.
            reorient::<S>(&mut cells, is_turned ^ was_turned, is_vertical);
            all_moved &= slide_left(simd, &mut cells);
            transpose_where::<S>(is_vertical, &mut cells);
            spawn(simd, &mut cells, draws, is_turned);
            fours += draws.is_four.bitcast::<S::i8s>();
            was_turned = is_turned;
        }
        reorient::<S>(&mut cells, was_turned, S::mask8s::splat(simd, false));
        self.cells = cells;
        for (total, &fours) in self.fours.iter_mut().zip(fours.as_slice()) {
            *total += fours as u32;
        }
        all_moved.simd_ge(0).to_bitmask()
    }
}

/// Transposes the directions, so that each vector holds one byte of every lane.
#[inline(always)]
fn by_step<S: Simd>(simd: S, by_lane: &[Directions; MAX_LANES]) -> [S::u8s; BLOCK / 4] {
    let mut vectors = [S::u8s::splat(simd, 0); BLOCK / 4];
    for (vector, bytes) in vectors.iter_mut().zip(by_lane.as_flattened().chunks_exact(S::u8s::LEN))
    {
        *vector = S::u8s::from_slice(simd, bytes);
    }
    for _ in 0..vectors.len().ilog2() {
        for (index, &[one, other]) in vectors.clone().as_chunks().0.iter().enumerate() {
            (vectors[index], vectors[index + BLOCK / 8]) = one.deinterleave(other);
        }
    }
    vectors
}

/// One draw for each lane.
#[derive(Clone, Copy)]
struct Draws<S: Simd> {
    /// The top 32 bits. `high[byte][word]` belongs to lane `4 * word + byte`.
    high: [S::u32s; 4],
    /// A byte for each lane, 1 for a 4.
    is_four: S::u32s,
}

/// Makes a block of draws for the lanes whose number modulo 4 is `byte`.
#[inline(always)]
fn draw_block<S: Simd>(
    simd: S,
    stored: &mut [[S::u64s; 4]; 2],
    byte: usize,
    draws: &mut [Draws<S>; BLOCK],
) {
    const LOW: u64 = u32::MAX as u64;
    let mut states = *stored;
    let (flag, none) = (S::u32s::splat(simd, 1 << (8 * byte)), S::u32s::splat(simd, 0));
    for draws in draws {
        let (even, odd) = (xoshiro::<S>(&mut states[0]), xoshiro::<S>(&mut states[1]));
        draws.high[byte] = (even >> 32 | odd & !LOW).bitcast();
        let low: S::u32s = (even & LOW | odd << 32).bitcast();
        let earlier = if byte == 0 { none } else { draws.is_four };
        draws.is_four = earlier | low.simd_lt(FOUR_BELOW).select(flag, none);
    }
    *stored = states;
}

/// xoshiro256++, in each element.
#[inline(always)]
fn xoshiro<S: Simd>([a, b, c, d]: &mut [S::u64s; 4]) -> S::u64s {
    let sum = *a + *d;
    let (draw, shifted) = ((sum << 23 | sum >> 41) + *a, *b << 17);
    *c ^= *a;
    *d ^= *b;
    *b ^= *c;
    *a ^= *d;
    *c ^= shifted;
    *d = *d << 45 | *d >> 19;
    draw
}

#[inline(always)]
fn swap_where<S: Simd>(mask: S::mask8s, cells: &mut [S::i8s], one: usize, other: usize) {
    // Blends are what limits this kernel, so the second one is replaced by cheaper operations.
    let first = mask.select(cells[other], cells[one]);
    (cells[one], cells[other]) = (first, first ^ cells[one] ^ cells[other]);
}

#[inline(always)]
fn transpose_where<S: Simd>(mask: S::mask8s, cells: &mut Cells<S>) {
    for (one, other) in [(1, 4), (2, 8), (3, 12), (6, 9), (7, 13), (11, 14)] {
        swap_where::<S>(mask, cells, one, other);
    }
}

/// Gives some boards a half turn, and transposes some. A half turn is a flip over each diagonal.
#[inline(always)]
fn reorient<S: Simd>(cells: &mut Cells<S>, to_turn: S::mask8s, to_transpose: S::mask8s) {
    transpose_where::<S>(to_turn ^ to_transpose, cells);
    for (one, other) in [(1, 11), (4, 14), (2, 7), (8, 13), (0, 15), (5, 10)] {
        swap_where::<S>(to_turn, cells, one, other);
    }
}

/// The result is negative in the lanes where something moved.
#[inline(always)]
fn slide_left<S: Simd>(simd: S, cells: &mut Cells<S>) -> S::i8s {
    let mut moved = S::i8s::splat(simd, 0);
    for row in cells.as_chunks_mut::<SIDE>().0 {
        let before = *row;
        for place in (0..SIDE - 1).rev() {
            pull_where(simd, before[place].simd_lt(0), row, place);
        }
        for place in 0..SIDE - 1 {
            let merges = row[place].simd_eq(row[place + 1]);
            row[place] = row[place]
                .saturating_add(merges.select(S::i8s::splat(simd, -1), S::i8s::splat(simd, 0)));
            pull_where(simd, merges, row, place + 1);
        }
        // If a row changes at all, the cell of its outermost tile becomes empty.
        moved |= row[1] & !before[1] | row[2] & !before[2] | row[3] & !before[3];
    }
    moved
}

/// In the lanes of `mask`, removes the cell at `place` and shifts the later cells down.
#[inline(always)]
fn pull_where<S: Simd>(simd: S, mask: S::mask8s, row: &mut [S::i8s; SIDE], place: usize) {
    for place in place..SIDE - 1 {
        row[place] = mask.select(row[place + 1], row[place]);
    }
    row[SIDE - 1] |= mask.select(S::i8s::splat(simd, EMPTY), S::i8s::splat(simd, 0));
}

#[inline(always)]
fn spawn<S: Simd>(simd: S, cells: &mut Cells<S>, draws: &Draws<S>, is_turned: S::mask8s) {
    let (one, zero) = (S::i8s::splat(simd, 1), S::i8s::splat(simd, 0));
    // Each row is counted on its own, so that the processor can work on the four at once.
    let (mut empties, mut empties_above) = (zero, [zero; SIDE]);
    for (row, above) in cells.as_chunks::<SIDE>().0.iter().zip(&mut empties_above) {
        let mut in_row = zero;
        for cell in row {
            in_row += cell.simd_lt(0).select(one, zero);
        }
        *above = empties;
        empties += in_row;
    }
    // `(high * empties) >> 32`, in halves that fit 32 bits.
    let mut places = S::u32s::splat(simd, 0);
    for (shift, &high) in [0, 8, 16, 24].into_iter().zip(&draws.high) {
        let count = empties.bitcast::<S::u32s>() >> shift & 0xff;
        places |= ((high >> 16) * count + (((high & 0xffff) * count) >> 16)) >> 16 << shift;
    }
    let places: S::i8s = places.bitcast();
    // A half turn reverses the order of the cells.
    let places = is_turned.select(empties - 1 - places, places);
    let tile = S::i8s::splat(simd, TILE_BASE - 1) - draws.is_four.bitcast::<S::i8s>();
    for (row, above) in cells.as_chunks_mut::<SIDE>().0.iter_mut().zip(empties_above) {
        let mut to_pass = places - above;
        for cell in row {
            // The count changes its sign at the chosen cell.
            let left = to_pass - cell.simd_lt(0).select(one, zero);
            *cell = (left ^ to_pass).simd_lt(0).select(tile, *cell);
            to_pass = left;
        }
    }
}
