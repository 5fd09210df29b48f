//! Terms and times, in plain words.

use replay2048_core::Rules;
use replay2048_record::Moment;
use replay2048_record::text::{counted, printable};

pub(super) use replay2048_contest::decision::utc;
use replay2048_contest::{Count, Terms, Watching};

/// One line: `4x4 classic · best game · 3 attempts · by invitation`.
pub(super) fn in_brief(terms: &Terms) -> String {
    let count = match terms.count {
        Count::Mean(games) if games.get() > 1 => format!("mean of the best {games}"),
        Count::Best | Count::Mean(_) => "best game".into(),
        Count::Race(tile) => format!("race to {tile}"),
    };
    let attempts = terms.attempts.map(|most| counted(most.get() as usize, "attempt"));
    let entry = if terms.open_entry { "anyone may join" } else { "by invitation" };
    let parts = [Some(terms.variant().to_string()), Some(count), attempts, Some(entry.into())];
    parts.iter().flatten().map(|part| unbroken(part)).collect::<Vec<_>>().join(" · ")
}

/// A label and a sentence or two for each of the terms, but for the times.
pub(super) fn in_full(terms: &Terms) -> [(&'static str, String); 5] {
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
        (Some(most), Count::Race(_)) => {
            format!("{most} each. A resigned one is used, and has no time.")
        }
        (Some(most), _) => format!("{most} each. A resigned one is used, and its score counts."),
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

pub(super) fn players(count: u32) -> String {
    unbroken(&if count == 0 { "no players yet".into() } else { counted(count as usize, "player") })
}

fn unbroken(words: &str) -> String {
    words.replace(' ', "\u{a0}")
}

/// An organiser's reason, made printable. A brief one is cut short, so that its page stays small.
pub(super) fn reason(reason: &str, is_brief: bool) -> String {
    match cut_in_reason(reason).filter(|_| is_brief) {
        Some(cut) => format!("{}…", printable(&reason[..cut])),
        None => printable(reason).into(),
    }
}

/// Where a brief page cuts a reason, if it is too long.
pub(super) fn cut_in_reason(reason: &str) -> Option<usize> {
    const BRIEF_CHARS: usize = 200;
    reason.char_indices().nth(BRIEF_CHARS).map(|(at, _)| at)
}

pub(super) fn at_the_close(terms: &Terms) -> &'static str {
    match terms.count {
        Count::Race(_) => "A game that has not reached the tile by then does not count.",
        Count::Best | Count::Mean(_) => "Games under way then count as they stand.",
    }
}

pub(super) fn time_left(until: &Moment, now: &Moment) -> String {
    length(until.since(*now).as_millis().div_ceil(1000) as u64)
}

/// The two largest units, as `times.js` writes them: `2 d 3 h`, `4 min 0 s`.
fn length(seconds: u64) -> String {
    let units = [(seconds / 86_400, "d"), (seconds / 3600 % 24, "h"), (seconds / 60 % 60, "min")];
    let units = units.into_iter().skip_while(|&(count, _)| count == 0).chain([(seconds % 60, "s")]);
    let parts: Vec<_> = units.take(2).map(|(count, unit)| format!("{count}\u{a0}{unit}")).collect();
    parts.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_of_time_has_its_two_largest_units() {
        let lengths = [0, 59, 60, 3599, 3600, 90_061].map(|it| length(it).replace('\u{a0}', " "));
        assert_eq!(lengths, ["0 s", "59 s", "1 min 0 s", "59 min 59 s", "1 h 0 min", "1 d 1 h"]);
    }

    #[test]
    fn midnight_is_shown_with_its_time() {
        assert_eq!(utc(&Moment::from_unix_millis(0).unwrap()), "1970-01-01 00:00 UTC");
    }
}
