//! Values the best reply to each possible spawn, for room and for order.
//!
//! In a slide, a spawn changes only its own row or column. So each direction is first slid with no
//! spawn, with a SIMD lane for each line. Then only the changed line is slid again, with a lane for
//! each spawn.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, mask32x8, u8x32};
use replay2048_core::{Board, Size};

pub(super) const LANES: usize = 8;
/// Larger exponents are capped at this. No game from a seed gets so far. Beyond it the values may
/// overflow and wrap around, but the luck of fair tiles still averages 0.
const MAX_EXPONENT: u8 = 26;
/// The value of a spawn that leaves no move.
const GAME_OVER: i32 = i32::MIN;

/// Spawns to try, one in each lane.
#[derive(Clone, Copy, Default)]
pub(super) struct Spawns {
    rows: [i32; LANES],
    columns: [i32; LANES],
    tiles: [i32; LANES],
}

impl Spawns {
    #[inline(always)]
    pub(super) fn set(&mut self, lane: usize, (row, column): (usize, usize), tile: u64) {
        (self.rows[lane], self.columns[lane]) = (row as i32, column as i32);
        self.tiles[lane] = tile as i32;
    }
}

/// For each lane, the best room and then the best order over the legal replies.
pub(super) type Bests = [[i32; LANES]; 2];

/// Two valuations of a board, in which higher is better. Room is 2 for each empty cell, plus 1 for
/// each pair of equal neighbours. Order is minus the sum of the differences between neighbours.
#[derive(Clone, Copy)]
struct Value<S: Simd> {
    room: i32x8<S>,
    order: i32x8<S>,
}

/// A row or column in each lane: its tile values, starting at the wall that the tiles move towards
/// and padded with zeros.
type Line<S, const SIDE: usize> = [i32x8<S>; SIDE];

/// Fills in `bests` for each batch of spawns. They are tried on `board` with the tile at `vacated`
/// removed.
#[inline(always)]
pub(super) fn best_after<S: Simd>(
    simd: S,
    board: &Board,
    vacated: usize,
    batches: &[Spawns],
    bests: &mut [Bests],
) {
    if board.size().rows().max(board.size().columns()) <= 4 {
        best_within::<S, 4>(simd, board, vacated, batches, bests);
    } else {
        best_within::<S, { Size::MAX_SIDE }>(simd, board, vacated, batches, bests);
    }
}

#[inline(always)]
fn best_within<S: Simd, const SIDE: usize>(
    simd: S,
    board: &Board,
    vacated: usize,
    batches: &[Spawns],
    bests: &mut [Bests],
) {
    let size = board.size();
    let (mut rows, mut columns) = ([[0; LANES]; SIDE], [[0; LANES]; SIDE]);
    let mut exponents = board.exponents().iter().enumerate();
    for row in 0..size.rows().min(SIDE) {
        for (column, (cell, &exponent)) in (0..size.columns().min(SIDE)).zip(&mut exponents) {
            let tile = i32::from(cell != vacated) << exponent.min(MAX_EXPONENT) & !1;
            (rows[row][column], columns[column][row]) = (tile, tile);
        }
    }
    bests.fill([[GAME_OVER; LANES]; 2]);
    for (is_vertical, is_reversed) in [(true, false), (true, true), (false, false), (false, true)] {
        let (places, length, lines) = match is_vertical {
            true => (&rows, size.rows(), size.columns()),
            false => (&columns, size.columns(), size.rows()),
        };
        let mut before = [i32x8::splat(simd, 0); SIDE];
        for (place, before) in before.iter_mut().enumerate() {
            let from = if is_reversed && place < length { length - 1 - place } else { place };
            *before = i32x8::load_array(simd, places[from]);
        }
        let reply = Reply::new(simd, before, length, lines as i32);
        for (spawns, [room, order]) in batches.iter().zip(&mut *bests) {
            let (line, place) = match is_vertical {
                true => (spawns.columns, spawns.rows),
                false => (spawns.rows, spawns.columns),
            };
            let place = i32x8::load_array(simd, place);
            let place = if is_reversed { -place + (length as i32 - 1) } else { place };
            let tile = i32x8::load_array(simd, spawns.tiles);
            let value = reply.after(simd, i32x8::load_array(simd, line), place, tile);
            *room = value.room.max(i32x8::load_array(simd, *room)).to_array();
            *order = value.order.max(i32x8::load_array(simd, *order)).to_array();
        }
    }
}

