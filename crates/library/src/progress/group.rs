//! The statistics of the player's games of one size and rule set.

use std::iter;

use replay2048_analysis::Review;
use replay2048_core::Variant;
use replay2048_record::Timestamp;

use super::CountedGame;
use crate::Reviews;

/// The most periods that a group's history is divided into.
const MAX_PERIODS: usize = 32;

/// The player's games of one size and rule set, either played here or claimed.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// The size and rule set.
    pub variant: Variant,
    /// Whether these are claimed imports.
    pub claimed: bool,
    /// The figures of all the games.
    pub overall: Figures,
    /// A stage for each tile, from the largest that any game made down to the largest that every
    /// game made.
    pub stages: Vec<Stage>,
    /// The figures of up to 32 periods, the oldest first. The games are divided evenly among them.
    pub history: Vec<Figures>,
}

/// The statistics of one or more games.
#[derive(Clone, Debug, PartialEq)]
pub struct Figures {
    /// The number of games.
    pub games: usize,
    /// The highest score.
    pub best_score: u64,
    /// The mean score.
    pub mean_score: f64,
    /// The median score.
    pub median_score: f64,
    /// The mean of the accuracies that are known, from 0 to 100.
    pub accuracy: Option<f64>,
    /// The number of games whose accuracy is known.
    pub reviewed: usize,
    /// Whether the accuracy means little, since few choices mattered in those games.
    pub is_accuracy_weak: bool,
    /// The number of timed moves, divided by the time that they took.
    pub moves_per_second: Option<f64>,
    /// When the first and the last game started, of those that have a date.
    pub dates: Option<[Timestamp; 2]>,
}

/// How many games got as far as a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stage {
    /// The tile's value.
    pub tile: u64,
    /// The number of games that made the tile.
    pub reached: usize,
    /// The number of games that were lost with this as their largest tile.
    pub lost: usize,
}

impl Figures {
    /// `games` must be in order of date, and must not be empty.
    fn of(games: &[&CountedGame], reviews: &Reviews) -> Self {
        let count = games.len();
        let mut scores: Vec<_> = games.iter().map(|game| game.score).collect();
        scores.sort_unstable();
        let summaries = || games.iter().filter_map(|game| reviews.of_id(&game.id));
        let known: Vec<_> = summaries().filter_map(|summary| summary.accuracy).collect();
        let accuracy = (!known.is_empty()).then(|| known.iter().sum::<f64>() / known.len() as f64);
        let decisions = summaries().map(|summary| summary.decisions).sum();
        let timed = || games.iter().filter(|game| game.millis > 0);
        let seconds: f64 = timed().map(|game| game.millis as f64 / 1000.0).sum();
        let moves: f64 = timed().map(|game| game.timed_moves as f64).sum();
        let dates = || games.iter().filter_map(|game| game.started);
        Self {
            games: count,
            best_score: scores[count - 1],
            mean_score: scores.iter().map(|&score| score as f64).sum::<f64>() / count as f64,
            median_score: f64::midpoint(scores[(count - 1) / 2] as f64, scores[count / 2] as f64),
            accuracy,
            reviewed: known.len(),
            is_accuracy_weak: accuracy
                .is_some_and(|accuracy| Review::means_little(accuracy, decisions)),
            moves_per_second: (seconds > 0.0).then(|| moves / seconds),
            dates: dates().next().zip(dates().next_back()).map(Into::into),
        }
    }
}

impl Group {
    /// `games` must be in order of date, and must not be empty.
    pub(super) fn of(games: &[&CountedGame], reviews: &Reviews) -> Self {
        let largest_tiles = || games.iter().map(|game| game.tile);
        let smallest = largest_tiles().min().unwrap_or(0).max(1);
        let tiles = iter::successors(largest_tiles().max(), |tile| Some(tile / 2));
        let stage = |tile| Stage {
            tile,
            reached: largest_tiles().filter(|&largest| largest >= tile).count(),
            lost: largest_tiles().filter(|&largest| largest == tile).count(),
        };
        let periods = games.len().min(MAX_PERIODS);
        let start = |period: usize| period * games.len() / periods;
        Self {
            variant: games[0].variant,
            claimed: games[0].is_claimed,
            overall: Figures::of(games, reviews),
            stages: tiles.take_while(|&tile| tile >= smallest).map(stage).collect(),
            history: (0..periods)
                .map(|period| Figures::of(&games[start(period)..start(period + 1)], reviews))
                .collect(),
        }
    }

    pub(super) fn contains(&self, game: &CountedGame) -> bool {
        (self.variant, self.claimed) == (game.variant, game.is_claimed)
    }

    /// The stage at which the most games were lost. In a tie, it is the one with the smallest tile.
    pub fn usually_lost_at(&self) -> Option<Stage> {
        self.stages.iter().copied().max_by_key(|stage| stage.lost)
    }
}
