//! Trains a network by self-play, and writes the weights that the crate embeds.
//!
//!     cargo run --release -p replay2048-analysis --example train -- SIZE MILLION_MOVES OUT
//!
//! It is seeded, single-threaded and counts moves, not seconds, so it gives the same weights each
//! time. `docs/analysis.md` explains the method.

#[path = "../../src/bits.rs"]
mod bits;
#[path = "../../src/learned/grid.rs"]
mod grid;
mod scales;
#[path = "../../src/learned/shape.rs"]
mod shape;
mod trainer;
#[path = "../../src/learned/weights.rs"]
mod weights;

use std::error::Error;
use std::io;

use shape::{FourByFour, Shape, ThreeByFour, ThreeByThree};
use trainer::Trainer;
use weights::Weights;

const USAGE: &str = "usage: train 4x4|3x4|3x3 MILLION_MOVES OUT";
/// The file is written after each of these, so that a long run can be tried as it goes.
const REPORT_MILLIONS: u64 = 100;

fn train<S: Shape>(mut trainer: Trainer<S>, millions: u64, out: &str) -> io::Result<()> {
    let mut done = 0;
    while done < millions {
        done = millions.min(done + REPORT_MILLIONS);
        trainer.train_until(done * 1_000_000);
        let weights = trainer.weights.iter().map(|it| (it / S::UNIT).round() as i16).collect();
        std::fs::write(out, Weights { weights, scales: scales::measure(&mut trainer) }.to_file())?;
        println!("{done:>6} million moves: games end at a mean sum of {:.0}", trainer.mean_sum());
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [size, millions, out] = &arguments[..] else { return Err(USAGE.into()) };
    let millions = millions.parse()?;
    Ok(match size.as_str() {
        "4x4" => train(Trainer::<FourByFour>::new(2.0, 100_000_000), millions, out),
        "3x4" => train(Trainer::<ThreeByFour>::new(4.0, 0), millions, out),
        "3x3" => train(Trainer::<ThreeByThree>::new(8.0, 0), millions, out),
        _ => return Err(USAGE.into()),
    }?)
}
