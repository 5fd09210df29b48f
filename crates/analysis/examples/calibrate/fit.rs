//! Fits a calibration to what happened in the engine's episodes.

use std::collections::BTreeMap;

use replay2048_core::Spawn;

use crate::learned::calibration::{Calibration, Curve, Typical, score_at, score_of};
use crate::learned::network::shape::Shape;
use crate::play::{Episode, Sample, large_tiles_in};

/// The curve that leaves a network's output as it is.
pub(crate) const IDENTITY: Curve = Curve([0.0, 1.0, 1.0, 0.0]);
/// A value's outcome is the value at the end of its episode, so the curve is fitted this many times.
const VALUE_FITS: usize = 12;
/// Samples are gathered into this many bins for each unit of log odds.
const BINS: f32 = 8.0;
/// A typical value is taken as at least this, since other values are divided by it.
const MIN_TYPICAL_VALUE: f32 = 0.05;

fn samples(episodes: &[Episode]) -> impl Iterator<Item = (&Episode, &Sample)> {
    episodes.iter().flat_map(|episode| episode.samples.iter().map(move |sample| (episode, sample)))
}

pub(crate) fn playing_curve(shape: Shape, episodes: &[Episode]) -> Curve {
    value_curve(shape, episodes, |_| 0)
}

pub(crate) fn calibration(shape: Shape, playing: Curve, episodes: &[Episode]) -> Calibration {
    let chance_curve = regression(samples(episodes).filter_map(|(episode, sample)| {
        let is_made = episode.made_next_large(shape, sample)?;
        Some((sample.log_odds[1], sample.disorder, f32::from(is_made)))
    }));
    let value_curve = value_curve(shape, episodes, |sample| sample.disorder);
    let stages = stages(shape, episodes, value_curve);
    Calibration { playing, shown: [value_curve, chance_curve], stages }
}

fn value_curve(shape: Shape, episodes: &[Episode], disorder: fn(&Sample) -> u8) -> Curve {
    (0..VALUE_FITS).fold(IDENTITY, |curve, _| {
        regression(samples(episodes).map(|(episode, sample)| {
            let to_build =
                shape.start_of(episode.stage + 1).saturating_sub(sample.afterstate.sum());
            let moves = to_build as f32 / Spawn::MEAN_TILE;
            let if_survived = shape.discounted(end_value(episode, curve), moves);
            (
                sample.log_odds[0],
                disorder(sample),
                if episode.has_survived { if_survived } else { 0.0 },
            )
        }))
    })
}

fn end_value(episode: &Episode, curve: Curve) -> f32 {
    let last = episode.samples.last().filter(|_| episode.has_survived);
    last.map_or(0.0, |last| curve.chance(last.log_odds[0], last.disorder))
}

/// Logistic regression of outcomes on log odds and disorder, by Newton steps for one number at a time.
fn regression(samples: impl Iterator<Item = (f32, u8, f32)>) -> Curve {
    let mut bins = BTreeMap::<(i32, u8), (f32, f32)>::new();
    for (log_odds, disorder, outcome) in samples {
        let (count, outcomes) =
            bins.entry(((log_odds * BINS).round() as i32, disorder)).or_default();
        (*count, *outcomes) = (*count + 1.0, *outcomes + outcome);
    }
    let mut curve = IDENTITY;
    for term in (0..4).cycle().take(4000) {
        let (mut slope, mut curvature) = (0.0, 1.0);
        for (&(bin, disorder), &(count, outcomes)) in &bins {
            let (chance, input) = (
                curve.chance(bin as f32 / BINS, disorder),
                Curve::terms(bin as f32 / BINS, disorder)[term],
            );
            slope += (outcomes - count * chance) * input;
            curvature += count * chance * (1.0 - chance) * input * input;
        }
        curve.0[term] += 0.5 * slope / curvature;
    }
    curve
}

fn mean(values: impl Iterator<Item = f32>) -> Option<f32> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// Works back from the last stage. The rate of survival is pooled over stages that are alike.
fn stages(shape: Shape, episodes: &[Episode], curve: Curve) -> Vec<Typical> {
    let tidy = || episodes.iter().filter(|episode| !episode.has_slipped);
    let last_score =
        |episode: &Episode| episode.samples.last().map_or(0.0, |last| score_of(last.afterstate));
    let end_values: Vec<f32> = (0..shape.stages)
        .map(|stage| {
            let survivors = tidy().filter(|episode| episode.stage == stage && episode.has_survived);
            mean(survivors.map(|episode| end_value(episode, curve)))
                .unwrap_or(0.0)
                .max(MIN_TYPICAL_VALUE)
        })
        .collect();

    // The last stage ends in a merge that leaves the board as it was halfway through the game.
    let half = shape.stages / 2;
    let kind = |stage: usize| (large_tiles_in(stage), stage < half);
    let mut final_scores = vec![0.0; shape.stages + 1];
    for _ in 0..2 {
        final_scores[shape.stages] =
            score_at(shape, shape.stages) + (final_scores[half] - score_at(shape, half)).max(0.0);
        for stage in (0..shape.stages).rev() {
            let alike = || tidy().filter(|episode| kind(episode.stage) == kind(stage));
            let outcomes = alike().map(|episode| {
                f32::from(episode.has_survived)
                    - 0.8 * episode.luck / end_values[episode.stage].max(0.5)
            });
            let survival = mean(outcomes).unwrap_or(0.0).clamp(0.0, 1.0);
            let lost = alike().filter(|episode| !episode.has_survived);
            let gain =
                mean(lost.map(|episode| last_score(episode) - score_at(shape, episode.stage)));
            let if_lost = score_at(shape, stage) + gain.unwrap_or(0.0);
            final_scores[stage] = survival * final_scores[stage + 1] + (1.0 - survival) * if_lost;
        }
    }
    let mut values = [&[1.0], &end_values[..]].concat();
    // If no game got through the last stage, its end is valued as the halfway board that it resembles.
    if values[shape.stages] <= MIN_TYPICAL_VALUE {
        values[shape.stages] = values[half];
    }
    values
        .into_iter()
        .zip(final_scores)
        .map(|(value, final_score)| Typical { value, final_score })
        .collect()
}
