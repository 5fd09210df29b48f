//! The text of a comparison.

use std::path::Path;

use replay2048_bot::compare::{Comparison, Estimate, Figures, Group, Side, Verdict};
use replay2048_bot::summary::{decimals, points, share};
use replay2048_record::text::{counted, grouped, printable};

use crate::output::table::Table;

pub(super) fn report(comparison: &Comparison, names: [&Path; 2]) -> String {
    let parts = [sides(comparison, names)].into_iter().chain(comparison.groups.iter().map(group));
    parts.collect::<Vec<_>>().join("\n\n")
}

/// Names each side, and lists the entries that were left out of it.
pub(super) fn sides(comparison: &Comparison, [a, b]: [&Path; 2]) -> String {
    let side = |letter, name: &Path, side: &Side| {
        let games = counted(side.entries - side.left_out.len(), "game");
        let paired = if comparison.paired { " paired" } else { "" };
        let name = format!("{letter}: {}, {games}{paired}", printable(&name.to_string_lossy()));
        [vec![name], side.describe_left_out()].concat().join("\n  ")
    };
    [side('A', a, &comparison.a), side('B', b, &comparison.b)].join("\n")
}

fn group(Group { size, rules, set_up, figures, .. }: &Group) -> String {
    let mut table = Table::new(["", "A", "B", "B minus A"]);
    let score = &figures.score;
    let [a, b] = [score.a, score.b].map(|mean| points(mean.value));
    table.push(["mean score".into(), a, b, difference(score.difference, "", signed_points)]);
    let games = figures.a_games.max(figures.b_games);
    let decimals = decimals(games);
    for row in &figures.tiles {
        let [a, b] = [row.rates.a, row.rates.b].map(|estimate| share(estimate, games));
        let signed = |share: f64| format!("{:+.decimals$}", 100.0 * share);
        let change = difference(row.rates.difference, "%", signed);
        table.push([format!("made {}", row.tile), a, b, change]);
    }
    let (basis, wins) = match figures.pairs {
        0 => (
            format!("{} and {} games, unpaired", count(figures.a_games), count(figures.b_games)),
            None,
        ),
        pairs => (counted(pairs, "pair"), Some(wins(figures) + "\n")),
    };
    format!(
        "{size} {rules}{}, {basis}, with 95% intervals\n{table}\n\n{}{}",
        if *set_up { " from set-up boards" } else { "" },
        wins.unwrap_or_default(),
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
            "Too few games to tell: a verdict takes at least {} {}.",
            Figures::FEWEST_PAIRS,
            if figures.pairs > 0 { "pairs whose scores differ" } else { "games on each side" }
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
pub(super) fn warnings(comparison: &Comparison) -> Vec<String> {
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

pub(super) fn signed_points(value: f64) -> String {
    format!("{}{}", if value < 0.0 { '-' } else { '+' }, points(value))
}

pub(super) fn difference(estimate: Estimate, unit: &str, shown: impl Fn(f64) -> String) -> String {
    let ends = estimate.interval.map(|[low, high]| format!(" ({} to {})", shown(low), shown(high)));
    format!("{}{unit}{}", shown(estimate.value), ends.unwrap_or_default())
}
