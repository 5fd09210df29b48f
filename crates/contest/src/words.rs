//! A contest's terms and times in words, for the command line, the terminal and the site.

use replay2048_core::Rules;
use replay2048_record::Moment;
use replay2048_record::text::counted;

use crate::{Count, Terms, Watching};

/// One of the [`Terms`] that an organiser can set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
#[expect(missing_docs, reason = "each is a field or two of `Terms`")]
pub enum Term {
    Game,
    Ranking,
    Attempts,
    Opens,
    Closes,
    Entry,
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

    /// Its value in a few words, such as `the best game`.
    pub fn value(self, terms: &Terms) -> String {
        match self {
            Self::Game => terms.variant().to_string(),
            Self::Ranking => terms.count.in_words(),
            Self::Attempts => terms.attempts.map_or("no limit".into(), |max| max.to_string()),
            Self::Opens => terms.opens.as_ref().map_or("at once".into(), utc),
            Self::Closes => terms.closes.as_ref().map_or("no set time".into(), utc),
            Self::Entry => if terms.open_entry { "open" } else { "by invitation" }.into(),
            Self::Bots => if terms.bots { "allowed" } else { "not allowed" }.into(),
            Self::Watching => terms.watch.in_words(),
        }
    }
}

impl Count {
    /// What is ranked, such as `the best game`.
    pub fn in_words(self) -> String {
        match self {
            Self::Mean(games) if games.get() > 1 => format!("the mean of the best {games} games"),
            Self::Best | Self::Mean(_) => "the best game".into(),
            Self::Race(tile) => format!("the least time to the {tile} tile"),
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
        Count::Best | Count::Mean(_) => "best game".into(),
        Count::Race(tile) => format!("race to {tile}"),
    };
    let mut parts = vec![terms.variant().to_string(), count];
    parts.extend(terms.attempts.map(|max| counted(max.get() as usize, "attempt")));
    parts.push(if terms.open_entry { "anyone may join" } else { "by invitation" }.into());
    parts
}

/// A label and a sentence or two for each of the terms, except the times.
pub fn in_full(terms: &Terms) -> [(&'static str, String); 5] {
    let scoring = match terms.rules {
        Rules::Classic => "Each merge scores the tile that it makes.".to_owned(),
        Rules::Moves => "Each move scores one point.".to_owned(),
    };
    let ranking = match terms.count {
        Count::Mean(games) if games.get() > 1 => " A missing game counts as 0.",
        Count::Race(_) => " The time is the referee’s, and so includes the network.",
        Count::Best | Count::Mean(_) => "",
    };
    let attempts = match (terms.attempts, terms.count) {
        (Some(max), Count::Race(_)) => {
            format!("{max} each. A resigned one is used, and has no time.")
        }
        (Some(max), _) => format!("{max} each. A resigned one is used, and its score counts."),
        (None, _) => "No limit.".into(),
    };
    let entry = if terms.open_entry { "Anyone may join." } else { "By invitation." };
    let bots = if terms.bots { "Programs may play too." } else { "Programs may not play." };
    let watching = match terms.watch {
        Watching::Live => "Anyone may watch a game as it is played.".into(),
        Watching::Delayed(_) => format!("Anyone may watch, {} the player.", terms.watch.in_words()),
        Watching::Off => "No one sees a game until it has ended.".into(),
    };
    [
        ("Game", format!("The board is {}. {scoring}", terms.size)),
        ("Ranking", format!("By {}.{ranking}", terms.count.in_words())),
        ("Attempts", attempts),
        ("Entry", format!("{entry} {bots}")),
        ("Watching", watching),
    ]
}

/// What the close does to games that are under way.
pub fn at_the_close(terms: &Terms) -> &'static str {
    match terms.count {
        Count::Race(_) => "A game that has not reached the tile by then does not count.",
        Count::Best | Count::Mean(_) => "Games under way then count as they stand.",
    }
}

/// Lists what changed, such as `the game from 4x4 classic to 3x3 classic; attempts from 1 to 3`.
pub(crate) fn differences(before: &Terms, after: &Terms) -> String {
    let difference = |term: Term| {
        let ((_, noun), old, new) = (term.label_and_noun(), term.value(before), term.value(after));
        (old != new).then(|| format!("{noun} from {old} to {new}"))
    };
    let changed: Vec<String> = Term::ALL.iter().copied().filter_map(difference).collect();
    // Times are shown to the minute, so a smaller change leaves no difference to name.
    if changed.is_empty() { "a time by less than a minute".into() } else { changed.join("; ") }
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
