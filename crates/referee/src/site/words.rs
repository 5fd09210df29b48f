//! The wording of the site's pages.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use replay2048_contest::Terms;
use replay2048_contest::words::summary;
pub(super) use replay2048_contest::words::{at_the_close, every, in_full, season_points, utc};
use replay2048_record::Moment;
use replay2048_record::text::{counted, grouped, printable};

use crate::store::places::Obstacle;

/// The terms in one line, such as `4x4 classic · best game · 3 attempts · by invitation`.
pub(super) fn in_brief(terms: &Terms) -> String {
    summary(terms).iter().map(|part| non_breaking(part)).collect::<Vec<_>>().join(" · ")
}

pub(super) fn players(count: usize) -> String {
    non_breaking(&if count == 0 { "no players yet".into() } else { counted(count, "player") })
}

pub(crate) fn rating(rating: &Option<f64>) -> String {
    rating.map_or("–".into(), signed)
}

/// A number rounded to a whole one, with a true minus sign if it needs one.
pub(super) fn signed(number: f64) -> String {
    format!("{}{}", if number <= -0.5 { "−" } else { "" }, grouped(number.abs().round() as u64))
}

/// `1st`, `12th`, `1,002nd`.
pub(super) fn ordinal(rank: &usize) -> String {
    let suffix = match (rank % 100, rank % 10) {
        (11..=13, _) | (_, 0 | 4..) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        _ => "rd",
    };
    format!("{}{suffix}", grouped(*rank as u64))
}

pub(super) fn obstacle(obstacle: &Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Disqualified => "You have been disqualified",
        Obstacle::NoAttempts => "No attempts left",
        Obstacle::WindowClosed => "Your window has closed",
    }
}

pub(super) fn capitalised(text: &str) -> String {
    let mut symbols = text.chars();
    symbols.next().into_iter().flat_map(char::to_uppercase).chain(symbols).collect()
}

/// Makes a sentence of a message that has no capital or full stop.
pub(crate) fn sentence(message: &str) -> String {
    capitalised(&printable(message)) + "."
}

/// A name as part of a path.
pub(crate) fn path_segment(name: &str) -> String {
    utf8_percent_encode(name, NON_ALPHANUMERIC).to_string()
}

fn non_breaking(words: &str) -> String {
    words.replace(' ', "\u{a0}")
}

/// An organiser's reason, made printable. A brief one is cut short, so that its page stays small.
pub(super) fn reason(reason: &str, is_brief: bool) -> String {
    match cut_in_reason(reason) {
        Some(cut) if is_brief => format!("{}…", printable(&reason[..cut])),
        _ => printable(reason).into(),
    }
}

/// Where a brief page cuts a reason, if it is too long.
pub(super) fn cut_in_reason(reason: &str) -> Option<usize> {
    const BRIEF_CHARS: usize = 200;
    reason.char_indices().nth(BRIEF_CHARS).map(|(at, _)| at)
}

pub(super) fn time_left(until: &Moment, now: &Moment) -> String {
    format_duration(until.since(*now).as_millis().div_ceil(1000) as u64)
}

/// Formats a duration by its two largest units, as `times.js` does: `2 d 3 h`, `4 min 0 s`.
fn format_duration(seconds: u64) -> String {
    let units = [(seconds / 86_400, "d"), (seconds / 3600 % 24, "h"), (seconds / 60 % 60, "min")];
    let units = units.into_iter().skip_while(|&(count, _)| count == 0).chain([(seconds % 60, "s")]);
    let parts: Vec<_> = units.take(2).map(|(count, unit)| format!("{count}\u{a0}{unit}")).collect();
    parts.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rank_has_its_suffix() {
        let ranks = [1, 2, 3, 4, 10, 11, 13, 21, 112, 1002].map(|rank| ordinal(&rank));
        assert_eq!(ranks.join(" "), "1st 2nd 3rd 4th 10th 11th 13th 21st 112th 1,002nd");
    }

    #[test]
    fn a_duration_is_shown_in_its_two_largest_units() {
        let lengths = [0, 59, 60, 3599, 3600, 90_061]
            .map(|seconds| format_duration(seconds).replace('\u{a0}', " "));
        assert_eq!(lengths, ["0 s", "59 s", "1 min 0 s", "59 min 59 s", "1 h 0 min", "1 d 1 h"]);
    }
}
