//! Its network for 4x4: the points that a board will still score.

use std::array::from_fn;
use std::cell::Cell;
use std::sync::LazyLock;

use replay2048_core::{Board, PackedBoard, Size};

use super::slides::Slides;
use super::tuples::{INNER, OUTER, UNIT, WEIGHTS, band_units, for_each_band};
use crate::engine::search::Evaluator;

/// Made by `examples/train.rs` as it is in commit 3c23b5d.
pub(crate) const FILE: &[u8] = include_bytes!("weights.deflate");

/// Training seldom gets beyond this exponent, so larger tiles are shown to the network as smaller.
const FAMILIAR: u8 = 14;
/// How many bands of each kind are remembered.
const RECENT: usize = 1 << 12;

/// Bands with their units, each in the slot that its hash gives.
type Remembered = [Cell<(u32, i32)>; RECENT];

pub(crate) struct Network {
    weights: &'static [i16; WEIGHTS],
    slides: &'static Slides,
    /// The outer bands lately valued, then the inner. A board has six, and shares most of them with
    /// the boards that are valued just before it.
    recent: Box<[Remembered; 2]>,
}

impl Network {
    pub(crate) fn new() -> Self {
        static UNPACKED: LazyLock<Box<[i16; WEIGHTS]>> = LazyLock::new(|| {
            let planes = miniz_oxide::inflate::decompress_to_vec(FILE)
                .expect("the embedded weights inflate");
            let (low, high) = planes.split_at(WEIGHTS);
            let zigzags = low.iter().zip(high).map(|(&low, &high)| u16::from_le_bytes([low, high]));
            let weights: Vec<i16> =
                zigzags.map(|zigzag| (zigzag >> 1) as i16 ^ -((zigzag & 1) as i16)).collect();
            weights
                .try_into()
                .unwrap_or_else(|_| unreachable!("the embedded weights are of the network's shape"))
        });
        let weights: &[i16; WEIGHTS] = &UNPACKED;
        let recent =
            [OUTER, INNER].map(|kind| from_fn(|_| Cell::new((0, band_units(weights, kind, 0)))));
        Self { weights, slides: Slides::get(), recent: Box::new(recent) }
    }

    #[inline(always)]
    fn units(&self, kind: usize, band: u32) -> i32 {
        let hash = band.wrapping_mul(0x9e37_79b9) >> (32 - RECENT.ilog2());
        let slot = &self.recent[kind][hash as usize];
        if slot.get().0 != band {
            slot.set((band, band_units(self.weights, kind, band)));
        }
        slot.get().1
    }

    /// The worth of the best reply to a spawn, with no search beyond it.
    #[inline(always)]
    pub(crate) fn best_after(&self, slid: PackedBoard, cell: usize, tile: u64) -> f32 {
        let replies = self.slides(&Self::spawned(&slid, 4 * cell as u32, tile.ilog2() as u8));
        let mut best = 0.0;
        for (board, points) in replies.into_iter().flatten() {
            let worth = points + self.evaluate(&board);
            best = if worth > best { worth } else { best };
        }
        best
    }

    /// The board as the network takes it, if it can.
    ///
    /// Where a value is missing below the largest tiles, all above the gap can be halved with
    /// little change to how the board plays. That brings 32768 and 65536 within reach.
    pub(crate) fn view(board: &Board) -> Option<PackedBoard> {
        Self::narrowed(cells_of(board)?)
    }

    /// The same, without the tile at `vacated`.
    #[inline(always)]
    pub(crate) fn view_without(board: &Board, vacated: usize) -> Option<PackedBoard> {
        let cells = cells_of(board)?;
        Self::narrowed(from_fn(|cell| if cell == vacated { 0 } else { cells[cell] }))
    }

    #[inline(always)]
    fn narrowed(mut cells: [u8; 16]) -> Option<PackedBoard> {
        loop {
            let largest = cells.into_iter().max()?;
            // The smallest values are about to be made, so a gap there is not a real one.
            let gap = || (4..largest).rev().find(|value| !cells.contains(value));
            match (largest > FAMILIAR).then(gap).flatten() {
                Some(gap) => cells.iter_mut().for_each(|cell| *cell -= u8::from(*cell > gap)),
                _ => {
                    return (largest <= PackedBoard::MAX_EXPONENT)
                        .then(|| PackedBoard::pack(&cells));
                }
            }
        }
    }
}

#[inline(always)]
fn cells_of(board: &Board) -> Option<[u8; 16]> {
    board.exponents().try_into().ok().filter(|_| board.size() == Size::default())
}

impl Evaluator for Network {
    type Board = PackedBoard;
    const TABLE_BITS: u32 = 12;

    #[inline(always)]
    fn slides(&self, board: &PackedBoard) -> [Option<(PackedBoard, f32)>; 4] {
        self.slides.all(*board).map(|slide| (slide.0 != *board).then_some(slide))
    }

    fn empties(board: &PackedBoard) -> u64 {
        board.empties()
    }

    fn spawned(board: &PackedBoard, bit: u32, exponent: u8) -> PackedBoard {
        PackedBoard(board.0 | u64::from(exponent) << bit)
    }

    #[inline(always)]
    fn evaluate(&self, board: &PackedBoard) -> f32 {
        let mut units = 0;
        for_each_band(*board, |kind, band| units += self.units(kind, band));
        // No living board is worse than a dead one.
        units.max(1) as f32 * UNIT
    }

    fn evaluate_terminal(&self, _: &PackedBoard) -> f32 {
        0.0
    }

    fn key(board: &PackedBoard) -> u64 {
        board.0
    }
}

#[cfg(test)]
mod tests {
    use replay2048_core::{Direction, Game, Variant};

    use super::*;

    #[test]
    fn the_bitboard_slides_as_the_plain_rule_says_and_worth_has_no_favourite_corner() {
        let network = Network::new();
        for seed in 0..20 {
            let mut game = Game::new(Variant::default(), seed);
            for direction in Direction::ALL.into_iter().cycle().take(400) {
                let board = Network::view(game.board()).unwrap();
                let plain = Direction::ALL.map(|way| {
                    game.board().slide(way).map(|slide| {
                        (PackedBoard::pack(slide.board.exponents()), slide.merged as f32)
                    })
                });
                assert_eq!(network.slides(&board), plain);
                assert_eq!(
                    board.empties().count_ones() as usize,
                    game.board().empty_cells().count()
                );
                assert!(
                    board
                        .symmetries(4, 4)
                        .iter()
                        .all(|turned| network.evaluate(turned) == network.evaluate(&board))
                );
                game.play(direction).ok();
            }
        }
    }
}
