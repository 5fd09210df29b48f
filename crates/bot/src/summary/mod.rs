//! One player's result, in a form that can be published: the mean score with its interval, the rate of
//! each tile, how the games ended, and which are missing.
//!
//! ```
//! use replay2048_bot::summary::{Games, Summary};
//! use replay2048_record::{Demands, Source};
//!
//! let files = ["seed: 1\nLDRU", "seed: 4\nLD"].map(|text| Source::reader("game", text.as_bytes()));
//! let summary = Summary::of(&Games::read(&files, &Demands::default(), |_| ()), None);
//! assert_eq!(summary.groups[0].seeds.as_ref().unwrap().missing_seeds.to_string(), "2-3");
//! ```

mod seeds;
mod text;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use replay2048_core::{Origin, Rules, Size};
use serde::Serialize;

pub use self::seeds::{ParseSeedsError, SeedCheck, Seeds};
pub use self::text::{decimals, points, share};
use crate::results::{GameResult, Kind, as_text};
pub use crate::results::{Games, LeftOut, Reason, Side, is_other_file};
pub use crate::statistics::Estimate;
use crate::statistics::{Sample, rate, tiles_between};

/// A player's games, summed up. It serialises and displays as `summary` prints it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// What became of the entries.
    #[serde(flatten)]
    pub side: Side,
    /// Whether every replay passed, and the games can be checked and have no gap or repeat.
    pub complete: bool,
    /// The figures of each size and rule set, with set-up games apart.
    pub groups: Vec<Aggregate>,
}

/// The figures of games whose scores can be averaged. An unfinished game counts at the score where it
/// stopped.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Aggregate {
    /// The board size.
    #[serde(serialize_with = "as_text")]
    pub size: Size,
    /// The rule set.
    #[serde(serialize_with = "as_text")]
    pub rules: Rules,
    /// Whether the games start from set-up boards.
    pub set_up: bool,
    /// How many games there are.
    pub games: usize,
    /// The mean score.
    pub score: Estimate,
    /// The median score.
    pub median: f64,
    /// The lowest score.
    pub lowest: u64,
    /// The highest score.
    pub highest: u64,
    /// The moves of all the games.
    pub moves: u64,
    /// The rate of each tile, from the largest that every game made to the largest that any made.
    pub tiles: Vec<TileRate>,
    /// How many games ended in each way. A file shows only whether its game is `over` or
    /// `unfinished`, unless a seal or whoever played it says why.
    pub endings: BTreeMap<&'static str, usize>,
    /// How many games a referee dealt and sealed.
    pub sealed: usize,
    /// The keys of those referees.
    pub referees: BTreeSet<String>,
    /// How many attempts are missing before a player's last one here.
    pub missing_attempts: usize,
    /// How many games list their tiles with no seal, so that anyone could have chosen them.
    pub listed: usize,
    /// Which seeds are missing or repeated. It is `None` if no game has a seed.
    pub seeds: Option<SeedCheck>,
}

/// How often a tile was made.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct TileRate {
    /// The tile's value.
    pub tile: u64,
    /// The share of games that made it or a larger one, from 0 to 1.
    pub rate: Estimate,
}

impl Summary {
    /// Sums up the games. If seeds are `asked` for, only whole games on those count.
    pub fn of(games: &Games, asked: Option<&Seeds>) -> Self {
        let (mut side, mut kinds) = (games.side.clone(), BTreeMap::<_, Vec<_>>::new());
        for entry in &games.passed {
            let seed = entry.result.origin.seed();
            if asked.is_none_or(|asked| seed.is_some_and(|seed| asked.contains(seed))) {
                kinds.entry(entry.result.kind).or_default().push(&entry.result);
            } else {
                side.leave_out(&entry.file, Reason::OtherSeed);
            }
        }
        let groups = kinds.iter().filter_map(|(&kind, games)| Aggregate::of(kind, games, asked));
        Self::new(side.sorted(), groups.collect())
    }

