//! The seeded stream that new tiles come from.
//!
//! Each spawn uses exactly one output of the generator. That makes the stream independent of the
//! board, which lets many games run side by side in vector lanes.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::{Board, Spawn};

/// A draw whose low half is below this spawns a 4.
pub(crate) const FOUR_BELOW: u32 = {
    let [(_, two), (_, four)] = Spawn::ODDS;
    ((four as u64) << 32).div_ceil((two + four) as u64) as u32
};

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
        spawn_for(self.draw(), board)
    }
}

/// The spawn that a draw stands for, on a board that has an empty cell.
#[inline]
pub(crate) fn spawn_for(draw: u64, board: &Board) -> Spawn {
    let place = empty_cell_index(draw, board.empty_cells().count() as u32);
    let cell = board.empty_cells().nth(place as usize).unwrap_or(0);
    Spawn::at(cell as u8, exponent_of(draw))
}

/// Which of `empties` cells a draw picks. This does not use `rand`'s range sampling, because that
/// changes between its releases.
#[inline]
pub(crate) fn empty_cell_index(draw: u64, empties: u32) -> u32 {
    (((draw >> 32) * u64::from(empties)) >> 32) as u32
}

/// The exponent of the tile that a draw spawns: 1 for a 2, and 2 for a 4.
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
