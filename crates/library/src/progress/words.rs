//! Progress and results as phrases and sentences, which the Progress screen and `stats` share.

use replay2048_record::Timestamp;
use replay2048_record::text::{counted, grouped};

use super::{Exclusion, Figures, Group, Progress, Stage};
use crate::study::{DrillResults, PuzzleResults, Results, Tally};

/// The sentence that says which games the statistics cover.
pub(super) const WHICH_COUNT: &str = "Your own finished, unassisted games count.";

/// A sentence such as `Not counted: 2 assisted, 1 unfinished.`, or `None` if every game counts.
/// `describe` gives the words for each reason.
pub fn excluded(progress: &Progress, describe: fn(&Exclusion) -> String) -> Option<String> {
    let reasons = progress.excluded().iter().filter(|&(_, &count)| count > 0);
    let parts: Vec<_> = reasons
        .map(|(why, &count)| format!("{} {}", grouped(count as u64), describe(why)))
        .collect();
    (!parts.is_empty()).then(|| format!("Not counted: {}.", parts.join(", ")))
}

/// A group's title, such as `4x4 classic` or `3x3 classic, claimed`.
pub(super) fn title(group: &Group) -> String {
    format!("{}{}", group.variant, if group.claimed { ", claimed" } else { "" })
}

/// Writes a rate from 0 to 1 as a percentage, such as `70%`.
pub fn percent(rate: f64) -> String {
    format!("{:.0}%", rate * 100.0)
}

pub(super) fn score(score: f64) -> String {
    grouped(score.round() as u64)
}

/// Each figure's name and value.
pub fn figures(figures: &Figures) -> [(&'static str, String); 6] {
    let accuracy = figures.accuracy.map_or("not reviewed".into(), |accuracy| {
        let caveat = if figures.is_accuracy_weak { " (means little)" } else { "" };
        format!("{accuracy:.1}% in {}{caveat}", counted(figures.reviewed, "game"))
    });
    let speed = figures.moves_per_second.map(|speed| format!("{speed:.1} moves a second"));
    [
        ("Games", grouped(figures.games as u64)),
        ("Best", grouped(figures.best_score)),
        ("Mean", score(figures.mean_score)),
        ("Median", score(figures.median_score)),
        ("Accuracy", accuracy),
        ("Speed", speed.unwrap_or_else(|| "not timed".into())),
    ]
}

/// A sentence that names the stage at which the most games were lost.
pub fn losses(group: &Group) -> String {
    let Some(Stage { tile, lost, .. }) = group.usually_lost_at() else { return String::new() };
    let way = format!("on the way from {tile} to {}", tile.saturating_mul(2));
    match group.overall.games {
        1 => format!("Lost {way}."),
        games => {
            format!(
                "Most often lost {way}: {} of {}.",
                grouped(lost as u64),
                counted(games, "game")
            )
        }
    }
}

/// Writes a number of games as a percentage of the group. It is never rounded to 0% or to 100%.
pub fn share(games: usize, group: &Group) -> String {
    match games as f64 * 100.0 / group.overall.games as f64 {
        share if share > 0.0 && share < 1.0 => "<1%".into(),
        share if share > 99.0 && share < 100.0 => ">99%".into(),
        share => format!("{share:.0}%"),
    }
}

/// A sentence that sums up the drills, or `None` if no drill has been tried.
pub fn drills(results: &Results) -> Option<String> {
    let total: Tally = results.drills().iter().map(DrillResults::tally).sum();
    let drills = counted(results.drills().len(), "drill");
    (total.tries > 0).then(|| format!("{total} tries succeeded, in {drills}."))
}

/// A sentence that sums up the puzzles, or `None` if no puzzle has been answered.
pub fn puzzles(results: &Results, now: Timestamp) -> Option<String> {
    let first: Tally = results.puzzles().iter().map(|puzzle| puzzle.answers[0].1).collect();
    let learned = results.puzzles().iter().filter(|puzzle| puzzle.due().is_none()).count();
    let [learned, due] =
        [learned, results.due_puzzles(now).len()].map(|count| grouped(count as u64));
    (first.tries > 0)
        .then(|| format!("{first} solved at first sight; {learned} learned, {due} due now."))
}

/// Says when a puzzle will next be asked. `show` formats a date in the future.
pub fn next_asking(
    puzzle: &PuzzleResults,
    now: Timestamp,
    show: impl Fn(Timestamp) -> String,
) -> String {
    match puzzle.due() {
        None => "learned".into(),
        Some(due) if due <= now => "now".into(),
        Some(due) => show(due),
    }
}
