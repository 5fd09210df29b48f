//! Progress and results as one page of plain text.

use replay2048_record::text::counted;
use replay2048_record::{Timestamp, position};

use super::chart::Chart;
use super::{Exclusion, Group, Progress, words};
use crate::study::{DrillResults, PuzzleResults, Results, latest_first};

const CHART_ROWS: usize = 3;
const CHART_COLUMNS: usize = 64;
const BAR_WIDTH: usize = 20;
/// The most drills, and the most puzzles, that the text lists. The JSON has them all.
const MAX_LISTED: usize = 20;

/// What the Progress screen shows, as the plain text that `replay2048 stats` prints.
///
/// It is for people to read. A program should take the figures from `progress` and `results`.
pub fn progress_as_text(progress: &Progress, results: &Results, now: Timestamp) -> String {
    let mut paragraphs: Vec<_> = progress.groups().iter().flat_map(group_paragraphs).collect();
    paragraphs.push(notes(progress, paragraphs.is_empty()));
    paragraphs.extend(words::drills(results).map(|totals| drill_lines(results.drills(), &totals)));
    paragraphs.extend(
        words::puzzles(results, now).map(|totals| puzzle_lines(results.puzzles(), &totals, now)),
    );
    paragraphs.iter().map(|lines| lines.join("\n")).collect::<Vec<_>>().join("\n\n")
}

fn group_paragraphs(group: &Group) -> Vec<Vec<String>> {
    let mut figures = vec![words::title(group)];
    figures
        .extend(words::figures(&group.overall).map(|(name, value)| format!("  {name:<10}{value}")));
    let mut tiles = vec![format!("{:>10} {:BAR_WIDTH$} {:>5} {:>5}", "Tile", "", "Made", "Lost")];
    tiles.extend(group.stages.iter().map(|stage| {
        let bar = "━".repeat((stage.reached * BAR_WIDTH).div_ceil(group.overall.games));
        let [made, lost] = [stage.reached, stage.lost].map(|games| words::share(games, group));
        format!("{:>10} {bar:BAR_WIDTH$} {made:>5} {lost:>5}", stage.tile)
    }));
    tiles.push(format!("  {}", words::losses(group)));
    let mut paragraphs = vec![figures, tiles];
    if group.history.len() > 1 {
        let (charts, bars) = (Chart::all(group), Chart::describe_bars(group));
        paragraphs.extend(
            charts.iter().filter(|chart| !chart.is_empty()).map(|chart| chart_lines(chart, &bars)),
        );
    }
    paragraphs
}

fn chart_lines(chart: &Chart, bars: &str) -> Vec<String> {
    let [top, bottom] = &chart.labels;
    let rows = chart.rows(CHART_COLUMNS, CHART_ROWS);
    let axis = "─".repeat(rows[0].chars().count());
    let mut lines = vec![format!("  {}, oldest to newest; {bars}", chart.title)];
    lines.extend(rows.iter().enumerate().map(|(index, row)| {
        let (label, axis) = if index == 0 { (top.as_str(), '┤') } else { ("", '│') };
        format!("{label:>10}{axis}{}", row.trim_end())
    }));
    lines.push(format!("{bottom:>10}└{axis}"));
    lines
}

fn notes(progress: &Progress, is_empty: bool) -> Vec<String> {
    let advice = match progress.unreviewed() {
        _ if is_empty => Some("No game counts yet. Finish one, or use `import --claim`.".into()),
        0 => None,
        games => Some(format!(
            "`--review {games}` finds the accuracy of {}.",
            counted(games, "more game")
        )),
    };
    [Some(words::WHICH_COUNT.into()), words::excluded(progress, Exclusion::to_string), advice]
        .into_iter()
        .flatten()
        .collect()
}

fn drill_lines(drills: &[DrillResults], totals: &str) -> Vec<String> {
    let columns = |[goal, made, yours, par, board]: [&str; 5]| {
        format!("  {goal:<18} {made:>10} {yours:>5} {par:>5}  {board}")
    };
    let mut lines =
        vec![format!("Drills: {totals}"), columns(["Goal", "Succeeded", "You", "Par", "Board"])];
    lines.extend(latest_lines(drills, DrillResults::last_tried, |results| {
        let [yours, par] = [results.tally().rate(), results.par]
            .map(|rate| rate.map_or("–".into(), words::percent));
        let (goal, board) =
            (results.drill.goal().to_string(), position::to_rows(results.drill.board()));
        columns([&goal, &results.tally().to_string(), &yours, &par, &board])
    }));
    lines
}

fn puzzle_lines(puzzles: &[PuzzleResults], totals: &str, now: Timestamp) -> Vec<String> {
    let columns = |[next, right, played, board]: [&str; 4]| {
        format!("  {next:<18} {right:>10}  {played:<10}  {board}")
    };
    let mut lines = vec![
        format!("Puzzles: {totals}"),
        columns(["Next asked", "Solved", "You played", "Board"]),
    ];
    lines.extend(latest_lines(puzzles, PuzzleResults::last_answered, |results| {
        let next = words::next_asking(results, now, Timestamp::local);
        let (played, board) =
            (results.puzzle.played().to_string(), position::to_rows(results.puzzle.board()));
        columns([&next, &results.tally().to_string(), &played, &board])
    }));
    lines
}

/// A line for each of the latest items, and then a line that counts those left out.
fn latest_lines<T>(
    items: &[T],
    date: fn(&T) -> Option<Timestamp>,
    line: impl Fn(&T) -> String,
) -> Vec<String> {
    let older = items.len().saturating_sub(MAX_LISTED);
    let more =
        (older > 0).then(|| format!("  and {}, which `--json` lists", counted(older, "older one")));
    let indices = latest_first(items, date).into_iter().take(MAX_LISTED);
    indices.map(|index| line(&items[index])).chain(more).collect()
}
