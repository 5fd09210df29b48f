//! Lets the engine play with a trained network, and writes the calibration that the crate embeds.
//!
//!     cargo run --release -p replay2048-analysis --example calibrate -- SIZE GAMES FOLDER
//!
//! It reads `SIZE.deflate` in the folder, and replaces `SIZE.txt`. If that file exists, its curve for
//! playing is kept, so that the engine's moves stay the same. `../train/README.md` explains the method.

mod fit;
#[path = "../train/layouts.rs"]
mod layouts;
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
use learned::network::shape::Shape;
use learned::network::{self, Network};

const USAGE: &str = "usage: calibrate 4x4|3x4|3x3 GAMES FOLDER";

fn to_file(Calibration { playing, shown, stages }: &Calibration) -> String {
    let line = |Curve([a, b, c, d]): &Curve| format!("{a:.3} {b:.3} {c:.3} {d:.3}\n");
    let curves = [playing].into_iter().chain(shown).map(line);
    let stages =
        stages.iter().map(|stage| format!("{:.4} {:.0}\n", stage.value, stage.final_score));
    curves.chain(stages).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [size, games, folder] = &arguments[..] else { return Err(USAGE.into()) };
    let shape = Shape::named(size).ok_or(USAGE)?;
    let file = |extension: &str| Path::new(folder).join(size).with_extension(extension);
    let network: &Network = Box::leak(Box::new(Network::read(shape, &fs::read(file("deflate"))?)));
    let play = |playing: Curve| -> Result<_, Box<dyn Error>> {
        let for_play = Calibration { playing, shown: [fit::IDENTITY; 2], stages: Vec::new() };
        Ok(play::every_stage(network, Box::leak(for_play.into()), games.parse()?))
    };
    let playing = match fs::read_to_string(file("txt")) {
        Ok(file) => Calibration::read(&file).playing,
        Err(_) => fit::playing_curve(shape, &play(fit::IDENTITY)?),
    };
    let calibration = fit::calibration(shape, playing, &play(playing)?);
    println!("the mean score is about {:.0}", calibration.stages[0].final_score);
    Ok(fs::write(file("txt"), to_file(&calibration))?)
}
