//! Which seeds a run should have, and which of them it lacks.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::env::EPISODE_STRIDE;

/// Seeds that are further apart than this are taken to come from different runs.
const MAX_GAP: u64 = 1000;
/// Seeds that fall into more runs than this are taken to be scattered.
const MAX_RUNS: usize = 10;
/// The most missing or repeated seeds that are listed.
const MAX_LISTED: usize = 10_000;

/// A set of seeds. It parses from and displays as ranges, such as `1-100, 200`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Seeds(
    /// In order, and no two touch.
    Vec<RangeInclusive<u64>>,
);

/// The text was not a list of [`Seeds`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseSeedsError {
    /// A part is neither a seed nor a range.
    #[error("seeds are numbers or ranges with commas between them, such as 1-1000 or 1-10,42")]
    Malformed,
    /// A comma may group the digits of one number.
    #[error(
        "a comma may group digits or part two seeds; write 2500 for one, or \"2, 500\" for two"
    )]
    GroupedDigits,
    /// A range ends before it starts.
    #[error("a range of seeds must start with its lowest")]
    Backwards,
}

impl Seeds {
    fn of_ranges(mut ranges: Vec<RangeInclusive<u64>>) -> Self {
        ranges.sort_unstable_by_key(|range| *range.start());
        ranges.dedup_by(|next, kept| {
            let touches = next.start().saturating_sub(1) <= *kept.end();
            if touches {
                *kept = *kept.start()..=*kept.end().max(next.end());
            }
            touches
        });
        Self(ranges)
    }

    /// Whether a seed is in the set.
    pub fn contains(&self, seed: u64) -> bool {
        let later = self.0.partition_point(|range| *range.end() < seed);
        self.0.get(later).is_some_and(|range| range.contains(&seed))
    }

    /// The seeds in order.
    pub fn iter(&self) -> impl Iterator<Item = u64> {
        self.0.iter().cloned().flatten()
    }

    fn count(&self) -> u64 {
        let lengths = self.0.iter().map(|range| (range.end() - range.start()).saturating_add(1));
        lengths.fold(0, u64::saturating_add)
    }

    /// The first few ranges, and `...` if there are more.
    pub(super) fn abridged(&self, ranges: usize) -> String {
        let first = Self(self.0.iter().take(ranges).cloned().collect()).to_string();
        first + if self.0.len() > ranges { ", ..." } else { "" }
    }
}

impl FromIterator<u64> for Seeds {
    fn from_iter<I: IntoIterator<Item = u64>>(seeds: I) -> Self {
        Self::of_ranges(seeds.into_iter().map(|seed| seed..=seed).collect())
    }
}

impl FromStr for Seeds {
    type Err = ParseSeedsError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let digits = |symbols: &mut dyn Iterator<Item = char>| {
            symbols.take_while(char::is_ascii_digit).count()
        };
        let may_group = |(at, _)| {
            matches!(
                (digits(&mut text[..at].chars().rev()), digits(&mut text[at + 1..].chars())),
                (1..=3, 3)
            )
        };
        if text.match_indices(',').any(may_group) {
            return Err(ParseSeedsError::GroupedDigits);
        }
        let seed = |digits: &str| digits.trim().parse().map_err(|_| ParseSeedsError::Malformed);
        let range = |part: &str| {
            let (first, last) = part.split_once(['-', '–']).unwrap_or((part, part));
            let range = seed(first)?..=seed(last)?;
            if range.is_empty() { Err(ParseSeedsError::Backwards) } else { Ok(range) }
        };
        text.split(',').map(range).collect::<Result<_, _>>().map(Self::of_ranges)
    }
}

impl fmt::Display for Seeds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, range) in self.0.iter().enumerate() {
            write!(f, "{}{}", if index == 0 { "" } else { ", " }, range.start())?;
            if range.start() < range.end() {
                write!(f, "-{}", range.end())?;
            }
        }
        Ok(())
    }
}

/// Seeds are strings in JSON, since JavaScript's numbers cannot hold them all.
impl Serialize for Seeds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// How the seeds of some games compare with those that they should have.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct SeedCheck {
    /// The seeds that were asked for, or else the ranges that the games span. It is `None` if they
    /// are too scattered to tell.
    pub expected: Option<Seeds>,
    /// Whether they were asked for, and not inferred.
    pub asked: bool,
    /// Whether they are inferred from one run. Between two runs, any number of games may be missing.
    pub one_run: bool,
    /// How many games are later episodes of an [environment](crate::env) that began on one of those.
    pub later_episodes: usize,
    /// How many seeds have no game.
    pub missing: u64,
    /// Up to 10,000 of them.
    pub missing_seeds: Seeds,
    /// How many seeds have several different games.
    pub repeated: usize,
    /// Up to 10,000 of them.
    pub repeated_seeds: Seeds,
}

