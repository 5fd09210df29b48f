//! Trains a network by self-play, and writes the weights that the crate embeds.
//!
//!     cargo run --release -p replay2048-analysis --example train -- SIZE MILLION_MOVES OUT
//!
//! It is seeded, single-threaded and counts moves, not seconds, so it gives the same weights each
//! time. `README.md`, beside this file, explains the method.

#[path = "../../src/engine/learned/grid.rs"]
mod grid;
mod scales;
#[path = "../../src/engine/learned/shape.rs"]
mod shape;
mod trainer;
#[path = "../../src/engine/learned/weights.rs"]
mod weights;

use std::error::Error;

use shape::{FourByFour, Shape, ThreeByFour, ThreeByThree};
use trainer::Trainer;
use weights::Weights;

const USAGE: &str = "usage: train 4x4|3x4|3x3 MILLION_MOVES OUT";
const MILLION: u64 = 1_000_000;

/// How one size is trained. Moves are in millions.
struct Plan {
    /// The discount horizon, in stages. See [`Trainer::new`].
    horizon: f32,
    /// For this many moves, large tiles that are out of place are penalised.
    guided_moves: u64,
    /// The file holds the mean of the weights taken at these intervals, from `average_after` on.
    /// The mean is far less noisy than any one snapshot, and plays far better.
    interval: u64,
    average_after: u64,
    /// From `decay_after` on, each interval multiplies the learning rate by this.
    rate_decay: f32,
    decay_after: u64,
}

const FOUR_BY_FOUR: Plan = Plan {
    horizon: 2.0,
    guided_moves: 100,
    interval: 10,
    average_after: 700,
    rate_decay: 0.98,
    decay_after: 400,
};
const THREE_BY_THREE: Plan = Plan {
    horizon: 8.0,
    guided_moves: 0,
    interval: 1,
    average_after: 8,
    rate_decay: 1.0,
    decay_after: 0,
};
const THREE_BY_FOUR: Plan =
    Plan { horizon: 3.0, guided_moves: 30, interval: 3, average_after: 60, ..THREE_BY_THREE };

fn train<S: Shape>(plan: &Plan, millions: u64) -> Weights {
    let mut trainer = Trainer::<S>::new(plan.horizon, plan.guided_moves * MILLION);
    let (mut totals, mut count, mut done) = (vec![0.0; S::WEIGHTS], 0.0, 0);
    while done < millions || count == 0.0 {
        done = millions.min(done + plan.interval);
        trainer.train_until(done * MILLION);
        println!("{done:>6} million moves: games end at a mean sum of {:.0}", trainer.mean_sum());
        if done >= plan.decay_after {
            trainer.learning_rate *= plan.rate_decay;
        }
        if done >= plan.average_after.min(millions) {
            for (total, weight) in totals.iter_mut().zip(&trainer.weights) {
                *total += (weight / S::UNIT).round();
            }
            count += 1.0;
        }
    }
    let weights = totals.iter().map(|total: &f32| (total / count).round() as i16).collect();
    Weights { weights, scales: scales::measure(trainer) }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [size, millions, out] = &arguments[..] else { return Err(USAGE.into()) };
    let millions = millions.parse::<u32>()?.into();
    let weights = match size.as_str() {
        "4x4" => train::<FourByFour>(&FOUR_BY_FOUR, millions),
        "3x4" => train::<ThreeByFour>(&THREE_BY_FOUR, millions),
        "3x3" => train::<ThreeByThree>(&THREE_BY_THREE, millions),
        _ => return Err(USAGE.into()),
    };
    Ok(std::fs::write(out, weights.to_file())?)
}
