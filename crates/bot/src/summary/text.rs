//! A summary in words.

use std::fmt;

use replay2048_record::text::{counted, grouped};

use super::{Aggregate, Estimate, SeedCheck, Summary};

/// The most ranges of seeds that one line shows.
const SHOWN_RANGES: usize = 10;

/// Formats the size of a score, with one decimal if it is below 100.
pub fn points(value: f64) -> String {
    match value.abs() {
        size @ ..100.0 => format!("{size:.1}"),
        size => grouped(size.round() as u64),
    }
}

/// The decimals that a percentage of this many games needs, so that one game shows in it.
pub fn decimals(games: usize) -> usize {
    (games.saturating_sub(1).max(10).ilog10() - 1) as usize
}

/// Formats a share of this many games with its interval, as in `80% (62-91)`.
pub fn share(rate: Estimate, games: usize) -> String {
    let decimals = decimals(games);
    let [low, high] = rate.interval.unwrap_or([0.0, 1.0]).map(|end| 100.0 * end);
    format!("{:.decimals$}% ({low:.decimals$}-{high:.decimals$})", 100.0 * rate.value)
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let groups = self.groups.iter().map(Aggregate::to_string);
        let left_out = Some(self.side.describe_left_out().join("\n")).filter(|it| !it.is_empty());
        f.write_str(&Vec::from_iter(groups.chain(left_out)).join("\n\n"))
    }
}

impl fmt::Display for Aggregate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let boards = if self.set_up { " from set-up boards" } else { "" };
        let games = counted(self.games, "game");
        write!(f, "{} {}{boards}, {games}, with 95% intervals", self.size, self.rules)?;
        self.rows().iter().try_for_each(|(label, text)| write!(f, "\n{label:<12} {text}"))
    }
}

impl Aggregate {
    /// The mean score with its interval, as in `2,661 (2,400 to 2,922)`.
    pub fn mean(&self) -> String {
        let ends =
            |[low, high]: [f64; 2]| format!(" ({} to {})", points(low.max(0.0)), points(high));
        points(self.score.value) + &self.score.interval.map(ends).unwrap_or_default()
    }

    fn rows(&self) -> Vec<(String, String)> {
        let (lowest, highest) = (grouped(self.lowest), grouped(self.highest));
        let mut rows = vec![
            ("mean score".into(), self.mean()),
            (
                "median".into(),
                format!("{}, of scores from {lowest} to {highest}", points(self.median)),
            ),
        ];
        let tiles = self.tiles.iter();
        rows.extend(tiles.map(|it| (format!("made {}", it.tile), share(it.rate, self.games))));
        let mut add = |label: &str, text: String| rows.push((label.into(), text));
        let ending = |(name, &count): (&&str, &usize)| format!("{} {name}", grouped(count as u64));
        add("endings", Vec::from_iter(self.endings.iter().map(ending)).join(", "));
        if let Some(seeds) = &self.seeds {
            add("seeds", seeds.describe());
        }
        for key in &self.referees {
            add("referee", key.clone());
        }
        if self.sealed > 0 {
            let games = counted(self.sealed, "game");
            add(
                "sealed",
                format!("{games}; the contest's standings show whether later ones exist"),
            );
        }
        if self.listed > 0 {
            let games = counted(self.listed, "game");
            add("unchecked", format!("{games} with listed tiles, which could have been chosen"));
        }
        if let Some(seeds) = self.seeds.as_ref().filter(|seeds| seeds.repeated > 0) {
            let (count, list) = (counted(seeds.repeated, "seed"), &seeds.repeated_seeds);
            add("repeated", format!("{count}: {}; each game counts", list.abridged(SHOWN_RANGES)));
        }
        if let Some(seeds) = self.seeds.as_ref().filter(|seeds| seeds.missing > 0) {
            let (count, list) = (counted(seeds.missing as usize, "seed"), &seeds.missing_seeds);
            add("missing", format!("{count}: {}", list.abridged(SHOWN_RANGES)));
        }
        if self.missing_attempts > 0 {
            add("missing", counted(self.missing_attempts, "attempt"));
        }
        if self.missing() > 0 {
            let (games, missing) = (self.games as f64, self.missing() as f64);
            let mean = points(self.score.value * games / (games + missing));
            add("", format!("With a score of 0 for each missing game, the mean would be {mean}."));
        }
        rows
    }
}

impl SeedCheck {
    fn describe(&self) -> String {
        let Some(expected) = &self.expected else {
            return "too scattered to tell whether any is missing; --seeds can name them".into();
        };
        let mut text = expected.abridged(SHOWN_RANGES);
        if self.later_episodes > 0 {
            text += &format!(" and {}", counted(self.later_episodes, "later episode"));
        }
        text + match (self.asked, self.one_run, self.missing) {
            (true, _, 0) => ", with none missing",
            (true, ..) => "",
            (false, true, 0) => ", with no gap; --seeds can check the ends too",
            (false, true, _) => ", if they are one run; --seeds can name them",
            (false, false, _) => "; more may be missing between them, and --seeds can name them",
        }
    }
}
