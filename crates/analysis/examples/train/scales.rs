//! Measures the scales that turn an afterstate's value, which is a chance of surviving, into
//! expected points.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;

use crate::shape::Shape;
use crate::trainer::{Episode, Trainer};

const EPISODES: usize = 300;

/// How the network fares in one stage.
#[derive(Clone, Copy, Default)]
struct StageStats {
    value_at_start: f32,
    failure: f32,
    points: f32,
}

/// For the start of each stage, the expected points divided by the value, both for a typical board.
pub(crate) fn measure<S: Shape>(mut trainer: Trainer<S>) -> Vec<f32> {
    trainer.rng = Xoshiro256PlusPlus::seed_from_u64(4096);
    let stages: Vec<StageStats> = (0..S::STAGES).map(|stage| sample(&mut trainer, stage)).collect();
    let mut to_come = vec![0.0; S::STAGES + 1];
    // Past the last stage, the engine halves the largest tile, and plays the second half again.
    for _ in 0..2 {
        to_come[S::STAGES] = to_come[S::STAGES / 2 + 1];
        for (index, StageStats { failure, points, .. }) in stages.iter().enumerate().rev() {
            // A search roughly squares the chance of failing a stage.
            let failure = failure * failure;
            to_come[index] = (1.0 - failure / 2.0) * points + (1.0 - failure) * to_come[index + 1];
        }
    }
    stages.iter().zip(to_come).map(|(stage, points)| points / stage.value_at_start).collect()
}

fn sample<S: Shape>(trainer: &mut Trainer<S>, stage: usize) -> StageStats {
    if !trainer.can_start(stage) {
        return StageStats { value_at_start: 1.0, failure: 1.0, points: 0.0 };
    }
    let (mut episode, mut values, mut survivals, mut points) = (Episode::default(), 0.0, 0, 0.0);
    for _ in 0..EPISODES {
        trainer.play(stage, &mut episode);
        let (first, last) = (episode.path[0], episode.path[episode.path.len() - 1]);
        values += trainer.value(first);
        if episode.has_survived {
            (survivals, points) =
                (survivals + 1, points + score(last.0.tiles()) - score(first.0.tiles()));
        }
    }
    StageStats {
        value_at_start: (values / EPISODES as f32).max(0.01),
        failure: 1.0 - survivals as f32 / EPISODES as f32,
        points: points / survivals.max(1) as f32,
    }
}

/// The score for making these tiles, when one spawn in ten is a 4.
fn score(tiles: [u32; 16]) -> f32 {
    let of_tile = |tile: u32| tile as f32 * (tile.ilog2() as f32 - 13.0 / 11.0);
    tiles.into_iter().filter(|&tile| tile > 2).map(of_tile).sum()
}
