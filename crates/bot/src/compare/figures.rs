//! The statistics of two sides' games: mean scores, tile rates and a verdict.

use std::cmp::Ordering;

use serde::Serialize;

use crate::results::Outcome;
use crate::statistics::{
    Confidence, Difference, Estimate, Sample, rate, rate_difference, tiles_between,
    unpaired_rate_difference,
};

/// One figure for each side, and B's minus A's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Contrast {
    /// A's figure.
    pub a: Estimate,
    /// B's figure.
    pub b: Estimate,
    /// B's figure minus A's. If the games are paired, its interval is computed from the pairs.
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
    /// A side has fewer than [`Figures::FEWEST_PAIRS`] games, or fewer pairs than that have different
    /// scores.
    TooFew,
}

/// The scores and tiles of two sides.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Figures {
    /// How many of A's games count.
    pub a_games: usize,
    /// How many of B's games count.
    pub b_games: usize,
    /// How many pairs there are, or 0 if the games are not paired.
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
        let (a, b): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
        Self::new(&a, &b, true, Confidence::default())
    }

    /// Computes the figures from games that are not paired. `None` if a side has no games.
    pub fn unpaired(a: &[Outcome], b: &[Outcome]) -> Option<Self> {
        Self::new(a, b, false, Confidence::default())
    }

    pub(super) fn new(
        a: &[Outcome],
        b: &[Outcome],
        is_paired: bool,
        confidence: Confidence,
    ) -> Option<Self> {
        let sample = |games: &[Outcome]| Sample::of(games.iter().map(|game| game.score as f64));
        let (of_a, of_b) = (sample(a)?, sample(b)?);
        let pairs = a.iter().zip(b).take(if is_paired { a.len() } else { 0 });
        let difference = Sample::of(pairs.clone().map(|(a, b)| b.score as f64 - a.score as f64))
            .map_or(Difference::Unpaired(of_a, of_b), Difference::Paired);
        let score = Contrast {
            a: of_a.estimate(),
            b: of_b.estimate(),
            difference: difference.estimate(confidence),
        };
        let count = |order| pairs.clone().filter(|(a, b)| a.score.cmp(&b.score) == order).count();
        let (a_wins, b_wins) = (count(Ordering::Greater), count(Ordering::Less));
        let telling = if is_paired { a_wins + b_wins } else { a.len().min(b.len()) };
        let verdict = match (telling, score.difference.interval) {
            (0, _) if pairs.len() >= Self::FEWEST_PAIRS => Verdict::Same,
            (..Self::FEWEST_PAIRS, _) => Verdict::TooFew,
            (_, Some([low, _])) if low > 0.0 => Verdict::BHigher,
            (_, Some([_, high])) if high < 0.0 => Verdict::AHigher,
            _ => Verdict::Unclear,
        };
        let tiles = tiles_between(a.iter().chain(b).map(|game| game.max_tile));
        let more_games = difference.extra_samples_needed(confidence);
        Some(Self {
            a_games: a.len(),
            b_games: b.len(),
            pairs: pairs.len(),
            a_wins,
            b_wins,
            score,
            tiles: tiles.map(|tile| TileRates::of(tile, [a, b], is_paired, confidence)).collect(),
            verdict,
            more_games: more_games.filter(|_| verdict == Verdict::Unclear),
        })
    }
}

impl TileRates {
    fn of(tile: u64, [a, b]: [&[Outcome]; 2], is_paired: bool, confidence: Confidence) -> Self {
        let has_made = |game: &Outcome| game.max_tile >= tile;
        let [made_a, made_b] = [a, b].map(|games| games.iter().filter(|it| has_made(it)).count());
        let difference = if is_paired {
            let both = a.iter().zip(b).filter(|(a, b)| has_made(a) && has_made(b)).count();
            rate_difference(made_a - both, made_b - both, a.len(), confidence)
        } else {
            unpaired_rate_difference([(made_a, a.len()), (made_b, b.len())], confidence)
        };
        Self {
            tile,
            rates: Contrast { a: rate(made_a, a.len()), b: rate(made_b, b.len()), difference },
        }
    }
}
