//! A contest's terms and times in words, for the command line, the terminal and the site.

use replay2048_core::Rules;
use replay2048_record::Moment;
use replay2048_record::text::{counted, printable};

use crate::series::Series;
use crate::{Count, Measure, Terms, Watching};

/// One of the [`Terms`] that an organiser can set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
#[expect(missing_docs, reason = "each is a field or two of `Terms`")]
pub enum Term {
    Title,
    About,
    Game,
    Ranking,
    Teams,
    Attempts,
    Window,
    Opens,
    Closes,
    Entry,
    Shown,
    Bots,
    Watching,
}

impl Term {
    /// Every term, in the order in which they are listed.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// Its label in a list, such as `Ranked by`.
    pub fn label(self) -> &'static str {
        self.label_and_noun().0
    }

    /// Its label, and its name within a sentence.
    fn label_and_noun(self) -> (&'static str, &'static str) {
        match self {
            Self::Title => ("Title", "the title"),
            Self::About => ("About", "the description"),
            Self::Teams => ("Teams", "teams"),
            Self::Window => ("Window", "the window"),
            Self::Shown => ("Shown to", "the audience"),
            Self::Game => ("Game", "the game"),
            Self::Ranking => ("Ranked by", "the ranking"),
            Self::Attempts => ("Attempts", "attempts"),
            Self::Opens => ("Opens", "the opening"),
            Self::Closes => ("Closes", "the close"),
            Self::Entry => ("Entry", "entry"),
            Self::Bots => ("Bots", "bots"),
            Self::Watching => ("Watching", "watching"),
        }
    }

    /// Whether it is worth listing. Most contests leave some terms out.
    pub fn is_set(self, terms: &Terms) -> bool {
        match self {
            Self::Title => terms.title.is_some(),
            Self::About => terms.about.is_some(),
            Self::Teams => terms.teams.is_some(),
            Self::Window => terms.window.is_some(),
            _ => true,
        }
    }

    /// Its value in a few words, such as `the best game`.
    pub fn value(self, terms: &Terms) -> String {
        match self {
            Self::Game => terms.variant().to_string(),
            Self::Title => terms.title.as_deref().map_or("none".into(), quoted),
            Self::About => terms.about.as_deref().map_or("none".into(), quoted),
            Self::Ranking => ranking(terms),
            Self::Teams => terms.teams.map_or("none".into(), |best| {
                format!("the best {} of each", counted(best.get() as usize, "member"))
            }),
            Self::Window => terms.window.map_or("none".into(), |seconds| {
                format!("{} from a player's first attempt", duration(seconds.get()))
            }),
            Self::Shown if terms.private => "only those who may enter".into(),
            Self::Shown if terms.is_listed() => "anyone, and listed".into(),
            Self::Shown => "anyone with its link".into(),
            Self::Attempts => terms.attempts.map_or("no limit".into(), |max| max.to_string()),
            Self::Opens => terms.opens.as_ref().map_or("at once".into(), utc),
            Self::Closes => terms.closes.as_ref().map_or("no set time".into(), utc),
            Self::Entry => by_entry(terms, ["open", "members", "by invitation"]).into(),
            Self::Bots => if terms.bots { "allowed" } else { "not allowed" }.into(),
            Self::Watching => terms.watch.in_words(),
        }
    }
}

/// Picks the words for a contest that is open to anyone, to members, or by invitation.
pub fn by_entry<'a>(terms: &Terms, [anyone, members, invited]: [&'a str; 3]) -> &'a str {
    match (terms.open_entry, terms.members) {
        (true, _) => anyone,
        (false, true) => members,
        (false, false) => invited,
    }
}

/// The start of an organiser's text, in quotes.
fn quoted(text: &str) -> String {
    const SHOWN_CHARS: usize = 80;
    let start: String = text.chars().take(SHOWN_CHARS).collect();
    let rest = if start.len() < text.len() { "…" } else { "" };
    format!("“{}{rest}”", printable(&start))
}

