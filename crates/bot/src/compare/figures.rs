//! The statistics of paired games: mean scores, tile rates and a verdict.

use std::cmp::Ordering;
use std::iter::successors;

use replay2048_core::Game;
use serde::Serialize;

use crate::statistics::{Estimate, Sample, rate, rate_difference};

/// The final score and largest tile of one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    score: u64,
    max_tile: u64,
}

impl Outcome {
    /// A game with this final score and largest tile.
    pub fn new(score: u64, max_tile: u64) -> Self {
        Self { score, max_tile }
    }
}

impl From<&Game> for Outcome {
    fn from(game: &Game) -> Self {
        Self::new(game.score(), game.board().max_tile())
    }
}

/// One figure for each side, and B's minus A's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Contrast {
    /// A's figure.
    pub a: Estimate,
    /// B's figure.
    pub b: Estimate,
    /// B's figure minus A's. Its interval is computed from the pairs, not from the intervals of `a`
    /// and `b`.
    pub difference: Estimate,
}

/// How often each side made a tile.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct TileRates {
    /// The tile's value.
    pub tile: u64,
    /// The shares of games that made it or a larger one, from 0 to 1.
    #[serde(flatten)]
    pub rates: Contrast,
}

/// What the scores show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The interval of the difference lies below zero.
    AHigher,
    /// The interval lies above zero.
    BHigher,
    /// The interval contains zero.
    Unclear,
    /// There are enough pairs, and the two scores of each are equal.
    Same,
    /// Fewer than [`Figures::FEWEST_PAIRS`] pairs were played, or fewer than that have different
    /// scores.
    TooFew,
}

/// The scores and tiles of two sides, over the same pairs of games.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Figures {
    /// How many pairs there are.
    pub pairs: usize,
    /// The pairs in which A scored more.
    pub a_wins: usize,
    /// The pairs in which B scored more.
    pub b_wins: usize,
    /// The mean scores.
    pub score: Contrast,
    /// The rate of each tile, in ascending order, from the largest tile that every game made to the
    /// largest that any game made.
    pub tiles: Vec<TileRates>,
    /// What the scores show.
    pub verdict: Verdict,
    /// For [`Verdict::Unclear`], how many more games on each side would have an 80% chance to
    /// settle it, if the true difference and spread are as measured. `None` for any other verdict,
    /// and for a difference at or next to zero.
    pub more_games: Option<u32>,
}

impl Figures {
    /// A verdict needs this many pairs whose scores differ. With fewer, the variance is too poorly
    /// known.
    pub const FEWEST_PAIRS: usize = 5;

    /// Computes the figures from pairs of A's game and B's. `None` if there are no pairs.
    pub fn of(pairs: &[(Outcome, Outcome)]) -> Option<Self> {
        let sample = |of: fn(f64, f64) -> f64| {
            Sample::of(pairs.iter().map(move |(a, b)| of(a.score as f64, b.score as f64)))
        };
        let differences = sample(|a, b| b - a)?;
        let score = Contrast {
            a: sample(|a, _| a)?.estimate(),
            b: sample(|_, b| b)?.estimate(),
            difference: differences.estimate(),
        };
        let count = |order| pairs.iter().filter(|(a, b)| a.score.cmp(&b.score) == order).count();
        let (a_wins, b_wins) = (count(Ordering::Greater), count(Ordering::Less));
        let verdict = match (a_wins + b_wins, score.difference.interval) {
            (0, _) if pairs.len() >= Self::FEWEST_PAIRS => Verdict::Same,
            (..Self::FEWEST_PAIRS, _) => Verdict::TooFew,
            (_, Some([low, _])) if low > 0.0 => Verdict::BHigher,
            (_, Some([_, high])) if high < 0.0 => Verdict::AHigher,
            _ => Verdict::Unclear,
        };
        let smallest = pairs.iter().map(|(a, b)| a.max_tile.min(b.max_tile)).min()?.max(2);
        let largest = pairs.iter().map(|(a, b)| a.max_tile.max(b.max_tile)).max()?;
        let tiles = successors(Some(smallest), |tile| tile.checked_mul(2));
        let tiles = tiles.take_while(|&tile| tile <= largest);
        Some(Self {
            pairs: pairs.len(),
            a_wins,
            b_wins,
            score,
            tiles: tiles.map(|tile| TileRates::of(tile, pairs)).collect(),
            verdict,
            more_games: differences.extra_samples_needed().filter(|_| verdict == Verdict::Unclear),
        })
    }
}

impl TileRates {
    fn of(tile: u64, pairs: &[(Outcome, Outcome)]) -> Self {
        let (mut both, mut only_a, mut only_b) = (0, 0, 0);
        for (a, b) in pairs {
            match (a.max_tile >= tile, b.max_tile >= tile) {
                (true, true) => both += 1,
                (true, false) => only_a += 1,
                (false, true) => only_b += 1,
                (false, false) => {}
            }
        }
        let rates = Contrast {
            a: rate(both + only_a, pairs.len()),
            b: rate(both + only_b, pairs.len()),
            difference: rate_difference(only_a, only_b, pairs.len()),
        };
        Self { tile, rates }
    }
}
