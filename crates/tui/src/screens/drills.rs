//! The list of drills, and the way to puzzles.

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_core::Direction;
use replay2048_study::DrillResults;

use crate::canvas::{Canvas, Tone, wrapped};
use crate::context::Context;
use crate::keys;
use crate::screen::{Action, Route, Screen, Topic};
use crate::stored_results::StoredResults;
use crate::widgets::bars;
use crate::widgets::board::Grid;
use crate::widgets::tries::{self, percent};

const LIST_WIDTH: usize = 44;
const PREVIEW_WIDTH: usize = 33;
/// The rows of the page above its first drill.
const ROWS_ABOVE_DRILLS: usize = 5;

/// The rows that are always there: a label, what it leads to, and a few words on it.
type Entrance = (&'static str, fn() -> Route, &'static str);
const ENTRANCES: [Entrance; 2] = [
    (
        "Learn from my mistakes",
        || Route::Puzzles,
        "The marked moves of your own games, as puzzles. Find a better move. \
         One that you miss comes back later.",
    ),
    (
        "New drill",
        || Route::Editor(None),
        "Set up a board, and play it to a goal again and again. \
         In the viewer, i drills any position of a game.",
    ),
];

#[derive(Default)]
pub(super) struct DrillList {
    results: StoredResults,
    /// Places among the results' drills, the last tried first.
    order: Vec<usize>,
    /// How many puzzles are due, and how many are learned. Empty if none has been answered.
    puzzles: String,
    /// Counts the entrances, and then the drills.
    selected: usize,
}

impl DrillList {
    fn drill(&self, row: usize) -> Option<&DrillResults> {
        let place = *self.order.get(row.checked_sub(ENTRANCES.len())?)?;
        self.results.get()?.drills().get(place)
    }

    fn draw_row(&self, list: &Canvas, row: usize, y: usize, text: &str) {
        let (tone, pointer) =
            if row == self.selected { (Tone::Selected, '▶') } else { (Tone::Plain, ' ') };
        list.print(0, y, tone, &format!("{pointer} {text:<0$}", LIST_WIDTH - 2));
    }

    fn draw_list(&self, list: &Canvas) {
        self.draw_row(list, 0, 0, &format!("{:<22} {:>18}", ENTRANCES[0].0, self.puzzles));
        self.draw_row(list, 1, 1, ENTRANCES[1].0);
        if self.order.is_empty() {
            list.print(2, 3, Tone::Muted, "The drills that you try are listed here.");
            return;
        }
        let columns = |[size, goal, tries, yours, par]: [&str; 5]| {
            format!("{size:<5}{goal:<19}{tries:>5}{yours:>6}{par:>6}")
        };
        list.print(2, 3, Tone::Muted, &columns(["Size", "Goal", "Tries", "You", "Par"]));
        list.print(0, 4, Tone::Muted, &"─".repeat(LIST_WIDTH));
        let rows = list.height().saturating_sub(ROWS_ABOVE_DRILLS);
        let first = (self.selected + 1).saturating_sub(rows).max(ENTRANCES.len());
        for (row, y) in (first..first + rows).zip(ROWS_ABOVE_DRILLS..) {
            let Some(results) = self.drill(row) else { break };
            let (drill, tally) = (results.drill, results.tally());
            let [yours, par] = [tally.rate(), results.par].map(|it| it.map_or("–".into(), percent));
            let (size, goal) = (drill.board().size().to_string(), drill.goal().to_string());
            self.draw_row(
                list,
                row,
                y,
                &columns([&size, &goal, &tally.tries.to_string(), &yours, &par]),
            );
        }
    }

