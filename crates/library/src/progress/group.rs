//! The figures of one size and rule set.

use std::iter;

use replay2048_core::Variant;
use replay2048_record::Timestamp;

use super::Played;
use crate::Reviews;

const MOST_RUNS: usize = 32;

/// The player's games of one size and rule set, either played here or claimed.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// The size and rule set.
    pub variant: Variant,
    /// Whether these are claimed imports.
    pub claimed: bool,
    /// The figures of all the games.
    pub overall: Figures,
    /// Each tile from the largest that was made, down to the largest that every game made.
    pub stages: Vec<Stage>,
    /// The figures of up to 32 even runs of games, the oldest first.
    pub history: Vec<Figures>,
}

/// What one or more games add up to.
#[derive(Clone, Debug, PartialEq)]
pub struct Figures {
    /// How many there are.
    pub games: usize,
    /// The highest score.
    pub best_score: u64,
    /// The mean score.
    pub mean_score: f64,
    /// The median score.
    pub median_score: f64,
    /// The mean of the accuracies that are known, from 0 to 100.
    pub accuracy: Option<f64>,
    /// How many of the games that is the mean of.
    pub reviewed: usize,
    /// All the timed moves, divided by the time that they took.
    pub moves_per_second: Option<f64>,
    /// When the first and the last of the dated games started.
    pub dates: Option<[Timestamp; 2]>,
}

/// How many games got as far as a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stage {
    /// Its value.
    pub tile: u64,
    /// The games that made it.
    pub reached: usize,
    /// The games that were lost with it as their largest.
    pub lost: usize,
}

impl Figures {
    /// The games are in order of date, and there is at least one.
    fn of(games: &[&Played], reviews: &Reviews) -> Self {
        let count = games.len();
        let mut scores: Vec<_> = games.iter().map(|game| game.score).collect();
        scores.sort_unstable();
        let known: Vec<_> = games.iter().filter_map(|it| reviews.of_id(&it.id)?.accuracy).collect();
        let timed = || games.iter().filter(|game| game.millis > 0);
        let seconds: f64 = timed().map(|game| game.millis as f64 / 1000.0).sum();
        let moves: f64 = timed().map(|game| game.timed_moves as f64).sum();
        let dates = || games.iter().filter_map(|game| game.started);
        Self {
            games: count,
            best_score: scores[count - 1],
            mean_score: scores.iter().map(|&it| it as f64).sum::<f64>() / count as f64,
            median_score: f64::midpoint(scores[(count - 1) / 2] as f64, scores[count / 2] as f64),
            accuracy: (!known.is_empty()).then(|| known.iter().sum::<f64>() / known.len() as f64),
            reviewed: known.len(),
            moves_per_second: (seconds > 0.0).then(|| moves / seconds),
            dates: dates().next().zip(dates().next_back()).map(Into::into),
        }
    }
}

impl Group {
    /// The games are in order of date, and there is at least one.
    pub(super) fn of(games: &[&Played], reviews: &Reviews) -> Self {
        let ends = || games.iter().map(|game| game.tile);
        let least = ends().min().unwrap_or(0).max(1);
        let tiles = iter::successors(ends().max(), |tile| Some(tile / 2));
        let stage = |tile| Stage {
            tile,
            reached: ends().filter(|&end| end >= tile).count(),
            lost: ends().filter(|&end| end == tile).count(),
        };
        let runs = games.len().min(MOST_RUNS);
        let start = |run: usize| run * games.len() / runs;
        Self {
            variant: games[0].variant,
            claimed: games[0].is_claimed,
            overall: Figures::of(games, reviews),
            stages: tiles.take_while(|&tile| tile >= least).map(stage).collect(),
            history: (0..runs)
                .map(|run| Figures::of(&games[start(run)..start(run + 1)], reviews))
                .collect(),
        }
    }

    pub(super) fn holds(&self, game: &Played) -> bool {
        (self.variant, self.claimed) == (game.variant, game.is_claimed)
    }

    /// The stage at which the most games were lost. Of equals, it is the earliest.
    pub fn usually_lost_at(&self) -> Option<Stage> {
        self.stages.iter().copied().max_by_key(|stage| stage.lost)
    }
}
