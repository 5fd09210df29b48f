//! The model of tight coding: a softmax over the legal moves, learned during the game.
//!
//! Every step has an exact integer result, so every platform gets the same bits. The model starts
//! with no preferences, so it suits any corner, style of play and board size.

use fearless_simd::Level;
use replay2048_core::{Board, Direction, Size};

use super::features::{self, FEATURES, Features, VALUES};
use super::measures::Measurer;
use crate::limits;

/// Scores are base-2 logarithms of odds, in units of 1/`ONE`.
const ONE: i64 = 4096;
/// The weight of the likeliest move. Every legal move then gains 1, so that none has a weight of 0.
const TOP_WEIGHT: i64 = 8192;
const LEARNING_RATE: i64 = 900;
/// The evidence that a parameter starts with, so that the first few errors do not count for too
/// much.
const PRIOR_EVIDENCE: i64 = 1 << 25;

/// What the model has learned about one value of one feature.
#[derive(Clone, Copy, Default)]
struct Parameter {
    score: i64,
    /// The sum of the squared errors so far. The larger it is, the less the next error changes the
    /// score.
    evidence: i64,
}

pub(super) struct Model {
    measurer: Measurer,
    parameters: Vec<[Parameter; VALUES]>,
    /// The last move, and the one before.
    history: [Direction; 2],
}

/// The model's prediction of the next move.
pub(super) struct Prediction {
    /// The weight of each direction, which is 0 for an illegal move.
    pub(super) weights: [u32; 4],
    features: [Option<Features>; 4],
}

impl Model {
    pub(super) fn new(size: Size) -> Self {
        Self {
            measurer: Measurer::new(size, Level::new()),
            parameters: vec![[Parameter::default(); VALUES]; FEATURES],
            history: [Direction::Up; 2],
        }
    }

    pub(super) fn predict(&self, board: &Board) -> Prediction {
        let features = features::of(&self.measurer.measure(board), self.history);
        let score = |values: &Features| -> i64 {
            self.parameters
                .iter()
                .zip(values)
                .map(|(parameters, &value)| parameters[value].score)
                .sum()
        };
        let scores = features.each_ref().map(|values| values.as_ref().map(score));
        let best = scores.into_iter().flatten().max().unwrap_or(0);
        Prediction {
            weights: scores.map(|score| score.map_or(0, |score| weight(best - score))),
            features,
        }
    }

    pub(super) fn learn(&mut self, prediction: &Prediction, played: Direction) {
        self.history = [played, self.history[0]];
        let total: u32 = prediction.weights.iter().sum();
        for (direction, values) in Direction::ALL.into_iter().zip(&prediction.features) {
            let Some(values) = values else { continue };
            let expected = prediction.weights[direction as usize] * ONE as u32 / total;
            let error = if direction == played { ONE } else { 0 } - i64::from(expected);
            if error == 0 {
                continue;
            }
            for (parameters, &value) in self.parameters.iter_mut().zip(values) {
                let parameter = &mut parameters[value];
                parameter.evidence += error * error;
                // Both operands fit in 32 bits, and 32-bit division is faster.
                parameter.score += i64::from(
                    (LEARNING_RATE * error) as i32
                        / fast_isqrt(parameter.evidence + PRIOR_EVIDENCE),
                );
            }
        }
    }
}

/// Gives the same result as `isqrt`, several times faster. Below 2^52 a float holds the number
/// exactly, and its correctly rounded root never reaches the next whole number.
fn fast_isqrt(number: i64) -> i32 {
    const { assert!(4 * ONE * ONE * limits::MOVES as i64 + PRIOR_EVIDENCE < 1 << 52) };
    (number as f64).sqrt() as i32
}

/// Approximates `TOP_WEIGHT / 2^(behind / ONE)`, by linear interpolation between powers of two.
fn weight(behind: i64) -> u32 {
    let (whole, part) = (behind / ONE, behind % ONE);
    ((TOP_WEIGHT - part) >> whole.min(14)) as u32 + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fast_isqrt_is_exact_on_both_sides_of_a_square() {
        for side in (1..1i64 << 26).step_by(997).chain([(1 << 26) - 1]) {
            let roots = [side * side - 1, side * side].map(|number| i64::from(fast_isqrt(number)));
            assert_eq!(roots, [side - 1, side]);
        }
    }
}
