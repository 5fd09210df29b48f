//! What the best reply to each possible spawn is worth, in room and in order.
//!
//! A spawn alters only its own line of a slide. So each direction is worked out once, with a lane
//! for each line, and then once more, with a lane for each spawn and its line.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, mask32x8, u8x32};
use replay2048_core::{Board, Size};

pub(super) const LANES: usize = 8;
/// No game from a seed gets this far. Beyond it worths may wrap around, which is still fair.
const LARGEST_EXPONENT: u8 = 26;
/// The worth of a spawn that leaves no move.
const DEAD: i32 = i32::MIN;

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

/// Two views of a board, the higher the better. Room is 2 for each empty cell and 1 for each pair
/// of equal neighbours. Order is minus the differences between neighbours.
#[derive(Clone, Copy)]
struct Worth<S: Simd> {
    room: i32x8<S>,
    order: i32x8<S>,
}

/// Tile values from the wall moved towards, padded with zeros.
type Line<S, const SIDE: usize> = [i32x8<S>; SIDE];

/// Fills in `bests` for each batch of spawns on `board`, taken without its tile at `vacated`.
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
            let tile = i32::from(cell != vacated) << exponent.min(LARGEST_EXPONENT) & !1;
            (rows[row][column], columns[column][row]) = (tile, tile);
        }
    }
    bests.fill([[DEAD; LANES]; 2]);
    for (is_upright, is_reversed) in [(true, false), (true, true), (false, false), (false, true)] {
        let (places, length, lines) = match is_upright {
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
            let (line, place) = match is_upright {
                true => (spawns.columns, spawns.rows),
                false => (spawns.rows, spawns.columns),
            };
            let place = i32x8::load_array(simd, place);
            let place = if is_reversed { -place + (length as i32 - 1) } else { place };
            let tile = i32x8::load_array(simd, spawns.tiles);
            let worth = reply.after(simd, i32x8::load_array(simd, line), place, tile);
            *room = worth.room.max(i32x8::load_array(simd, *room)).to_array();
            *order = worth.order.max(i32x8::load_array(simd, *order)).to_array();
        }
    }
}

/// A slide in one direction, before any spawn, with a lane for each line.
struct Reply<S: Simd, const SIDE: usize> {
    length: usize,
    lines: i32,
    before: Line<S, SIDE>,
    slid: Line<S, SIDE>,
    /// The worth of the slid board, leaving out all that touches each line.
    without: Worth<S>,
    /// How many of the other lines move.
    others_moving: i32x8<S>,
}

impl<S: Simd, const SIDE: usize> Reply<S, SIDE> {
    #[inline(always)]
    fn new(simd: S, before: Line<S, SIDE>, length: usize, lines: i32) -> Self {
        let (line, none) =
            (i32x8::load_array(simd, from_fn(|lane| lane as i32)), Worth::none(simd));
        let (slid, moves) = slide(simd, before);
        let own = along(simd, &slid, length).or(line.simd_lt(lines), none);
        let next = across(simd, &slid, &picked(&slid, line + 1)).or(line.simd_lt(lines - 1), none);
        let previous = next.picked(line - 1).or(line.simd_gt(0), none);
        let [room, order] = [own.room + next.room, own.order + next.order];
        let without = Worth {
            room: -room - previous.room + room.reduce_sum(),
            order: -order - previous.order + order.reduce_sum(),
        };
        let moves = moves.select(i32x8::splat(simd, 1), i32x8::splat(simd, 0));
        Self { length, lines, before, slid, without, others_moving: -moves + moves.reduce_sum() }
    }

    #[inline(always)]
    fn after(&self, simd: S, line: i32x8<S>, place: i32x8<S>, tile: i32x8<S>) -> Worth<S> {
        let mut spawned = picked(&self.before, line);
        for (at, cell) in (0..).zip(&mut spawned) {
            *cell = place.simd_eq(at).select(tile, *cell);
        }
        let (slid, moves) = slide(simd, spawned);
        let mut worth = self.without.picked(line).plus(along(simd, &slid, self.length));
        for other in [line - 1, line + 1] {
            let is_there = other.simd_ge(0) & other.simd_lt(self.lines);
            let touching = across(simd, &slid, &picked(&self.slid, other));
            worth = worth.plus(touching.or(is_there, Worth::none(simd)));
        }
        let [others_moving] = picked(&[self.others_moving], line);
        let dead = i32x8::splat(simd, DEAD);
        worth.or(moves | others_moving.simd_gt(0), Worth { room: dead, order: dead })
    }
}

impl<S: Simd> Worth<S> {
    #[inline(always)]
    fn none(simd: S) -> Self {
        Self { room: i32x8::splat(simd, 0), order: i32x8::splat(simd, 0) }
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self { room: self.room + other.room, order: self.order + other.order }
    }

