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
/// They share it, since either can be long.
const GOAL_AND_TALLY_WIDTH: usize = 25;
/// A table's heading and its rule.
const ROWS_OF_HEADING: usize = 2;
const ROWS_BELOW_BOARD: usize = 3;
const ROWS_A_PAGE: usize = 10;

/// The row that a key leads to, which may be past the last.
pub(crate) fn row_after(event: &Event, row: usize) -> usize {
    match (event, keys::navigation(event)) {
        (_, Some(Direction::Up)) => row.saturating_sub(1),
        (_, Some(Direction::Down)) => row + 1,
        (Event::Key(Key::PageUp), _) => row.saturating_sub(ROWS_A_PAGE),
        (Event::Key(Key::PageDown), _) => row + ROWS_A_PAGE,
        (Event::Key(Key::Home), _) => 0,
        (Event::Key(Key::End), _) => usize::MAX,
        _ => row,
    }
}

pub(crate) fn draw_row(list: &Canvas, y: usize, is_selected: bool, text: &str) {
    let (tone, pointer) = if is_selected { (Tone::Selected, '▶') } else { (Tone::Plain, ' ') };
    list.print(0, y, tone, &format!("{pointer} {text:<0$}", LIST_WIDTH - 2));
}

/// Only the rows in view are asked for their text, by their place in `order`.
pub(crate) fn draw_table(
    list: &Canvas,
    heading: &str,
    order: &[usize],
    selected: Option<usize>,
    text: impl Fn(usize) -> String,
) {
    list.print(2, 0, Tone::Muted, heading);
    list.print(0, 1, Tone::Muted, &"─".repeat(LIST_WIDTH));
    let rows = list.height().saturating_sub(ROWS_OF_HEADING);
    let first = selected.map_or(0, |row| (row + 1).saturating_sub(rows));
    for ((row, &place), y) in order.iter().enumerate().skip(first).take(rows).zip(ROWS_OF_HEADING..)
    {
        draw_row(list, y, Some(row) == selected, &text(place));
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
    draw_table(list, &heading, order, selected, |place| {
        let (drill, tally) = (drills[place].drill, drills[place].tally());
        let [yours, par] =
            [tally.rate(), drills[place].par].map(|it| it.map_or("–".into(), percent));
        let (size, goal) = (drill.board().size().to_string(), drill.goal().to_string());
        columns([&size, &goal, &tally.to_string(), &yours, &par])
    });
}

/// Gives the rows below the board.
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