/// A slide in one direction, before any spawn, with a lane for each line.
struct Reply<S: Simd, const SIDE: usize> {
    length: usize,
    lines: i32,
    before: Line<S, SIDE>,
    slid: Line<S, SIDE>,
    /// For each line, the value of the slid board without that line and the pairs that involve it.
    without: Value<S>,
    /// How many of the other lines move.
    others_moving: i32x8<S>,
}

impl<S: Simd, const SIDE: usize> Reply<S, SIDE> {
    #[inline(always)]
    fn new(simd: S, before: Line<S, SIDE>, length: usize, lines: i32) -> Self {
        let (line, none) =
            (i32x8::load_array(simd, from_fn(|lane| lane as i32)), Value::none(simd));
        let (slid, moves) = slide(simd, before);
        let own = along(simd, &slid, length).or(line.simd_lt(lines), none);
        let next =
            across(simd, &slid, &permuted(&slid, line + 1)).or(line.simd_lt(lines - 1), none);
        let previous = next.permuted(line - 1).or(line.simd_gt(0), none);
        let [room, order] = [own.room + next.room, own.order + next.order];
        let without = Value {
            room: -room - previous.room + room.reduce_sum(),
            order: -order - previous.order + order.reduce_sum(),
        };
        let moves = moves.select(i32x8::splat(simd, 1), i32x8::splat(simd, 0));
        Self { length, lines, before, slid, without, others_moving: -moves + moves.reduce_sum() }
    }

    /// The value of this slide when each lane's `tile` has spawned at its `line` and `place`.
    #[inline(always)]
    fn after(&self, simd: S, line: i32x8<S>, place: i32x8<S>, tile: i32x8<S>) -> Value<S> {
        let mut spawned = permuted(&self.before, line);
        for (at, cell) in (0..).zip(&mut spawned) {
            *cell = place.simd_eq(at).select(tile, *cell);
        }
        let (slid, moves) = slide(simd, spawned);
        let mut value = self.without.permuted(line).plus(along(simd, &slid, self.length));
        for other in [line - 1, line + 1] {
            let is_there = other.simd_ge(0) & other.simd_lt(self.lines);
            let touching = across(simd, &slid, &permuted(&self.slid, other));
            value = value.plus(touching.or(is_there, Value::none(simd)));
        }
        let [others_moving] = permuted(&[self.others_moving], line);
        let game_over = i32x8::splat(simd, GAME_OVER);
        value.or(moves | others_moving.simd_gt(0), Value { room: game_over, order: game_over })
    }
}

impl<S: Simd> Value<S> {
    #[inline(always)]
    fn none(simd: S) -> Self {
        Self { room: i32x8::splat(simd, 0), order: i32x8::splat(simd, 0) }
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self { room: self.room + other.room, order: self.order + other.order }
    }

    /// Takes `self` in the lanes of `is_kept`, and `other` in the rest.
    #[inline(always)]
    fn or(self, is_kept: mask32x8<S>, other: Self) -> Self {
        Self {
            room: is_kept.select(self.room, other.room),
            order: is_kept.select(self.order, other.order),
        }
    }

    #[inline(always)]
    fn permuted(self, lanes: i32x8<S>) -> Self {
        let [room, order] = permuted(&[self.room, self.order], lanes);
        Self { room, order }
    }

    /// Adds the terms for one pair of neighbouring cells.
    #[inline(always)]
    fn add_pair(&mut self, one: i32x8<S>, other: i32x8<S>) {
        // No tile is 1, so this keeps empty cells from pairing.
        let is_pair = one.max(1).simd_eq(other);
        self.room -= is_pair.select(i32x8::splat(one.simd, -1), i32x8::splat(one.simd, 0));
        self.order -= (one - other).abs();
    }
}

/// Permutes the lanes of each vector: lane `i` of the result is lane `lanes[i] % 8` of the input.
#[inline(always)]
fn permuted<S: Simd, const COUNT: usize>(
    vectors: &[i32x8<S>; COUNT],
    lanes: i32x8<S>,
) -> [i32x8<S>; COUNT] {
    let bytes: u8x32<S> = ((lanes & 7) * 0x0404_0404 + i32::from_ne_bytes([0, 1, 2, 3])).bitcast();
    let mut permuted = *vectors;
    for vector in &mut permuted {
        *vector = vector.swizzle_dyn(bytes);
    }
    permuted
}