    /// This where `is_kept`, and `other` elsewhere.
    #[inline(always)]
    fn or(self, is_kept: mask32x8<S>, other: Self) -> Self {
        Self {
            room: is_kept.select(self.room, other.room),
            order: is_kept.select(self.order, other.order),
        }
    }

    #[inline(always)]
    fn picked(self, lanes: i32x8<S>) -> Self {
        let [room, order] = picked(&[self.room, self.order], lanes);
        Self { room, order }
    }

    /// Counts two neighbouring cells.
    #[inline(always)]
    fn add_pair(&mut self, one: i32x8<S>, other: i32x8<S>) {
        // No tile is 1, so this keeps empty cells from pairing.
        let is_pair = one.max(1).simd_eq(other);
        self.room -= is_pair.select(i32x8::splat(one.simd, -1), i32x8::splat(one.simd, 0));
        self.order -= (one - other).abs();
    }
}

/// In each lane, what the vectors hold in the lane that `lanes` names there, counted modulo 8.
#[inline(always)]
fn picked<S: Simd, const COUNT: usize>(
    vectors: &[i32x8<S>; COUNT],
    lanes: i32x8<S>,
) -> [i32x8<S>; COUNT] {
    let bytes: u8x32<S> = ((lanes & 7) * 0x0404_0404 + i32::from_ne_bytes([0, 1, 2, 3])).bitcast();
    let mut picked = *vectors;
    for vector in &mut picked {
        *vector = vector.swizzle_dyn(bytes);
    }
    picked
}

/// The slide rule for a line in each lane, and the lanes in which something moved.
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

/// Drops the cell at `place`, and moves those beyond it in.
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

#[inline(always)]
fn across<S: Simd, const SIDE: usize>(
    simd: S,
    one: &Line<S, SIDE>,
    other: &Line<S, SIDE>,
) -> Worth<S> {
    let mut worth = Worth::none(simd);
    for place in 0..SIDE {
        worth.add_pair(one[place], other[place]);
    }
    worth
}

#[inline(always)]
fn along<S: Simd, const SIDE: usize>(simd: S, line: &Line<S, SIDE>, length: usize) -> Worth<S> {
    let mut worth = Worth { room: i32x8::splat(simd, 2 * length as i32), ..Worth::none(simd) };
    for place in 0..SIDE {
        worth.room -= line[place].min(2);
        if place > 0 && place < length {
            worth.add_pair(line[place], line[place - 1]);
        }
    }
    worth
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use replay2048_core::{Direction, Game, Rules, Variant};

    use super::*;

    fn plain_worth(board: &Board) -> [i32; 2] {
        let (tiles, columns): (Vec<u64>, usize) = (board.tiles().collect(), board.size().columns());
        let sideways = (1..tiles.len())
            .filter(|cell| cell % columns != 0)
            .map(|cell| (tiles[cell], tiles[cell - 1]));
        let pairs =
            sideways.chain((columns..tiles.len()).map(|cell| (tiles[cell], tiles[cell - columns])));
        let worths = pairs.map(|(one, other)| {
            [i32::from(one == other && one > 0), -(one.abs_diff(other) as i32)]
        });
        let empty = [2 * board.empty_cells().count() as i32, 0];
        worths.fold(empty, |sum, it| [sum[0] + it[0], sum[1] + it[1]])
    }

    #[test]
    fn every_size_agrees_with_sliding_the_whole_board() {
        let sizes = (2..=8).flat_map(|rows| (2..=8).filter_map(move |it| Size::new(rows, it)));
        for (size, seed) in sizes.flat_map(|size| (0..3).map(move |seed| (size, seed))) {
            let mut game = Game::new(Variant::new(size, Rules::Classic), seed);
            for direction in Direction::ALL.into_iter().cycle().take(300) {
                let Ok(turn) = game.play(direction) else { continue };
                let (board, cell, lane) = (game.board(), turn.spawn.cell(), game.moves() % LANES);
                let slides = Direction::ALL.into_iter().filter_map(|way| board.slide(way));
                let expected = slides
                    .map(|slide| plain_worth(&slide.board))
                    .fold([DEAD; 2], |best, it| [best[0].max(it[0]), best[1].max(it[1])]);

                let mut spawns = Spawns::default();
                spawns.set(lane, size.locate(cell), turn.spawn.tile());
                for level in [Level::new(), Level::baseline()] {
                    let mut bests = [Bests::default()];
                    dispatch!(level, simd => best_after(simd, board, cell, &[spawns], &mut bests));
                    assert_eq!(bests[0].map(|view| view[lane]), expected, "{board:?}");
                }
            }
        }
    }
}