    fn draw_preview(&self, area: &Canvas, context: &Context) {
        let Some(results) = self.drill(self.selected) else {
            let about = ENTRANCES.get(self.selected).map_or("", |entrance| entrance.2);
            for (y, line) in wrapped(about, area.width() - 2).iter().enumerate() {
                area.print(2, y, Tone::Muted, line);
            }
            return;
        };
        let board = results.drill.board();
        let grid = Grid::squeezed(board.size(), board.max_tile(), area.size() - (0, 4));
        let area = area.part((area.width().saturating_sub(grid.extent().x) / 2, 0), area.size());
        grid.draw(&area, board, None, context.now);
        let below = area.part((0, grid.extent().y), (grid.extent().x.max(22), 3));
        below.print_figure(0, "You", Tone::Accent, &tries::describe(results.tally()));
        tries::draw_latest(&below, 1, results);
        let date = results.last_tried().map(context.host.local_date).unwrap_or_default();
        below.print_figure(2, "Last", Tone::Muted, &date);
    }
}

impl Screen for DrillList {
    fn least_size(&self) -> Vec2 {
        Vec2::new(LIST_WIDTH + PREVIEW_WIDTH + 3, 12)
    }

    fn show(&mut self, context: &mut Context) {
        self.results.read_again(context);
    }

    fn tick(&mut self, context: &mut Context) {
        let chosen = self.drill(self.selected).map(|results| results.drill);
        let has_changed = self.results.tick(context);
        let Some(results) = self.results.get().filter(|_| has_changed) else { return };
        let drills = results.drills();
        self.order = (0..drills.len()).collect();
        self.order.sort_by_key(|&place| drills[place].last_tried());
        self.order.reverse();
        let row = self.order.iter().position(|&place| Some(drills[place].drill) == chosen);
        self.selected =
            row.map_or(self.selected.min(ENTRANCES.len() - 1), |row| row + ENTRANCES.len());
        let learned = results.puzzles().iter().filter(|it| it.due().is_none()).count();
        let due = results.due_puzzles((context.host.date)()).len();
        if !results.puzzles().is_empty() {
            self.puzzles = format!("{due} due, {learned} learned");
        }
    }

    fn draw(&self, canvas: &Canvas, context: &Context) {
        bars::header(canvas, "Drills", Tone::Muted, "");
        let page = canvas
            .centre((self.least_size().x, canvas.height()))
            .part((1, 2), canvas.size() - (0, 4));
        self.draw_list(&page.part((0, 0), (LIST_WIDTH, page.height())));
        self.draw_preview(&page.part((LIST_WIDTH + 1, 0), (PREVIEW_WIDTH, page.height())), context);
        let mut keys = vec![("↑↓", "choose"), ("enter", "start")];
        keys.extend(self.drill(self.selected).map(|_| ("o", "open in the editor")));
        keys.extend([("esc", "back"), ("?", "help")]);
        bars::legend(canvas, &keys);
    }

    fn on_event(&mut self, event: &Event, _: &mut Context) -> Action {
        let (drill, last) =
            (self.drill(self.selected).map(|it| it.drill), self.order.len() + ENTRANCES.len() - 1);
        let row = match (event, keys::navigation(event), drill) {
            (_, Some(Direction::Up), _) => self.selected.saturating_sub(1),
            (_, Some(Direction::Down), _) => self.selected + 1,
            (Event::Key(Key::PageUp), ..) => self.selected.saturating_sub(10),
            (Event::Key(Key::PageDown), ..) => self.selected + 10,
            (Event::Key(Key::Home), ..) => 0,
            (Event::Key(Key::End), ..) => last,
            (Event::Key(Key::Enter) | Event::Char(' '), _, Some(drill)) => {
                return Action::Open(Route::Drill(*drill.board(), Some(drill.goal())));
            }
            (Event::Key(Key::Enter) | Event::Char(' '), ..) => {
                return Action::Open(ENTRANCES[self.selected].1());
            }
            (Event::Char('o'), _, Some(drill)) => {
                return Action::Open(Route::Editor(Some(*drill.board())));
            }
            (Event::Char('?'), ..) => return Action::Open(Route::Help(Topic::Drills)),
            (Event::Key(Key::Esc), ..) => return Action::Back,
            _ => self.selected,
        };
        self.selected = row.min(last);
        Action::Stay
    }
}
