//! The page of one size and rule set: figures and tiles on the left, and charts on the right.

use replay2048_library::{Chart, Group, words};
use unicode_width::UnicodeWidthStr;

use super::day;
use crate::context::Context;
use crate::draw::canvas::{Canvas, Tone, wrapped};
use crate::widgets::board::tile_chip;

const LEFT_WIDTH: usize = 32;
const GAP: usize = 4;
/// The width of a chart's label, which fits a value such as `1,234,567`. The axis follows it.
const LABEL_WIDTH: usize = 9;
const MAX_CHART_HEIGHT: usize = 8;
const BAR_WIDTH: usize = 12;
/// The rows of the sentence on losses, and the gaps around it.
const ROWS_BELOW_TILES: usize = 4;

pub(super) fn draw(page: &Canvas, group: &Group, context: &Context) {
    let left = page.part((0, 0), (LEFT_WIDTH, page.height()));
    let figures = words::figures(&group.overall);
    for (y, (name, value)) in figures.iter().enumerate() {
        left.print_figure(y, name, Tone::Strong, value);
    }
    draw_stages(&left.part((0, figures.len() + 1), left.size()), group);
    draw_charts(&page.part((LEFT_WIDTH + GAP, 0), page.size()), group, context);
}

/// Draws how many games reached each tile. If the tiles do not all fit, the largest are shown.
fn draw_stages(area: &Canvas, group: &Group) {
    let shares = |made: &str, lost: &str| format!("{made:>5} {lost:>5}");
    area.print(1, 0, Tone::Muted, "Tile");
    area.print_right(0, Tone::Muted, &shares("Made", "Lost"));
    let rows = group.stages.len().min(area.height().saturating_sub(ROWS_BELOW_TILES));
    for (y, stage) in (1..=rows).zip(&group.stages) {
        let x = area.print(0, y, Tone::Tile(stage.tile.ilog2() as u8), &tile_chip(stage.tile));
        let filled = (stage.reached * BAR_WIDTH).div_ceil(group.overall.games);
        area.print(x + 1, y, Tone::Accent, &"━".repeat(filled));
        let tone =
            if Some(*stage) == group.usually_lost_at() { Tone::Warning } else { Tone::Plain };
        let [made, lost] = [stage.reached, stage.lost].map(|games| words::share(games, group));
        area.print_right(y, tone, &shares(&made, &lost));
    }
    for (y, line) in (rows + 2..).zip(wrapped(&words::losses(group), area.width())) {
        area.print(0, y, Tone::Warning, &line);
    }
}

fn draw_charts(area: &Canvas, group: &Group, context: &Context) {
    let charts = Chart::all(group);
    // Each chart has a title above and an axis below, and the dates are below them all.
    let rows = ((area.height() - 1) / charts.len()).saturating_sub(2).min(MAX_CHART_HEIGHT);
    let tones = [Tone::Accent, Tone::Good, Tone::Muted];
    for (index, (chart, tone)) in charts.iter().zip(tones).enumerate() {
        draw_chart(&area.part((0, index * (rows + 2)), (area.width(), rows + 2)), chart, tone);
    }
    area.print_right(0, Tone::Muted, &Chart::describe_bars(group));
    if let Some([first, last]) = group.overall.dates {
        let [first, last] = [first, last].map(|date| day(date, context));
        let (x, y) = (LABEL_WIDTH + 1, charts.len() * (rows + 2));
        let end = x + charts[0].rows(area.width() - x, 1).concat().width();
        let after = area.print(x, y, Tone::Muted, &first);
        match end.saturating_sub(last.width()) {
            _ if first == last => after,
            x if x > after + 1 => area.print(x, y, Tone::Muted, &last),
            _ => area.print(after, y, Tone::Muted, &format!(" to {last}")),
        };
    }
}

fn draw_chart(area: &Canvas, chart: &Chart, tone: Tone) {
    let (x, rows) = (LABEL_WIDTH + 1, area.height() - 2);
    let [top, bottom] = &chart.labels;
    area.print(x, 0, Tone::Strong, chart.title);
    for (y, bars) in (1..).zip(chart.rows(area.width() - x, rows)) {
        let (label, axis) = if y == 1 { (top.as_str(), '┤') } else { ("", '│') };
        area.print(0, y, Tone::Muted, &format!("{label:>LABEL_WIDTH$}{axis}"));
        area.print(x, y, tone, &bars);
    }
    let axis = "─".repeat(area.width() - x);
    area.print(0, rows + 1, Tone::Muted, &format!("{bottom:>LABEL_WIDTH$}└{axis}"));
}
