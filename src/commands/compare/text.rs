//! The text of a comparison.

use std::path::Path;

use replay2048_bot::compare::{Comparison, Estimate, Figures, Group, LeftOut, Side, Verdict};
use replay2048_record::text::{counted, grouped, printable};

use crate::output::table::Table;

/// How many left-out entries are listed for each reason. `--json` lists them all.
const MAX_LISTED: usize = 3;

pub(super) fn report(comparison: &Comparison, names: [&Path; 2]) -> String {
    let parts = [sides(comparison, names)].into_iter().chain(comparison.groups.iter().map(group));
    parts.collect::<Vec<_>>().join("\n\n")
}

/// Names each side, and lists the entries that were left out of it.
pub(super) fn sides(comparison: &Comparison, [a, b]: [&Path; 2]) -> String {
    let lines = [side("A", a, &comparison.a), side("B", b, &comparison.b)].concat();
    lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
}

fn side(letter: &str, name: &Path, side: &Side) -> Vec<String> {
    let paired = counted(side.entries - side.left_out.len(), "game");
    let mut lines = vec![format!("{letter}: {}, {paired} paired", name.display())];
    for entries in side.left_out.chunk_by(|one, other| one.reason == other.reason) {
        lines.push(format!("  left out, {} {}:", count(entries.len()), entries[0].reason));
        lines.extend(entries.iter().take(MAX_LISTED).map(|LeftOut { file, message, .. }| {
            match message {
                Some(message) => format!("    {}: {message}", file.display()),
                None => format!("    {}", file.display()),
            }
        }));
        if entries.len() > MAX_LISTED {
            lines.push(format!("    and {} more", count(entries.len() - MAX_LISTED)));
        }
    }
    lines
}

fn group(Group { size, rules, set_up, figures, .. }: &Group) -> String {
    let mut table = Table::new(["", "A", "B", "B minus A"]);
    let score = &figures.score;
    let [a, b] = [score.a, score.b].map(|mean| points(mean.value));
    table.push(["mean score".into(), a, b, difference(score.difference, "", signed_points)]);
    // With over 100 pairs, one game is less than 1%, so rates need a decimal.
    let decimals = usize::from(figures.pairs > 100);
    for row in &figures.tiles {
        let [a, b] = [row.rates.a, row.rates.b].map(|estimate| rate(estimate, decimals));
        let signed = |share: f64| format!("{:+.decimals$}", 100.0 * share);
        let change = difference(row.rates.difference, "%", signed);
        table.push([format!("made {}", row.tile), a, b, change]);
    }
    format!(
        "{size} {rules}{}, {}, with 95% intervals\n{table}\n\n{}\n{}",
        if *set_up { " from set-up boards" } else { "" },
        counted(figures.pairs, "pair"),
        wins(figures),
        verdict(figures)
    )
}

fn wins(figures: &Figures) -> String {
    let ties = figures.pairs - figures.a_wins - figures.b_wins;
    format!(
        "A scored more in {}, B in {}{}.",
        counted(figures.a_wins, "pair"),
        count(figures.b_wins),
        if ties > 0 { format!(", and neither in {}", count(ties)) } else { String::new() }
    )
}

fn verdict(figures: &Figures) -> String {
    let gap = figures.score.difference.value.abs();
    let better = |winner: &str, loser: &str, losers_mean: f64| {
        let share = if losers_mean > 0.0 {
            format!(", or {:.1}% of {loser}'s mean", 100.0 * gap / losers_mean)
        } else {
            String::new()
        };
        let gap = points(gap);
        format!("{winner} is better: it scores about {gap} more a game than {loser}{share}.")
    };
    match (figures.verdict, figures.more_games) {
        (Verdict::AHigher, _) => better("A", "B", figures.score.b.value),
        (Verdict::BHigher, _) => better("B", "A", figures.score.a.value),
        (Verdict::Same, _) => "No difference: the two scores of every pair are equal.".into(),
        (Verdict::TooFew, _) => format!(
            "Too few games to tell: a verdict takes at least {} pairs whose scores differ.",
            Figures::FEWEST_PAIRS
        ),
        (_, Some(more)) => format!(
            "Not settled: the difference may be chance. If it is as large as it looks,\n\
             about {} on each side would have an 80% chance to settle it.",
            counted(roughly(more), "more game")
        ),
        (_, None) => {
            "Not settled: the means are too close to say how many games would tell them apart.\n\
                      Four times the games would halve the interval."
                .into()
        }
    }
}

/// A warning for each group whose figures include unfinished games.
pub(super) fn unfinished(comparison: &Comparison) -> Vec<String> {
    let groups =
        comparison.groups.iter().filter(|group| group.a_unfinished + group.b_unfinished > 0);
    let warning = |group: &Group| {
        format!(
            "warning: {} {}: unfinished games, {} of A's and {} of B's, count at the score where \
             they stopped; if a bot crashed in them, --finished leaves them out",
            group.size,
            group.rules,
            count(group.a_unfinished),
            count(group.b_unfinished)
        )
    };
    groups.map(warning).collect()
}

fn count(number: usize) -> String {
    grouped(number as u64)
}

/// Rounds up to two significant digits.
fn roughly(number: u32) -> usize {
    let unit = 10_usize.pow(number.checked_ilog10().unwrap_or(0).saturating_sub(1));
    (number as usize).div_ceil(unit).saturating_mul(unit)
}

/// Formats an absolute value, with one decimal if it is below 100.
fn points(value: f64) -> String {
    match value.abs() {
        size @ ..100.0 => format!("{size:.1}"),
        size => grouped(size.round() as u64),
    }
}

fn signed_points(value: f64) -> String {
    format!("{}{}", if value < 0.0 { '-' } else { '+' }, points(value))
}

fn rate(rate: Estimate, decimals: usize) -> String {
    let [low, high] = rate.interval.unwrap_or([0.0, 1.0]).map(|end| 100.0 * end);
    format!("{:.decimals$}% ({low:.decimals$}-{high:.decimals$})", 100.0 * rate.value)
}

fn difference(estimate: Estimate, unit: &str, shown: impl Fn(f64) -> String) -> String {
    let ends = estimate.interval.map(|[low, high]| format!(" ({} to {})", shown(low), shown(high)));
    format!("{}{unit}{}", shown(estimate.value), ends.unwrap_or_default())
}
