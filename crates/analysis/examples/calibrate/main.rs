//! Lets the engine play with a trained network, and writes the calibration that the crate embeds.
//!
//!     cargo run --release -p replay2048-analysis --example calibrate -- SIZE GAMES FOLDER
//!
//! It reads `SIZE.deflate` in the folder, and plays by the calibration in `SIZE.txt`, if there is one.
//! It then replaces that file. `../train/README.md` explains the method.

mod fit;
#[path = "../../src/engine/learned"]
#[allow(dead_code, reason = "the engine uses the rest")]
mod learned {
    pub(crate) mod calibration;
    pub(crate) mod network;
    pub(crate) mod search;
    pub(crate) mod tree;
}
mod play;
#[path = "../train/random.rs"]
mod random;

use std::error::Error;
use std::fs;
use std::path::Path;

use learned::calibration::{Calibration, Curve};
use learned::network::Network;
use learned::network::shape::Shape;

const USAGE: &str = "usage: calibrate 4x4|3x4|3x3 GAMES FOLDER";

fn to_file(Calibration { curves, stages }: &Calibration) -> String {
    let curves = curves.iter().map(|Curve([a, b, c])| format!("{a:.3} {b:.3} {c:.3}\n"));
    let stages =
        stages.iter().map(|stage| format!("{:.4} {:.0}\n", stage.value, stage.final_score));
    curves.chain(stages).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [size, games, folder] = &arguments[..] else { return Err(USAGE.into()) };
    let shape = Shape::named(size).ok_or(USAGE)?;
    let file = |extension: &str| Path::new(folder).join(size).with_extension(extension);
    let network = Box::leak(Box::new(Network::read(shape, &fs::read(file("deflate"))?)));
    let curves = fs::read_to_string(file("txt"))
        .map_or([Curve([0.0, 1.0, 1.0]); 2], |file| Calibration::read(&file).curves);

    let episodes = play::every_stage(network, curves, games.parse()?);
    let calibration = fit::calibration(shape, &episodes);
    println!("the mean score is about {:.0}", calibration.stages[0].final_score);
    Ok(fs::write(file("txt"), to_file(&calibration))?)
}
