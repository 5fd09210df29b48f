//! Tables of drills and puzzles, and the board of the chosen one.

use cursive::event::{Event, Key};
use replay2048_core::{Board, Direction};
use replay2048_library::DrillResults;
use replay2048_library::words::percent;

use super::board::Grid;
use super::tries;
use crate::context::Context;
use crate::draw::canvas::{Canvas, Tone};
use crate::input::keys;

pub(crate) const LIST_WIDTH: usize = 44;
pub(crate) const PREVIEW_WIDTH: usize = 33;
/// The goal and the tally share one width, since either can be long.
const GOAL_AND_TALLY_WIDTH: usize = 25;
/// The rows of a table's heading and the line below it.
const HEADING_ROWS: usize = 2;
const ROWS_BELOW_BOARD: usize = 3;
const ROWS_PER_PAGE: usize = 10;

/// The row that a key leads to, which may be past the last.
pub(crate) fn row_after(event: &Event, row: usize) -> usize {
    match (event, keys::navigation(event)) {
        (_, Some(Direction::Up)) => row.saturating_sub(1),
        (_, Some(Direction::Down)) => row + 1,
        (Event::Key(Key::PageUp), _) => row.saturating_sub(ROWS_PER_PAGE),
        (Event::Key(Key::PageDown), _) => row + ROWS_PER_PAGE,
        (Event::Key(Key::Home), _) => 0,
        (Event::Key(Key::End), _) => usize::MAX,
        _ => row,
    }
}

pub(crate) fn draw_row(list: &Canvas, y: usize, is_selected: bool, text: &str) {
    let (tone, pointer) = if is_selected { (Tone::Selected, '▶') } else { (Tone::Plain, ' ') };
    list.print(0, y, tone, &format!("{pointer} {text:<0$}", LIST_WIDTH - 2));
}

/// Draws a table. `text` is called only for the rows in view, with their index from `order`.
pub(crate) fn draw_table(
    list: &Canvas,
    heading: &str,
    order: &[usize],
    selected: Option<usize>,
    text: impl Fn(usize) -> String,
) {
    list.print(2, 0, Tone::Muted, heading);
    list.print(0, 1, Tone::Muted, &"─".repeat(LIST_WIDTH));
    let rows = list.height().saturating_sub(HEADING_ROWS);
    let first = selected.map_or(0, |row| (row + 1).saturating_sub(rows));
    for ((row, &index), y) in order.iter().enumerate().skip(first).take(rows).zip(HEADING_ROWS..) {
        draw_row(list, y, Some(row) == selected, &text(index));
    }
}

pub(crate) fn draw_drills(
    list: &Canvas,
    drills: &[DrillResults],
    order: &[usize],
    selected: Option<usize>,
) {
    let columns = |[size, goal, made, yours, par]: [&str; 5]| {
        let room = GOAL_AND_TALLY_WIDTH.saturating_sub(goal.len());
        format!("{size:<4}{goal} {made:>room$}{yours:>6}{par:>6}")
    };
    let heading = columns(["", "Goal", "Succeeded", "You", "Par"]);
    draw_table(list, &heading, order, selected, |index| {
        let (drill, tally) = (drills[index].drill, drills[index].tally());
        let [yours, par] =
            [tally.rate(), drills[index].par].map(|rate| rate.map_or("–".into(), percent));
        let (size, goal) = (drill.board().size().to_string(), drill.goal().to_string());
        columns([&size, &goal, &tally.to_string(), &yours, &par])
    });
}

/// Draws a board, and returns the area below it.
pub(crate) fn draw_board<'a>(area: &Canvas<'a>, board: &Board, context: &Context) -> Canvas<'a> {
    let room = area.size().saturating_sub((0, ROWS_BELOW_BOARD + 1));
    let grid = Grid::squeezed(board.size(), board.max_tile(), room);
    let area = area.part((area.width().saturating_sub(grid.extent().x) / 2, 0), area.size());
    grid.draw(&area, board, None, context.now);
    area.part((0, grid.extent().y), (grid.extent().x.max(22), ROWS_BELOW_BOARD))
}

pub(crate) fn draw_drill(area: &Canvas, results: &DrillResults, context: &Context) {
    let below = draw_board(area, results.drill.board(), context);
    below.print_figure(0, "You", Tone::Accent, &tries::describe(results.tally()));
    tries::draw_latest(&below, 1, results);
    let date = results.last_tried().map(context.host.local_date).unwrap_or_default();
    below.print_figure(2, "Last", Tone::Muted, &date);
}