/// A length of time, such as `1 hour 30 minutes`.
pub fn duration(seconds: u32) -> String {
    let parts = [
        (seconds / 86_400, "day"),
        (seconds / 3600 % 24, "hour"),
        (seconds / 60 % 60, "minute"),
        (seconds % 60, "second"),
    ];
    let parts = parts.into_iter().filter(|&(count, _)| count > 0);
    parts.map(|(count, unit)| counted(count as usize, unit)).collect::<Vec<_>>().join(" ")
}

/// What is ranked, such as `the best game` or `the mean of the best 3 games, by board sum`.
pub fn ranking(terms: &Terms) -> String {
    match terms.measure {
        Measure::Score => terms.count.in_words(),
        Measure::Sum => format!("{}, by board sum", terms.count.in_words()),
    }
}

/// How often a series has a round, such as `every week, for 3 rounds`.
pub fn every(series: &Series) -> String {
    let every = match &*series.every {
        "1d" => "every day".into(),
        "1w" | "7d" => "every week".into(),
        "1mo" => "every month".into(),
        every => format!("every {}", printable(every)),
    };
    match series.rounds {
        Some(rounds) => format!("{every}, for {}", counted(rounds.get() as usize, "round")),
        None => every,
    }
}

/// How a series' rounds add up, in a sentence or two.
pub fn season_points(series: &Series) -> String {
    let points = match &series.points[..] {
        [] => "In a round with N ranked players, the first earns N points and the last earns 1."
            .into(),
        listed => {
            let listed: Vec<String> = listed.iter().map(u32::to_string).collect();
            format!("The first ranks of a round earn {} points.", listed.join(", "))
        }
    };
    match series.drop {
        0 => points,
        1 => format!("{points} Each player's worst round is dropped."),
        drop => format!("{points} Each player's {drop} worst rounds are dropped."),
    }
}

impl Count {
    /// What is ranked, such as `the best game`.
    pub fn in_words(self) -> String {
        match self {
            Self::Mean(games) if games.get() > 1 => format!("the mean of the best {games} games"),
            Self::Weighted(games, ratio) if games.get() > 1 => {
                let weight = |weight: f64| ((weight * 1e6).round() / 1e6).to_string();
                let first: Vec<_> = ratio.weights().take(self.games().min(3)).map(weight).collect();
                let rest = if games.get() > 3 { " and so on" } else { "" };
                format!("the best {games} games, weighted {}{rest}", first.join(", "))
            }
            Self::Race(tile) => format!("the least time to the {tile} tile"),
            _ => "the best game".into(),
        }
    }
}

impl Watching {
    /// The setting in a few words, such as `live` or `2 minutes behind`.
    pub fn in_words(self) -> String {
        match (self, self.delay().as_secs() as usize) {
            (Self::Live, _) => "live".into(),
            (Self::Off, _) => "not until a game has ended".into(),
            (_, seconds) if seconds % 60 == 0 => counted(seconds / 60, "minute") + " behind",
            (_, seconds) => counted(seconds, "second") + " behind",
        }
    }
}

/// The main terms, for one line: `4x4 classic`, `best game`, `3 attempts`, `by invitation`.
pub fn summary(terms: &Terms) -> Vec<String> {
    let count = match terms.count {
        Count::Mean(games) if games.get() > 1 => format!("mean of the best {games}"),
        Count::Weighted(games, _) if games.get() > 1 => format!("best {games}, weighted"),
        Count::Race(tile) => format!("race to {tile}"),
        _ => "best game".into(),
    };
    let mut parts = vec![terms.variant().to_string(), count];
    parts.extend((terms.measure == Measure::Sum).then(|| "board sum".into()));
    parts.extend(terms.attempts.map(|max| counted(max.get() as usize, "attempt")));
    parts.extend(terms.window.map(|seconds| format!("within {}", duration(seconds.get()))));
    parts.extend(terms.teams.map(|_| "teams".into()));
    parts.push(by_entry(terms, ["anyone may join", "for members", "by invitation"]).into());
    parts
}

