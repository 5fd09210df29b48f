//! The kernel for one game of any size. Each row or column is a 64-bit lane, and all the lanes
//! slide at once.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};

use crate::slide::Lines;
use crate::spawner::{empty_cell_index, exponent_of};
use crate::variant::MAX_CELLS;
use crate::{Board, Direction, Game, Moves, Size, Spawn};

/// A shuffle index that selects 0, which is an empty cell.
const NOWHERE: u8 = 0x80;
const EVEN_BYTES: u64 = 0x00ff_00ff_00ff_00ff;
const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// The shuffles from cells to lanes and back, for one direction. A lane's lowest byte is the cell
/// at the wall that the tiles move towards.
struct Orientation {
    to_lanes: [u8; MAX_CELLS],
    to_cells: [u8; MAX_CELLS],
}

impl Orientation {
    fn new(size: Size, direction: Direction) -> Self {
        let lines = Lines::new(size, direction);
        let mut shuffles = Self { to_lanes: [NOWHERE; MAX_CELLS], to_cells: [NOWHERE; MAX_CELLS] };
        for line in 0..lines.count {
            for place in 0..lines.length {
                let (cell, byte) = (lines.cell(line, place), line * Size::MAX_SIDE + place);
                (shuffles.to_lanes[byte], shuffles.to_cells[cell]) = (cell as u8, byte as u8);
            }
        }
        shuffles
    }
}

#[inline(always)]
pub(super) fn advance<S: Simd>(
    simd: S,
    log: &Moves,
    listed: Option<&[Spawn]>,
    game: &mut Game,
    until: usize,
    visit: &mut impl FnMut(&Board, Spawn),
) {
    let size = game.board.size();
    let orientations = Direction::ALL.map(|direction| Orientation::new(size, direction));
    let on_board = u64::MAX >> (MAX_CELLS - size.cells());
    let numbers = u8x64::from_fn(simd, |cell| cell as u8);
    let (mut cells, mut moves, mut fours) =
        (u8x64::load_array(simd, game.board.cells), game.moves, 0);
    let mut board = game.board;
    while moves < until {
        let orientation = &orientations[log.at(moves) as usize];
        let lanes = cells.swizzle_dyn_precise(u8x64::load_array(simd, orientation.to_lanes));
        let slid =
            slide(simd, lanes).swizzle_dyn_precise(u8x64::load_array(simd, orientation.to_cells));
        if slid.simd_eq(cells).all_true() {
            break;
        }
        let empties = slid.simd_eq(0).to_bitmask() & on_board;
        let (cell, exponent) = match listed.map(|spawns| spawns[moves]) {
            Some(spawn) if empties >> spawn.cell() & 1 == 0 => break,
            Some(spawn) => (spawn.cell() as u8, spawn.exponent()),
            None => {
                let draw = game.spawner.draw();
                (nth_bit(empties, empty_cell_index(draw, empties.count_ones())), exponent_of(draw))
            }
        };
        cells = numbers.simd_eq(cell).select(u8x64::splat(simd, exponent), slid);
        board.cells = cells.to_array();
        visit(&board, Spawn::at(cell, exponent));
        (moves, fours) = (moves + 1, fours + u64::from(exponent - 1));
    }
    super::update_game(game, cells.to_array(), moves, fours);
}

#[inline(always)]
fn slide<S: Simd>(simd: S, lanes: u8x64<S>) -> u8x64<S> {
    let (ones, none) = (u8x64::splat(simd, 0xff), u8x64::splat(simd, 0));
    let gaps: u64x8<S> = lanes.simd_eq(0).select(ones, none).bitcast();
    let mut tiles: u64x8<S> = lanes.bitcast();
    // Gaps are closed from the far end, so that closing one does not move the others.
    for place in (0..7).rev() {
        tiles = remove(simd, tiles, gaps & (0xff << (8 * place)));
    }

    let bytes: u8x64<S> = tiles.bitcast();
    let is_pair = bytes.simd_eq((tiles >> 8).bitcast::<u8x64<S>>()) & !bytes.simd_eq(0);
    let pairs: u64x8<S> = is_pair.select(ones, none).bitcast();
    // In a run of equal tiles, every other pair merges, starting with the first. Adding one at
    // the start of each run that starts on an even byte clears just those runs, which tells the
    // two kinds apart.
    let even_starts = pairs & !(pairs << 8) & (EVEN_BYTES & LOW_BITS);
    let merges = pairs & ((pairs + even_starts) ^ EVEN_BYTES);
    tiles += merges & LOW_BITS;
    // Two neighbours never both give up their tile, so the gaps close two places at a time.
    for place in (0..4).rev() {
        tiles = remove(simd, tiles, (merges & (0xffff << (16 * place))) << 8);
    }
    tiles.bitcast()
}

/// Removes from each lane the one byte that is set in `gap`, if any, and shifts the higher bytes
/// down.
#[inline(always)]
fn remove<S: Simd>(simd: S, tiles: u64x8<S>, gap: u64x8<S>) -> u64x8<S> {
    let from_gap_up = gap | (u64x8::splat(simd, 0) - gap);
    tiles ^ ((tiles ^ (tiles >> 8)) & from_gap_up)
}

/// The position of set bit number `place`, counted from 0 and found by binary search.
#[inline(always)]
fn nth_bit(bits: u64, mut place: u32) -> u8 {
    let mut position = 0;
    for width in [32, 16, 8, 4, 2, 1] {
        let below = (bits >> position & ((1 << width) - 1)).count_ones();
        let is_above = u32::from(place >= below);
        (position, place) = (position + width * is_above, place - below * is_above);
    }
    position as u8
}
