//! The model of tight coding: a softmax over the legal moves, learned during the game.
//!
//! Every step has an exact integer result, so every platform gets the same bits. It starts with no
//! opinions, and so suits any corner, style and size.

use fearless_simd::Level;
use replay2048_core::{Board, Direction, Size};

use super::features::{self, FEATURES, Features, VALUES};
use super::lines::Surveyor;
use crate::limits;

/// Scores are binary logarithms of odds, in units of 1/`ONE`.
const ONE: i64 = 4096;
/// The likeliest move has this weight, before all gain 1 so that none is impossible.
const TOP_WEIGHT: i64 = 8192;
const STEP: i64 = 900;
/// Keeps the first few errors from counting for too much.
const PRIOR_EVIDENCE: i64 = 1 << 25;

#[derive(Clone, Copy, Default)]
struct Opinion {
    score: i64,
    /// The squared errors so far. The more there were, the less the next one changes the score.
    evidence: i64,
}

pub(super) struct Model {
    surveyor: Surveyor,
    opinions: Vec<[Opinion; VALUES]>,
    /// The last move, and the one before.
    history: [Direction; 2],
}

pub(super) struct Forecast {
    /// By direction; 0 for an illegal move.
    pub(super) weights: [u32; 4],
    features: [Option<Features>; 4],
}

impl Model {
    pub(super) fn new(size: Size) -> Self {
        Self {
            surveyor: Surveyor::new(size, Level::new()),
            opinions: vec![[Opinion::default(); VALUES]; FEATURES],
            history: [Direction::Up; 2],
        }
    }

    pub(super) fn forecast(&self, board: &Board) -> Forecast {
        let features = features::of(&self.surveyor.survey(board), self.history);
        let score = |values: &Features| -> i64 {
            self.opinions.iter().zip(values).map(|(opinions, &value)| opinions[value].score).sum()
        };
        let scores = features.each_ref().map(|values| values.as_ref().map(score));
        let best = scores.into_iter().flatten().max().unwrap_or(0);
        Forecast {
            weights: scores.map(|score| score.map_or(0, |score| weight(best - score))),
            features,
        }
    }

    pub(super) fn learn(&mut self, forecast: &Forecast, played: Direction) {
        self.history = [played, self.history[0]];
        let total: u32 = forecast.weights.iter().sum();
        for (direction, values) in Direction::ALL.into_iter().zip(&forecast.features) {
            let Some(values) = values else { continue };
            let expected = forecast.weights[direction as usize] * ONE as u32 / total;
            let error = if direction == played { ONE } else { 0 } - i64::from(expected);
            if error == 0 {
                continue;
            }
            for (opinions, &value) in self.opinions.iter_mut().zip(values) {
                let opinion = &mut opinions[value];
                opinion.evidence += error * error;
                // Both fit 32 bits, which divide faster.
                opinion.score +=
                    i64::from((STEP * error) as i32 / root(opinion.evidence + PRIOR_EVIDENCE));
            }
        }
    }
}

/// `isqrt`, several times faster. Below 2^52 a float holds the number exactly, and its correctly
/// rounded root never reaches the next whole number.
fn root(number: i64) -> i32 {
    const { assert!(4 * ONE * ONE * limits::MOVES as i64 + PRIOR_EVIDENCE < 1 << 52) };
    (number as f64).sqrt() as i32
}

/// About `TOP_WEIGHT` halved `behind / ONE` times, on straight lines between whole halvings.
fn weight(behind: i64) -> u32 {
    let (whole, part) = (behind / ONE, behind % ONE);
    ((TOP_WEIGHT - part) >> whole.min(14)) as u32 + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_root_is_exact_on_both_sides_of_a_square() {
        for side in (1..1i64 << 26).step_by(997).chain([(1 << 26) - 1]) {
            let roots = [side * side - 1, side * side].map(|number| i64::from(root(number)));
            assert_eq!(roots, [side - 1, side]);
        }
    }
}
