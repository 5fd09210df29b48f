//! Trains the 4x4 network by self-play, and writes the weights that the crate embeds.
//!
//!     cargo run --release -p replay2048-analysis --example train -- OUT [MILLION_MOVES]
//!
//! It is seeded, single-threaded and counts moves, not seconds, so it gives the same weights on
//! any machine. The method is TD(λ) on the boards after each slide, with temporal coherence.

#[path = "../src/network/bitboard.rs"]
mod bitboard;
#[path = "../src/network/tuples.rs"]
mod tuples;

use std::error::Error;

use bitboard::{Bits, Slides};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use tuples::{TABLE, UNIT, WEIGHTS, for_each_feature};

const MILLION_MOVES: u64 = 1000;
/// How much of a target comes from what really happened later, as opposed to the next estimate.
const LAMBDA: f32 = 0.5;
const TRIES_IN_ROUND: usize = 12;
const FEATURES: usize = WEIGHTS / TABLE * 8;
const REPORTS: u64 = 10;

/// A weight learns fast while its errors agree in sign, and slows down as they cancel out.
#[derive(Clone, Copy)]
struct Coherence {
    errors: f32,
    magnitudes: f32,
}

struct Trainer {
    weights: Box<[f32; WEIGHTS]>,
    coherence: Vec<Coherence>,
    dice: Xoshiro256PlusPlus,
}

impl Trainer {
    fn worth(&self, board: Bits) -> f32 {
        // Several sums, so that each addition need not wait for the last.
        let (mut sums, mut count) = ([0.0; 6], 0);
        for_each_feature(board, |index| {
            sums[count % 6] += self.weights[index];
            count += 1;
        });
        sums.into_iter().sum()
    }

    fn spawn(&mut self, board: Bits) -> Bits {
        let (draw, mut empties) = (self.dice.next_u64(), board.empties());
        for _ in 0..((draw >> 32) * u64::from(empties.count_ones())) >> 32 {
            empties &= empties - 1;
        }
        Bits(board.0 | 1 << empties.trailing_zeros() << u32::from((draw as u32) < u32::MAX / 10))
    }

    /// Plays greedily to the end. Gives the board after each slide, and that slide's points.
    fn play(&mut self, mut after: Bits) -> Vec<(Bits, f32)> {
        let (slides, mut path) = (Slides::get(), Vec::new());
        loop {
            let board = self.spawn(after);
            let legal = slides.all(board).into_iter().filter(|&(slid, _)| slid != board);
            let best = legal
                .map(|step| (step.1 + self.worth(step.0), step))
                .max_by(|one, other| one.0.total_cmp(&other.0));
            let Some((_, step)) = best else { return path };
            path.push(step);
            after = step.0;
        }
    }

    /// From the end backwards, so that news of a death travels through the whole game at once.
    fn learn(&mut self, path: &[(Bits, f32)]) {
        let mut target = 0.0;
        for &(board, points) in path.iter().rev() {
            let mut worth = self.worth(board);
            let error = target - worth;
            for_each_feature(board, |index| {
                let Coherence { errors, magnitudes } = &mut self.coherence[index];
                let change = error * (1.0 / FEATURES as f32) * (errors.abs() / *magnitudes);
                self.weights[index] += change;
                worth += change;
                *errors += error;
                *magnitudes += error.abs();
            });
            target = points + LAMBDA * target + (1.0 - LAMBDA) * worth;
        }
    }

    /// Plays and learns from one game. Gives its score and the number of moves in all.
    ///
    /// A search will live far longer than this player, so after each death it goes back halfway
    /// and tries again, and most of what it learns is of late positions.
    fn round(&mut self) -> (f32, u64) {
        let first = self.spawn(Bits(0));
        let mut path = self.play(first);
        let (score, mut moves) = (path.iter().map(|step| step.1).sum(), 0);
        for _ in 0..TRIES_IN_ROUND {
            self.learn(&path);
            moves += path.len() as u64;
            if path.len() < 20 {
                break;
            }
            path = self.play(path[path.len() / 2].0);
        }
        (score, moves)
    }

    /// Low bytes, then high bytes, of each weight in zigzag form; deflated. Most are 0.
    fn to_file(&self) -> Vec<u8> {
        let zigzag = |weight: &f32| {
            let units = (weight / UNIT).round() as i16;
            (units << 1 ^ units >> 15).to_le_bytes()
        };
        let planes: Vec<u8> = (0..2)
            .flat_map(|plane| self.weights.iter().map(move |weight| zigzag(weight)[plane]))
            .collect();
        miniz_oxide::deflate::compress_to_vec(&planes, 9)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let out = arguments.next().ok_or("usage: train OUT [MILLION_MOVES]")?;
    let total =
        arguments.next().map_or(Ok(MILLION_MOVES), |millions| millions.parse())? * 1_000_000;
    let mut trainer = Trainer {
        weights: vec![0.0; WEIGHTS].try_into().map_err(|_| "wrong count of weights")?,
        coherence: vec![Coherence { errors: 1e-3, magnitudes: 1e-3 }; WEIGHTS],
        dice: Xoshiro256PlusPlus::seed_from_u64(2048),
    };
    let mut made = 0;
    for report in 1..=REPORTS {
        let (mut games, mut scores) = (0u32, 0.0);
        while made < total * report / REPORTS {
            let (score, moves) = trainer.round();
            (games, scores, made) = (games + 1, scores + f64::from(score), made + moves);
        }
        println!(
            "{:>6} million moves: mean {:.0} over {games} games",
            made / 1_000_000,
            scores / f64::from(games)
        );
    }
    Ok(std::fs::write(out, trainer.to_file())?)
}