    pub(crate) fn new(side: Side, groups: Vec<Aggregate>) -> Self {
        let complete = !side.left_out.iter().any(LeftOut::is_failure)
            && groups.iter().all(|group| group.is_checkable() && !group.has_gaps_or_repeats());
        Self { side, complete, groups }
    }
}

impl Aggregate {
    /// `None` if there are no games.
    pub(crate) fn of(kind: Kind, games: &[&GameResult], asked: Option<&Seeds>) -> Option<Self> {
        let mut scores: Vec<u64> = games.iter().map(|game| game.outcome.score).collect();
        scores.sort_unstable();
        let score = Sample::of(scores.iter().map(|&score| score as f64))?.estimate();
        let max_tiles = games.iter().map(|game| game.outcome.max_tile);
        let tile_rate = |tile| {
            let made = max_tiles.clone().filter(|&max| max >= tile).count();
            TileRate { tile, rate: rate(made, games.len()) }
        };
        let mut endings = BTreeMap::new();
        games.iter().for_each(|game| *endings.entry(game.ending).or_default() += 1);
        let attempts = games.iter().filter_map(|game| game.attempt.as_deref());
        let is_listed = |origin| matches!(origin, Origin::Listed | Origin::ListedSetUp);
        Some(Self {
            size: kind.variant.size(),
            rules: kind.variant.rules(),
            set_up: kind.is_set_up,
            games: games.len(),
            score,
            median: (scores[(scores.len() - 1) / 2] as f64 + scores[scores.len() / 2] as f64) / 2.0,
            lowest: *scores.first()?,
            highest: *scores.last()?,
            moves: games.iter().map(|game| game.moves as u64).sum(),
            tiles: tiles_between(max_tiles.clone()).map(tile_rate).collect(),
            endings,
            sealed: attempts.clone().count(),
            referees: attempts.map(|((key, ..), _)| key.to_string()).collect(),
            missing_attempts: missing_attempts(games),
            listed: games.iter().filter(|game| is_listed(game.origin)).count(),
            seeds: check_seeds(games, asked),
        })
    }

    /// How many games are known to be missing, whether seeds or attempts.
    pub fn missing(&self) -> u64 {
        let seeds = self.seeds.as_ref().map_or(0, |seeds| seeds.missing);
        seeds.saturating_add(self.missing_attempts as u64)
    }

    /// Whether there is a sign that the games were picked: one is missing, or a seed was played again.
    pub fn has_gaps_or_repeats(&self) -> bool {
        self.missing() > 0 || self.seeds.as_ref().is_some_and(|seeds| seeds.repeated > 0)
    }

    /// Whether the games' tiles can be checked, and so can whether any game is missing.
    pub fn is_checkable(&self) -> bool {
        let has_order = self.seeds.as_ref().is_none_or(|seeds| seeds.asked || seeds.one_run);
        has_order && self.listed == 0 && !self.set_up
    }
}

fn missing_attempts(games: &[&GameResult]) -> usize {
    let mut numbers = HashMap::<_, BTreeSet<u32>>::new();
    for (entrant, number) in games.iter().filter_map(|game| game.attempt.as_deref()) {
        numbers.entry(entrant).or_default().insert(*number);
    }
    let missing = |all: &BTreeSet<u32>| Some((*all.last()? as usize).saturating_sub(all.len()));
    numbers.values().filter_map(missing).sum()
}

fn check_seeds(games: &[&GameResult], asked: Option<&Seeds>) -> Option<SeedCheck> {
    let (mut starts, mut played, mut repeated) = (HashSet::new(), BTreeSet::new(), BTreeSet::new());
    for start in games.iter().filter_map(|game| game.start.as_ref()) {
        played.insert(start.seed);
        if !starts.insert(start) {
            repeated.insert(start.seed);
        }
    }
    (!played.is_empty()).then(|| SeedCheck::of(&played, &repeated, asked))
}
