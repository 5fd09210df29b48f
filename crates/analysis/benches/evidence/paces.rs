//! Models of the milliseconds that a referee sees before each move.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

#[derive(Clone, Copy)]
pub(crate) enum Pace {
    /// A program that answers at once.
    Instant,
    /// A program that waits a fixed time, over a connection with jitter.
    Steady,
    /// A quick person: bursts and pauses, over a connection that stalls and then delivers all at once.
    Person,
}

impl Pace {
    pub(crate) fn times(self, seed: u64, moves: usize) -> Vec<u32> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed ^ 0x7157);
        let mut within = |low: u32, high: u32| low + rng.next_u32() % (high - low);
        let (mut sent, mut arrived) = (0, 0u32);
        let time = |_| {
            let (thought, delay) = match self {
                Self::Instant => (within(1, 20), 0),
                Self::Steady => (300, within(0, 40)),
                Self::Person => {
                    let (low, high) = match within(0, 100) {
                        ..70 => (40, 150),
                        70..97 => (150, 600),
                        _ => (600, 3000),
                    };
                    let worst_delay = if within(0, 100) == 0 { 3000 } else { 80 };
                    (within(low, high), within(0, worst_delay))
                }
            };
            sent += thought;
            let before = arrived;
            arrived = before.max(sent + delay);
            arrived - before
        };
        (0..moves).map(time).collect()
    }
}
