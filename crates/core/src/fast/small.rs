//! The kernel for one seeded game on a board of at most 4x4, held in a single 16-byte vector.
//!
//! Each move waits for the one before, so what counts is the length of the chain of dependent
//! instructions. The board is therefore never turned, and never leaves its register: the direction
//! only picks which shuffles apply.

use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use crate::slide::Lines;
use crate::spawner::{empty_cell_index, exponent_of};
use crate::{Board, Direction, Game, Moves, Size, Spawn};

const SIDE: usize = 4;
/// A shuffle index that selects 0, which is an empty cell.
const NOWHERE: u8 = 0x80;

type Bytes = [u8; 16];

pub(super) fn fits(size: Size) -> bool {
    size.rows().max(size.columns()) <= SIDE
}

/// The lookup tables for one direction, each with a byte for every cell. A *line* is a row or
/// column, and a *place* is a position in it, counted from the wall that the tiles move towards.
struct Shuffles {
    /// The cell one place further out.
    next: Bytes,
    /// The cell at each place of the same line.
    at: [Bytes; SIDE],
    /// The value to compare `at` with, to find whether a gap at that place moves this cell. It is 0
    /// if such a gap would, and otherwise a value that no cell has.
    gap: [Bytes; SIDE - 1],
    /// The cell that each cell takes its tile from, in each of five cases: no merge, a merge at
    /// place 0, at 1, at 2, and at both 0 and 2.
    source: [Bytes; 5],
    /// For the same five cases, 1 in each cell whose tile doubles.
    doubles: [Bytes; 5],
}

impl Shuffles {
    fn new(size: Size, direction: Direction) -> Self {
        const SOURCES: [[usize; SIDE]; 5] =
            [[0, 1, 2, 3], [0, 2, 3, 4], [0, 1, 3, 4], [0, 1, 2, 4], [0, 2, 4, 4]];
        const DOUBLES: [[u8; SIDE]; 5] =
            [[0; 4], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [1, 1, 0, 0]];
        let lines = Lines::new(size, direction);
        let cell = |line: usize, place: usize| {
            if place < lines.length { lines.cell(line, place) as u8 } else { NOWHERE }
        };
        let table = |entry: &dyn Fn(usize, usize) -> u8| {
            let mut bytes = [NOWHERE; 16];
            for (line, place) in
                (0..lines.count).flat_map(|line| (0..lines.length).map(move |place| (line, place)))
            {
                bytes[lines.cell(line, place)] = entry(line, place);
            }
            bytes
        };
        Self {
            next: table(&|line, place| cell(line, place + 1)),
            at: std::array::from_fn(|at| table(&|line, _| cell(line, at))),
            gap: std::array::from_fn(|gap| {
                table(&|_, place| if place >= gap { 0 } else { NOWHERE })
            }),
            source: SOURCES.map(|sources| table(&|line, place| cell(line, sources[place]))),
            doubles: DOUBLES.map(|doubles| table(&|_, place| doubles[place])),
        }
    }

    fn of(size: Size) -> &'static [Self; 4] {
        static ALL: [[OnceLock<[Shuffles; 4]>; SIDE]; SIDE] =
            [const { [const { OnceLock::new() }; SIDE] }; SIDE];
        ALL[size.rows() - 1][size.columns() - 1]
            .get_or_init(|| Direction::ALL.map(|direction| Self::new(size, direction)))
    }
}

/// A lookup table of which empty cell a draw picks, counted from 1, for each possible number of
/// empty cells.
///
/// Read as a fraction of its range, a draw changes its picks only at fractions with denominators up
/// to 15. Those are more than 1/256 apart, so draws with the same top byte have at most two sets of
/// picks between them.
struct Picks {
    changes_at: [u64; 256],
    sets: [[Bytes; 2]; 256],
}

impl Picks {
    fn get() -> &'static Self {
        static PICKS: OnceLock<Picks> = OnceLock::new();
        PICKS.get_or_init(|| {
            let picks = |draw: u64| -> Bytes {
                std::array::from_fn(|empties| empty_cell_index(draw, empties as u32) as u8 + 1)
            };
            let ends = |top: usize| [(top as u64) << 56, (top as u64) << 56 | u64::MAX >> 8];
            let sets: [[Bytes; 2]; 256] = std::array::from_fn(|top| ends(top).map(picks));
            let changes_at = sets.map(|[before, after]| {
                let changed = (1..16).find(|&empties| before[empties] != after[empties]);
                changed.map_or(0, |empties| {
                    (u64::from(before[empties]) << 32).div_ceil(empties as u64) << 32
                })
            });
            Self { changes_at, sets }
        })
    }

    #[inline(always)]
    fn of(&self, draw: u64) -> Bytes {
        let top = (draw >> 56) as usize;
        self.sets[top][usize::from(draw >= self.changes_at[top])]
    }
}

