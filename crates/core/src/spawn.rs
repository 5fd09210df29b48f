//! New tiles, and the seeded stream that they come from.
//!
//! Each spawn uses exactly one output of the generator. That makes the stream independent of the
//! board, which lets many games run side by side in vector lanes.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::Board;
use crate::variant::MAX_CELLS;

/// A draw whose low half is below this spawns a 4.
pub(crate) const FOUR_BELOW: u32 = {
    let [(_, two), (_, four)] = Spawn::ODDS;
    ((four as u64) << 32).div_ceil((two + four) as u64) as u32
};

/// A new tile: a 2 or a 4, and its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spawn {
    cell: u8,
    exponent: u8,
}

impl Spawn {
    /// Each tile that spawns, with its odds: nine 2s to one 4. Every rule set has the same.
    pub const ODDS: [(u64, u32); 2] = [(2, 9), (4, 1)];

    /// `None` unless the tile is a 2 or a 4 and the cell exists on the largest board.
    #[inline]
    pub fn new(cell: usize, tile: u64) -> Option<Self> {
        (cell < MAX_CELLS && matches!(tile, 2 | 4))
            .then_some(Self { cell: cell as u8, exponent: (tile / 2) as u8 })
    }

    /// The cell, counted row by row from 0.
    #[inline]
    pub fn cell(self) -> usize {
        self.cell.into()
    }

    /// 2 or 4.
    #[inline]
    pub fn tile(self) -> u64 {
        1 << self.exponent
    }

    #[inline]
    pub(crate) fn exponent(self) -> u8 {
        self.exponent
    }

    /// The spawn that a draw stands for, on a board that has an empty cell.
    #[inline]
    pub(crate) fn drawn(draw: u64, board: &Board) -> Self {
        let place = place_among(draw, board.empty_cells().count() as u32);
        let cell = board.empty_cells().nth(place as usize).unwrap_or(0);
        Self { cell: cell as u8, exponent: exponent_of(draw) }
    }

    #[inline]
    pub(crate) fn at(cell: u8, exponent: u8) -> Self {
        Self { cell, exponent }
    }

    pub(crate) fn as_two(self) -> Self {
        Self { exponent: 1, ..self }
    }
}

/// The seeded stream of spawns. Each takes exactly one draw, whatever the board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Spawner(Xoshiro256PlusPlus);

impl Spawner {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub(crate) fn state(&self) -> [u64; 4] {
        let bytes = self.0.state();
        std::array::from_fn(|word| u64::from_le_bytes(bytes.as_chunks().0[word]))
    }

    pub(crate) fn from_state(words: [u64; 4]) -> Self {
        let bytes = words.map(u64::to_le_bytes);
        Self(Xoshiro256PlusPlus::from_seed(std::array::from_fn(|byte| bytes.as_flattened()[byte])))
    }

    #[inline]
    pub(crate) fn draw(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// The next spawn. The board has an empty cell, as it does at the start and after any slide.
    #[inline]
    pub(crate) fn spawn_on(&mut self, board: &Board) -> Spawn {
        Spawn::drawn(self.draw(), board)
    }
}

/// Which of `empties` cells a draw picks. `rand`'s range sampling changes between its releases.
#[inline]
pub(crate) fn place_among(draw: u64, empties: u32) -> u32 {
    (((draw >> 32) * u64::from(empties)) >> 32) as u32
}

#[inline]
pub(crate) fn exponent_of(draw: u64) -> u8 {
    1 + u8::from((draw as u32) < FOUR_BELOW)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seed_42_draws_the_published_numbers() {
        let mut spawner = Spawner::new(42);
        let draws = [spawner.draw(), spawner.draw(), spawner.draw()];
        assert_eq!(draws, [15021278609987233951, 5881210131331364753, 18149643915985481100]);
    }

    #[test]
    fn the_threshold_itself_is_a_two() {
        assert_eq!([exponent_of(429_496_729), exponent_of(429_496_730)], [2, 1]);
    }
}