/// A label and a sentence or two for each of the terms, except the times.
pub fn in_full(terms: &Terms) -> Vec<(&'static str, String)> {
    let scoring = match terms.rules {
        Rules::Classic => "Each merge scores the tile that it makes.".to_owned(),
        Rules::Moves => "Each move scores one point.".to_owned(),
    };
    let missing = match terms.count {
        Count::Race(_) => " The time is the referee’s, and so includes the network.",
        count if count.games() > 1 => " A missing game counts as 0.",
        _ => "",
    };
    let sum = match terms.measure {
        Measure::Sum => " The board sum is the sum of the tiles at the end.",
        Measure::Score => "",
    };
    let teams = terms
        .teams
        .map(|best| format!("A team adds up its best {}.", counted(best.get() as usize, "member")));
    let window = terms.window.map(|seconds| {
        let length = duration(seconds.get());
        format!("{length} from the start of your first attempt. {}", at_the_close(terms))
    });
    let attempts = match (terms.attempts, terms.count) {
        (Some(max), Count::Race(_)) => {
            format!("{max} each. A resigned one is used, and has no time.")
        }
        (Some(max), _) => format!("{max} each. A resigned one is used, and its score counts."),
        (None, _) => "No limit.".into(),
    };
    let entry = by_entry(terms, ["Anyone may join.", "Any member may enter.", "By invitation."]);
    let audience = if terms.private { "Those who may enter" } else { "Anyone" };
    let bots = if terms.bots { "Programs may play too." } else { "Programs may not play." };
    let watching = match terms.watch {
        Watching::Live => format!("{audience} may watch a game as it is played."),
        Watching::Delayed(_) => {
            format!("{audience} may watch, {} the player.", terms.watch.in_words())
        }
        Watching::Off => "No one sees a game until it has ended.".into(),
    };
    let all = [
        ("Game", Some(format!("The board is {}. {scoring}", terms.size))),
        ("Ranking", Some(format!("By {}.{missing}{sum}", ranking(terms)))),
        ("Teams", teams),
        ("Attempts", Some(attempts)),
        ("Window", window),
        ("Entry", Some(format!("{entry} {bots}"))),
        ("Watching", Some(watching)),
    ];
    all.into_iter().filter_map(|(label, words)| Some((label, words?))).collect()
}

/// What the close does to games that are under way.
pub fn at_the_close(terms: &Terms) -> &'static str {
    match terms.count {
        Count::Race(_) => "A game that has not reached the tile by then does not count.",
        _ => "Games under way then count as they stand.",
    }
}

/// Lists what changed, such as `the game from 4x4 classic to 3x3 classic; attempts from 1 to 3`.
pub(crate) fn differences(before: &Terms, after: &Terms) -> String {
    let difference = |term: Term| {
        let ((_, noun), old, new) = (term.label_and_noun(), term.value(before), term.value(after));
        if term == Term::About {
            return (before.about != after.about).then(|| noun.into());
        }
        (old != new).then(|| format!("{noun} from {old} to {new}"))
    };
    let changed: Vec<String> = Term::ALL.iter().copied().filter_map(difference).collect();
    match changed[..] {
        // Times are shown to the minute, so a smaller change leaves no difference to name.
        [] if (before.opens, before.closes) != (after.opens, after.closes) => {
            "a time by less than a minute".into()
        }
        [] => "a detail of the terms".into(),
        _ => changed.join("; "),
    }
}

/// A time to the minute, such as `2026-12-25 18:30 UTC`. Midnight has its time too, so that it is
/// not read as a whole day.
pub fn utc(at: &Moment) -> String {
    utc_cut_to(at, "YYYY-MM-DD hh:mm")
}

/// A time to the second, such as `2026-12-25 18:30:05 UTC`. It is for an organiser, who may need
/// the exact time.
pub fn utc_with_seconds(at: Moment) -> String {
    utc_cut_to(&at, "YYYY-MM-DD hh:mm:ss")
}

fn utc_cut_to(at: &Moment, pattern: &str) -> String {
    format!("{} UTC", at.to_string()[..pattern.len()].replace('T', " "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn midnight_is_shown_with_its_time() {
        let midnight = Moment::from_unix_millis(0).unwrap();
        assert_eq!(utc(&midnight), "1970-01-01 00:00 UTC");
        assert_eq!(utc_with_seconds(midnight), "1970-01-01 00:00:00 UTC");
    }
}
