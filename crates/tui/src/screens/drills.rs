//! The list of drills, which also leads to the puzzles.

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_library::{Drill, DrillResults, Results, latest_first};

use crate::context::Context;
use crate::context::stored_results::StoredResults;
use crate::draw::canvas::{Canvas, Tone, wrapped};
use crate::screen::{Action, Route, Screen, Topic};
use crate::widgets::bars::{self, Message};
use crate::widgets::results::{self, LIST_WIDTH, PREVIEW_WIDTH};

/// A row above the drills: its label, the screen that it opens, and its description.
type FixedRow = (&'static str, fn() -> Route, &'static str);
const FIXED_ROWS: [FixedRow; 2] = [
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
    /// Indices into the results' drills, the most recently tried first.
    order: Vec<usize>,
    /// How many puzzles are due, and how many are learned. Empty if none has been answered.
    puzzles: String,
    /// The selected row. The fixed rows come first, and then the drills.
    selected: usize,
    /// The drill whose removal waits for a yes or a no.
    removing: Option<Drill>,
}

impl DrillList {
    fn drill(&self, row: usize) -> Option<&DrillResults> {
        let index = *self.order.get(row.checked_sub(FIXED_ROWS.len())?)?;
        self.results.get()?.drills().get(index)
    }

    fn last_row(&self) -> usize {
        FIXED_ROWS.len() + self.order.len() - 1
    }

    fn remove(&mut self, drill: &Drill, context: &mut Context) {
        let stored = Results::forget_drill(&context.library, drill, (context.host.date)());
        self.results.note_stored(stored, context);
    }

    fn draw_list(&self, list: &Canvas) {
        let puzzles = format!("{:<22} {:>18}", FIXED_ROWS[0].0, self.puzzles);
        results::draw_row(list, 0, self.selected == 0, &puzzles);
        results::draw_row(list, 1, self.selected == 1, FIXED_ROWS[1].0);
        if self.order.is_empty() {
            list.print(2, 3, Tone::Muted, "The drills that you try are listed here.");
            return;
        }
        let drills = self.results.get().map_or(&[][..], |results| results.drills());
        let selected = self.selected.checked_sub(FIXED_ROWS.len());
        results::draw_drills(&list.part((0, 3), list.size()), drills, &self.order, selected);
    }

    fn draw_preview(&self, area: &Canvas, context: &Context) {
        let Some(results) = self.drill(self.selected) else {
            let about = FIXED_ROWS.get(self.selected).map_or("", |row| row.2);
            for (y, line) in wrapped(about, area.width() - 2).iter().enumerate() {
                area.print(2, y, Tone::Muted, line);
            }
            return;
        };
        results::draw_drill(area, results, context);
    }
}

impl Screen for DrillList {
    fn min_size(&self) -> Vec2 {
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
        self.order = latest_first(drills, DrillResults::last_tried);
        let row = self.order.iter().position(|&index| Some(drills[index].drill) == chosen);
        self.selected =
            row.map_or(self.selected.min(self.last_row()), |row| row + FIXED_ROWS.len());
        let learned = results.puzzles().iter().filter(|puzzle| puzzle.due().is_none()).count();
        let due = results.due_puzzles((context.host.date)()).len();
        if !results.puzzles().is_empty() {
            self.puzzles = format!("{due} due, {learned} learned");
        }
    }

    fn draw(&self, canvas: &Canvas, context: &Context) {
        bars::header(canvas, "Drills", Tone::Muted, "");
        let page = canvas
            .centre((self.min_size().x, canvas.height()))
            .part((1, 2), canvas.size() - (0, 4));
        self.draw_list(&page.part((0, 0), (LIST_WIDTH, page.height())));
        self.draw_preview(&page.part((LIST_WIDTH + 1, 0), (PREVIEW_WIDTH, page.height())), context);
        if self.removing.is_some() {
            return bars::legend(canvas, &[("y", "remove"), ("n", "keep")]);
        }
        let mut keys = vec![("↑↓", "choose"), ("enter", "start")];
        if self.drill(self.selected).is_some() {
            keys.extend([("o", "open in the editor"), ("x", "remove")]);
        }
        keys.extend([("esc", "back"), ("?", "help")]);
        bars::legend(canvas, &keys);
    }

    fn messages(&self) -> Vec<Message<'_>> {
        let question = |_| Message::Question("Remove this drill, and forget its tries?".into());
        self.removing.iter().map(question).collect()
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        if let Some(drill) = self.removing.take() {
            if *event == Event::Char('y') {
                self.remove(&drill, context);
            }
            return Action::Stay;
        }
        match (event, self.drill(self.selected).map(|results| results.drill)) {
            (Event::Char('x') | Event::Key(Key::Del), drill) => {
                self.removing = drill;
                Action::Stay
            }
            (Event::Key(Key::Enter) | Event::Char(' '), Some(drill)) => {
                Action::Open(Route::Drill(*drill.board(), Some(drill.goal())))
            }
            (Event::Key(Key::Enter) | Event::Char(' '), _) => {
                Action::Open(FIXED_ROWS[self.selected].1())
            }
            (Event::Char('o'), Some(drill)) => Action::Open(Route::Editor(Some(*drill.board()))),
            (Event::Char('?'), _) => Action::Open(Route::Help(Topic::Drills)),
            (Event::Key(Key::Esc), _) => Action::Back,
            _ => {
                self.selected = results::row_after(event, self.selected).min(self.last_row());
                Action::Stay
            }
        }
    }
}
