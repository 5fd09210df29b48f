//! The model of tight coding: a softmax over the legal moves, learned during the game.
//!
//! It is all integers, so every platform gets the same bits. It starts with no opinions, and so
//! suits any corner, style and size.

use replay2048_core::{Board, Direction};

use super::features::{self, FEATURES, Look, VALUES};

/// Scores are binary logarithms of odds, in units of 1/`ONE`.
const ONE: i64 = 4096;
/// The likeliest move has this weight, before all gain 1 so that none is impossible.
const TOP_WEIGHT: i64 = 8192;
const STEP: i64 = 900;
/// Keeps the first few errors from counting for too much.
const PRIOR_EVIDENCE: u64 = 1 << 25;

#[derive(Clone, Copy, Default)]
struct Opinion {
    score: i64,
    /// The squared errors so far. The more there were, the less the next one changes the score.
    evidence: u64,
}

pub(super) struct Model {
    opinions: Vec<[Opinion; VALUES]>,
    /// The last move, and the one before.
    history: [Direction; 2],
}

pub(super) struct Forecast {
    /// By direction; 0 for an illegal move.
    pub(super) weights: [u32; 4],
    options: [Option<(Board, [usize; FEATURES])>; 4],
}

impl Forecast {
    pub(super) fn board_after(&self, direction: Direction) -> Option<&Board> {
        self.options[direction as usize].as_ref().map(|(board, _)| board)
    }
}

impl Model {
    pub(super) fn new() -> Self {
        Self { opinions: vec![[Opinion::default(); VALUES]; FEATURES], history: [Direction::Up; 2] }
    }

    pub(super) fn forecast(&self, board: &Board) -> Forecast {
        let slides = Direction::ALL.map(|direction| board.slide(direction));
        let look = Look::new(board, &slides, self.history);
        let options = Direction::ALL.map(|way| {
            slides[way as usize].map(|slide| (slide.board, features::of(&look, way, &slide)))
        });
        let score = |values: &[usize; FEATURES]| {
            self.opinions
                .iter()
                .zip(values)
                .map(|(opinions, &value)| opinions[value].score)
                .sum::<i64>()
        };
        let scores =
            options.each_ref().map(|option| option.as_ref().map(|(_, values)| score(values)));
        let best = scores.into_iter().flatten().max().unwrap_or(0);
        Forecast {
            weights: scores.map(|score| score.map_or(0, |score| weight(best - score))),
            options,
        }
    }

    pub(super) fn learn(&mut self, forecast: &Forecast, played: Direction) {
        self.history = [played, self.history[0]];
        let total: u32 = forecast.weights.iter().sum();
        for (direction, option) in Direction::ALL.into_iter().zip(&forecast.options) {
            let Some((_, values)) = option else { continue };
            let expected = i64::from(forecast.weights[direction as usize]) * ONE / i64::from(total);
            let error = if direction == played { ONE } else { 0 } - expected;
            for (opinions, &value) in self.opinions.iter_mut().zip(values) {
                let opinion = &mut opinions[value];
                opinion.evidence += error.unsigned_abs().pow(2);
                opinion.score += STEP * error / (opinion.evidence + PRIOR_EVIDENCE).isqrt() as i64;
            }
        }
    }
}

/// About `TOP_WEIGHT` halved `behind / ONE` times, on straight lines between whole halvings.
fn weight(behind: i64) -> u32 {
    let (whole, part) = (behind / ONE, behind % ONE);
    ((TOP_WEIGHT - part) >> whole.min(14)) as u32 + 1
}