#[inline(always)]
pub(super) fn advance<S: Simd>(
    simd: S,
    log: &Moves,
    game: &mut Game,
    until: usize,
    visit: &mut impl FnMut(&Board, Spawn),
) {
    let size = game.board.size();
    let (shuffles, picks) = (Shuffles::of(size), Picks::get());
    let vacant = u8x16::from_fn(simd, |cell| if cell < size.cells() { 0 } else { NOWHERE });
    let mut cells = u8x16::from_slice(simd, &game.board.cells[..16]);
    let (mut spawner, mut moves, mut fours) = (game.spawner.clone(), game.moves, 0);
    let mut board = game.board;
    while moves < until {
        let slid = slide(simd, cells, &shuffles[log.at(moves) as usize]);
        if slid.simd_eq(cells).all_true() {
            break;
        }
        let draw = spawner.draw();
        let is_empty = slid.simd_eq(vacant);
        let mut ranks = is_empty.select(u8x16::splat(simd, 1), u8x16::splat(simd, 0));
        ranks += ranks.shift_elements_right::<1>(0);
        ranks += ranks.shift_elements_right::<2>(0);
        ranks += ranks.shift_elements_right::<4>(0);
        ranks += ranks.shift_elements_right::<8>(0);
        let pick = u8x16::load_array(simd, picks.of(draw))
            .swizzle_dyn(ranks)
            .swizzle_dyn(u8x16::splat(simd, 15));
        let filled = is_empty.select(u8x16::splat(simd, exponent_of(draw)), slid);
        let is_picked = ranks.simd_eq(pick);
        cells = is_picked.select(filled, slid);
        cells.store_slice(&mut board.cells[..16]);
        // The tiles after the picked cell share its rank.
        visit(&board, Spawn::at(is_picked.to_bitmask().trailing_zeros() as u8, exponent_of(draw)));
        (moves, fours) = (moves + 1, fours + u64::from(exponent_of(draw) - 1));
    }
    game.spawner = spawner;
    super::update_game(game, board.cells, moves, fours);
}

#[inline(always)]
fn shuffled<S: Simd>(simd: S, cells: u8x16<S>, order: Bytes) -> u8x16<S> {
    cells.swizzle_dyn_precise(u8x16::load_array(simd, order))
}

#[inline(always)]
fn slide<S: Simd>(simd: S, cells: u8x16<S>, shuffles: &Shuffles) -> u8x16<S> {
    // Gaps are closed from the far end, so that closing one does not move the others.
    let mut packed = cells;
    for place in (0..SIDE - 1).rev() {
        let is_pulled = shuffled(simd, cells, shuffles.at[place])
            .simd_eq(u8x16::load_array(simd, shuffles.gap[place]));
        packed = is_pulled.select(shuffled(simd, packed, shuffles.next), packed);
    }
    let [first, second, third, fourth] = shuffles.at;
    let (second, third) = (shuffled(simd, packed, second), shuffled(simd, packed, third));
    let pairs = [
        shuffled(simd, packed, first).simd_eq(second),
        second.simd_eq(third),
        third.simd_eq(shuffled(simd, packed, fourth)),
    ];
    let merged = packed.swizzle_dyn_precise(select_merge_case(simd, pairs, &shuffles.source));
    // Two empty cells also count as a pair. That is harmless, because it moves only empty cells,
    // and the `min` keeps them from doubling.
    merged + merged.min(select_merge_case(simd, pairs, &shuffles.doubles))
}

/// Selects one of the five merge cases for each line, by which of its three neighbouring pairs are
/// equal.
#[inline(always)]
fn select_merge_case<S: Simd>(
    simd: S,
    [inner, middle, outer]: [fearless_simd::mask8x16<S>; 3],
    cases: &[Bytes; 5],
) -> u8x16<S> {
    let with_inner =
        outer.select(u8x16::load_array(simd, cases[4]), u8x16::load_array(simd, cases[1]));
    let with_neither =
        outer.select(u8x16::load_array(simd, cases[3]), u8x16::load_array(simd, cases[0]));
    inner.select(with_inner, middle.select(u8x16::load_array(simd, cases[2]), with_neither))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_picks_are_exact_on_both_sides_of_every_change() {
        for (empties, place) in
            (1..16u64).flat_map(|empties| (0..=empties).map(move |place| (empties, place)))
        {
            let change = (place << 32).div_ceil(empties) << 32;
            for draw in [change.wrapping_sub(1), change] {
                let expected: Bytes =
                    std::array::from_fn(|empties| empty_cell_index(draw, empties as u32) as u8 + 1);
                assert_eq!(Picks::get().of(draw), expected);
            }
        }
    }
}
