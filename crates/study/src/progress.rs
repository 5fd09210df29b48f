//! Statistics of the player's games, by size and rule set.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use replay2048_record::text::{counted, grouped};
use serde::Serialize;

use crate::{Accuracies, Catalogue, Kind, Listing};

const MOST_PERIODS: usize = 40;
const MOST_TILES: usize = 5;

/// The player's games of one size and rule set, either played here or claimed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Progress {
    /// The size and rule set.
    pub variant: String,
    /// Whether these are claimed imports.
    pub claimed: bool,
    /// The figures of all the games.
    #[serde(flatten)]
    pub overall: Period,
    /// The largest tiles that games ended with, the largest first.
    pub tiles: Vec<TileRate>,
    /// The same figures for runs of consecutive games, the oldest first.
    pub history: Vec<Period>,
}

/// The figures of one or more games.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Period {
    /// How many there are.
    pub games: usize,
    /// The highest score.
    pub best: u64,
    /// The mean score.
    pub mean: f64,
    /// The median score.
    pub median: f64,
    /// The mean accuracy of those that have been reviewed.
    pub accuracy: Option<f64>,
    /// How many have been reviewed.
    pub reviewed: usize,
    /// The speed over all timed moves.
    pub moves_per_second: Option<f64>,
}

/// How often a tile was made.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TileRate {
    /// Its value.
    pub tile: u64,
    /// The games that made it.
    pub reached: usize,
    /// The games that ended with no larger one.
    pub lost: usize,
}

pub(crate) fn counts(game: &Listing) -> bool {
    use Kind::{Assisted, Bot, Rejected, SetUp, Speedrun, Unfinished};
    (game.is(Kind::Claimed) || game.is(Kind::Own) && game.facts.is_checkable)
        && ![Assisted, Bot, Rejected, SetUp, Speedrun, Unfinished].into_iter().any(|it| game.is(it))
}

impl Period {
    fn of(games: &[&Listing], accuracies: &Accuracies) -> Self {
        let facts = || games.iter().map(|game| &game.facts);
        let mut scores: Vec<_> = facts().map(|it| it.score).collect();
        scores.sort_unstable();
        let count = scores.len();
        let known: Vec<f64> = facts().filter_map(|it| *accuracies.0.get(&it.id)?).collect();
        let seconds: f64 = facts().map(|it| it.millis as f64 / 1000.0).sum();
        let moves: f64 = facts().map(|it| it.timed_moves as f64).sum();
        Self {
            games: count,
            best: scores[count - 1],
            mean: scores.iter().map(|&it| it as f64).sum::<f64>() / count as f64,
            median: (scores[(count - 1) / 2] as f64 + scores[count / 2] as f64) / 2.0,
            accuracy: (!known.is_empty()).then(|| known.iter().sum::<f64>() / known.len() as f64),
            reviewed: known.len(),
            moves_per_second: (seconds > 0.0).then(|| moves / seconds),
        }
    }
}

impl Progress {
    /// Each group of games that count, the largest group first.
    pub fn of(catalogue: &Catalogue, accuracies: &Accuracies) -> Vec<Self> {
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let mut seen = HashSet::new();
        for game in
            catalogue.games.iter().rev().filter(|it| counts(it) && seen.insert(&it.facts.id))
        {
            groups.entry((game.is(Kind::Claimed), &game.facts.variant)).or_default().push(game);
        }
        let mut all = Vec::new();
        for ((claimed, variant), mut games) in groups {
            games.sort_by_key(|game| game.facts.started);
            let ends = || games.iter().map(|game| game.facts.tile);
            let rate = |tile| TileRate {
                tile,
                reached: ends().filter(|&end| end >= tile).count(),
                lost: ends().filter(|&end| end == tile).count(),
            };
            let runs = games.rchunks(games.len().div_ceil(MOST_PERIODS)).rev();
            all.push(Self {
                variant: variant.clone(),
                claimed,
                overall: Period::of(&games, accuracies),
                tiles: ends().collect::<BTreeSet<_>>().into_iter().rev().map(rate).collect(),
                history: runs.map(|run| Period::of(run, accuracies)).collect(),
            });
        }
        all.sort_by_key(|group| Reverse(group.overall.games));
        all
    }

    /// A heading, and then the figures and charts, in lines of at most 78 columns.
    pub fn lines(&self) -> Vec<String> {
        let all = &self.overall;
        let whose = if self.claimed { "claimed" } else { "played here" };
        let whole = |score: f64| grouped(score.round() as u64);
        let mut lines = vec![
            format!("{} · {whose} · {}", self.variant, counted(all.games, "game")),
            format!(
                "Best {} · mean {} · median {}",
                grouped(all.best),
                whole(all.mean),
                whole(all.median)
            ),
            format!("Score     {}  oldest to newest", self.chart(|it| Some(it.mean))),
        ];
        lines.push(all.accuracy.map_or("Accuracy  not reviewed yet".into(), |accuracy| {
            format!(
                "Accuracy  {}  {accuracy:.1}% in {}",
                self.chart(|it| it.accuracy),
                counted(all.reviewed, "game")
            )
        }));
        lines.extend(all.moves_per_second.map(|speed| {
            format!("Speed     {}  {speed:.1} moves a second", self.chart(|it| it.moves_per_second))
        }));
        lines.extend(self.tiles.iter().take(MOST_TILES).map(|it| {
            let bar = "█".repeat((it.reached * 30).div_ceil(all.games));
            format!(
                "{:>8}  {bar:<30} made in {:.1}%",
                it.tile,
                it.reached as f64 * 100.0 / all.games as f64
            )
        }));
        lines.extend(self.tiles.iter().max_by_key(|it| it.lost).map(|it| {
            format!(
                "Most often lost between {} and {}: {}",
                it.tile,
                it.tile.saturating_mul(2),
                counted(it.lost, "game")
            )
        }));
        lines
    }

    fn chart(&self, figure: fn(&Period) -> Option<f64>) -> String {
        const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
        let values = || self.history.iter().map(figure);
        let low = values().flatten().fold(f64::INFINITY, f64::min);
        let span = values().flatten().fold(low, f64::max) - low;
        let bar = |value: f64| {
            BARS[if span > 0.0 { ((value - low) / span * 7.0).round() as usize } else { 3 }]
        };
        values().map(|value| value.map_or('·', bar)).collect()
    }
}