/// Slides the line in each lane. The mask has the lanes in which something moved.
#[inline(always)]
fn slide<S: Simd, const SIDE: usize>(
    simd: S,
    before: Line<S, SIDE>,
) -> (Line<S, SIDE>, mask32x8<S>) {
    let (mut line, zero) = (before, i32x8::splat(simd, 0));
    for place in (0..SIDE - 1).rev() {
        pull_where(simd, before[place].simd_eq(0), &mut line, place);
    }
    for place in 0..SIDE - 1 {
        let merges = line[place].simd_eq(line[place + 1]);
        line[place] += merges.select(line[place], zero);
        pull_where(simd, merges, &mut line, place + 1);
    }
    let mut changes = zero;
    for place in 0..SIDE {
        changes |= line[place] ^ before[place];
    }
    (line, !changes.simd_eq(0))
}

/// In the lanes of `is_pulled`, removes the cell at `place` and shifts the later cells down.
#[inline(always)]
fn pull_where<S: Simd, const SIDE: usize>(
    simd: S,
    is_pulled: mask32x8<S>,
    line: &mut Line<S, SIDE>,
    place: usize,
) {
    for at in 0..SIDE {
        if at >= place {
            let next = if at + 1 < SIDE { line[at + 1] } else { i32x8::splat(simd, 0) };
            line[at] = is_pulled.select(next, line[at]);
        }
    }
}

/// The terms for the pairs of cells between two neighbouring lines.
#[inline(always)]
fn across<S: Simd, const SIDE: usize>(
    simd: S,
    one: &Line<S, SIDE>,
    other: &Line<S, SIDE>,
) -> Value<S> {
    let mut value = Value::none(simd);
    for place in 0..SIDE {
        value.add_pair(one[place], other[place]);
    }
    value
}

/// The terms within one line: its empty cells and its pairs of neighbours.
#[inline(always)]
fn along<S: Simd, const SIDE: usize>(simd: S, line: &Line<S, SIDE>, length: usize) -> Value<S> {
    let mut value = Value { room: i32x8::splat(simd, 2 * length as i32), ..Value::none(simd) };
    for place in 0..SIDE {
        value.room -= line[place].min(2);
        if place > 0 && place < length {
            value.add_pair(line[place], line[place - 1]);
        }
    }
    value
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use replay2048_core::{Direction, Game, Rules, Variant};

    use super::*;

    fn plain_value(board: &Board) -> [i32; 2] {
        let (tiles, columns): (Vec<u64>, usize) = (board.tiles().collect(), board.size().columns());
        let sideways = (1..tiles.len())
            .filter(|cell| cell % columns != 0)
            .map(|cell| (tiles[cell], tiles[cell - 1]));
        let pairs =
            sideways.chain((columns..tiles.len()).map(|cell| (tiles[cell], tiles[cell - columns])));
        let values = pairs.map(|(one, other)| {
            [i32::from(one == other && one > 0), -(one.abs_diff(other) as i32)]
        });
        let empty = [2 * board.empty_cells().count() as i32, 0];
        values.fold(empty, |sum, pair| [sum[0] + pair[0], sum[1] + pair[1]])
    }

    #[test]
    fn every_size_agrees_with_sliding_the_whole_board() {
        let sizes =
            (2..=8).flat_map(|rows| (2..=8).filter_map(move |columns| Size::new(rows, columns)));
        for (size, seed) in sizes.flat_map(|size| (0..3).map(move |seed| (size, seed))) {
            let mut game = Game::new(Variant::new(size, Rules::Classic), seed);
            for direction in Direction::ALL.into_iter().cycle().take(300) {
                let Ok(turn) = game.play(direction) else { continue };
                let (board, cell, lane) = (game.board(), turn.spawn.cell(), game.moves() % LANES);
                let slides =
                    Direction::ALL.into_iter().filter_map(|direction| board.slide(direction));
                let expected = slides
                    .map(|slide| plain_value(&slide.board))
                    .fold([GAME_OVER; 2], |best, reply| {
                        [best[0].max(reply[0]), best[1].max(reply[1])]
                    });

                let mut spawns = Spawns::default();
                spawns.set(lane, size.locate(cell), turn.spawn.tile());
                for level in [Level::new(), Level::baseline()] {
                    let mut bests = [Bests::default()];
                    dispatch!(level, simd => best_after(simd, board, cell, &[spawns], &mut bests));
                    assert_eq!(bests[0].map(|lanes| lanes[lane]), expected, "{board:?}");
                }
            }
        }
    }
}
