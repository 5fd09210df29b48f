//! Trains a network by self-play, and writes the weights that the crate embeds.
//!
//!     cargo run --release -p replay2048-analysis --example train -- SIZE MILLION_MOVES OUT
//!
//! `README.md`, beside this file, explains the method.

mod layouts;
mod model;
#[path = "../../src/engine/learned/network"]
#[allow(dead_code, reason = "the trainer writes weights, and the engine reads them")]
mod network {
    pub(crate) mod features;
    pub(crate) mod grid;
    pub(crate) mod shape;
    pub(crate) mod weights;
}
mod random;
mod trainer;

use std::error::Error;

use network::shape::Shape;
use network::weights::{DENSE, SCALE, WIDTH, Weights};
use trainer::Trainer;

const USAGE: &str = "usage: train 4x4|3x4|3x3 MILLION_MOVES OUT";

/// A run is divided into this many rounds.
const ROUNDS: u64 = 100;
/// Left to itself, a young network settles on a layout whose large tiles are hard to merge in the
/// end. So the first rounds charge a heavy toll for disorder. A light one stays for good, in place of
/// the costs that lie beyond the value's horizon.
const GUIDED_ROUNDS: u64 = 6;
/// The guiding toll and the lasting one, for each of `Shape::ALL`. 3x3 does better with none.
const TOLLS: [[f32; 2]; 3] = [[0.002, 0.000_05], [0.03, 0.000_2], [0.0, 0.0]];
/// From this round on, the learning rate falls evenly on a log scale, to `FINAL_RATE`.
const STEADY_ROUNDS: u64 = 10;
const FINAL_RATE: f32 = 0.05;
/// The file holds the mean of the weights over these last rounds, which is far less noisy than
/// their final state.
const AVERAGED_ROUNDS: u64 = 15;

fn train(shape: Shape, moves: u64) -> Weights {
    let mut trainer = Trainer::new(shape);
    let mut means = vec![0.0; shape.stored_rows() * WIDTH + DENSE];
    let [guiding_toll, lasting_toll] =
        TOLLS[Shape::ALL.iter().take_while(|&&other| other != shape).count()];
    for round in 0..ROUNDS {
        trainer.toll = if round < GUIDED_ROUNDS { guiding_toll } else { lasting_toll };
        let slowed = round.saturating_sub(STEADY_ROUNDS) as f32 / (ROUNDS - STEADY_ROUNDS) as f32;
        trainer.model.rate = FINAL_RATE.powf(slowed);
        trainer.train_until(moves * (round + 1) / ROUNDS);
        if round >= ROUNDS - AVERAGED_ROUNDS {
            for (mean, weight) in means.iter_mut().zip(trainer.model.weights()) {
                *mean += weight / AVERAGED_ROUNDS as f32;
            }
        }
        let reached = [8, 4, 2].map(|part| {
            let stages = shape.stages.div_ceil(part);
            format!("{} in {:.1}%", stages << shape.large, 100.0 * trainer.survival(stages))
        });
        println!("{:>3}%: greedy play makes {}", round + 1, reached.join(", "));
    }
    let mut rows: Vec<i16> = means.iter().map(|mean: &f32| (mean * SCALE).round() as i16).collect();
    Weights { dense: rows.split_off(rows.len() - DENSE), rows }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [size, millions, out] = &arguments[..] else { return Err(USAGE.into()) };
    let shape = Shape::named(size).ok_or(USAGE)?;
    let moves = 1_000_000 * u64::from(millions.parse::<u32>()?);
    Ok(std::fs::write(out, train(shape, moves).to_file())?)
}