impl SeedCheck {
    /// Every seed in `played` must be among those that were `asked` for, if any were.
    pub(super) fn of(
        played: &BTreeSet<u64>,
        repeated: &BTreeSet<u64>,
        asked: Option<&Seeds>,
    ) -> Self {
        let check = Self {
            repeated: repeated.len(),
            repeated_seeds: repeated.iter().copied().take(MAX_LISTED).collect(),
            ..Self::default()
        };
        let lacking = |all: &mut dyn Iterator<Item = u64>| {
            all.filter(|seed| !played.contains(seed)).take(MAX_LISTED).collect()
        };
        if let Some(asked) = asked {
            return Self {
                expected: Some(asked.clone()),
                asked: true,
                missing: asked.count() - played.len() as u64,
                missing_seeds: lacking(&mut asked.iter()),
                ..check
            };
        }
        let runs = Run::find_all(played);
        if runs.len() > MAX_RUNS {
            return check;
        }
        let expected = Seeds::of_ranges(runs.iter().map(|run| run.firsts.clone()).collect());
        let later: u64 = runs.iter().flat_map(|run| run.later_episodes.values()).sum();
        Self {
            later_episodes: played.iter().filter(|&&seed| !expected.contains(seed)).count(),
            missing: (expected.count() + later).saturating_sub(played.len() as u64),
            missing_seeds: lacking(&mut runs.iter().flat_map(Run::seeds)),
            expected: Some(expected),
            one_run: runs.len() == 1,
            ..check
        }
    }
}

/// Games on consecutive seeds, each of which may have been followed by more episodes.
struct Run {
    firsts: RangeInclusive<u64>,
    /// For a first seed, how many episodes are known to have followed it.
    later_episodes: BTreeMap<u64, u64>,
}

impl Run {
    fn find_all(played: &BTreeSet<u64>) -> Vec<Self> {
        let (place, episode) = (|seed| seed % EPISODE_STRIDE, |seed| seed / EPISODE_STRIDE);
        let mut seeds = Vec::from_iter(played.iter().copied());
        seeds.sort_by_key(|&seed| place(seed));
        let mut runs = Vec::new();
        for near in seeds.chunk_by_mut(|&one, &next| place(next) - place(one) <= MAX_GAP) {
            near.sort_unstable();
            for run in near.chunk_by(|&one, &next| episode(next) - episode(one) <= MAX_GAP) {
                let later = |seed| episode(seed) - episode(run[0]);
                let first = |seed| seed - later(seed) * EPISODE_STRIDE;
                let mut later_episodes = BTreeMap::new();
                // The seeds ascend, so each one's last episode is inserted last.
                later_episodes.extend(run.iter().map(|&seed| (first(seed), later(seed))));
                let ends = later_episodes.keys().next().zip(later_episodes.keys().last());
                let firsts = ends.map(|(&lowest, &highest)| lowest..=highest);
                runs.extend(firsts.map(|firsts| Self { firsts, later_episodes }));
            }
        }
        runs
    }

    fn seeds(&self) -> impl Iterator<Item = u64> {
        self.firsts.clone().flat_map(|first| {
            let later = self.later_episodes.get(&first).copied().unwrap_or(0);
            (0..=later).map(move |episode| first + episode * EPISODE_STRIDE)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(played: impl IntoIterator<Item = u64>) -> (Option<String>, usize, u64, String) {
        let check = SeedCheck::of(&played.into_iter().collect(), &BTreeSet::new(), None);
        let expected = check.expected.map(|seeds| seeds.to_string());
        (expected, check.later_episodes, check.missing, check.missing_seeds.to_string())
    }

    #[test]
    fn gaps_are_missing_within_a_run_but_not_between_runs() {
        let runs = Some("1-9, 5001-5002".into());
        assert_eq!(check([1, 2, 6, 8, 9, 5001, 5002]), (runs, 0, 4, "3-5, 7".into()));
        assert_eq!(check([u64::MAX - 2, u64::MAX]).2, 1);
        assert_eq!(check((1..=11).map(|seed| seed * 7919)), (None, 0, 0, String::new()));
    }

    #[test]
    fn an_episode_is_missing_only_if_a_later_one_is_there() {
        let seed = |first: u64, episode: u64| first + episode * EPISODE_STRIDE;
        let played = [(5, 0), (5, 1), (5, 3), (6, 0), (7, 1), (8, 0)].map(|(a, b)| seed(a, b));
        assert_eq!(check(played), (Some("5-8".into()), 3, 2, format!("7, {}", seed(5, 2))));
    }

    #[test]
    fn seeds_parse_as_people_type_them() {
        let parsed = |text: &str| text.parse::<Seeds>().map(|seeds| seeds.to_string());
        assert_eq!(parsed("42, 1 – 10,11,3-5"), Ok("1-11, 42".into()));
        assert_eq!(parsed("1-2,500"), Err(ParseSeedsError::GroupedDigits));
        assert_eq!(parsed("9-1"), Err(ParseSeedsError::Backwards));
        assert_eq!(parsed("1..9"), Err(ParseSeedsError::Malformed));
        let all: Seeds = format!("0-{}", u64::MAX).parse().unwrap();
        assert_eq!((all.count(), all.contains(7)), (u64::MAX, true));
    }
}
