//! Random numbers and spawns for self-play.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::Rng;

/// A number from 0 up to 1.
pub(crate) fn uniform(rng: &mut Xoshiro256PlusPlus) -> f32 {
    (rng.next_u32() >> 8) as f32 / (1 << 24) as f32
}

/// A number from 0 up to `count`.
pub(crate) fn below(rng: &mut Xoshiro256PlusPlus, count: usize) -> usize {
    ((u64::from(rng.next_u32()) * count as u64) >> 32) as usize
}

/// One cell of a set, and the exponent of a new tile for it.
pub(crate) fn spawn(rng: &mut Xoshiro256PlusPlus, mut empties: u64) -> (u64, u8) {
    for _ in 0..below(rng, empties.count_ones() as usize) {
        empties &= empties - 1;
    }
    (1 << empties.trailing_zeros(), if below(rng, 10) == 0 { 2 } else { 1 })
}
