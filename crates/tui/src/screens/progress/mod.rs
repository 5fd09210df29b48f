//! The player's statistics: a page for each size and rule set, one for drills and one for puzzles.

mod draw;
mod games;
mod statistics;

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_core::{Board, Direction};
use replay2048_library::{DrillResults, Group, PuzzleResults, latest_first, words};
use replay2048_record::Timestamp;

use self::statistics::Statistics;
use crate::context::Context;
use crate::context::stored_results::StoredResults;
use crate::draw::canvas::Canvas;
use crate::input::keys;
use crate::screen::{Action, Route, Screen, Topic};
use crate::widgets::results::{self, LIST_WIDTH, PREVIEW_WIDTH};

#[derive(Clone, Copy, PartialEq)]
enum ProgressPage {
    /// The page of the group with this index. If there is no group, page 0 says how to get one.
    Games(usize),
    Drills,
    Puzzles,
}

/// The rows of the drills' or the puzzles' page.
#[derive(Default)]
struct Table {
    /// Indices into the results, the latest first.
    order: Vec<usize>,
    selected: usize,
    totals: Option<String>,
}

impl Table {
    fn chosen(&self) -> Option<usize> {
        self.order.get(self.selected).copied()
    }

    /// Replaces the rows. The selected item stays selected, wherever it has moved to.
    fn fill(&mut self, order: Vec<usize>, totals: Option<String>) {
        let selected = order.iter().position(|&index| Some(index) == self.chosen()).unwrap_or(0);
        *self = Self { order, selected, totals };
    }

    fn on_event(&mut self, event: &Event) {
        let last = self.order.len().saturating_sub(1);
        self.selected = results::row_after(event, self.selected).min(last);
    }
}

#[derive(Default)]
pub(super) struct ProgressScreen {
    /// `None` while the Library is open, since games may be deleted or marked as the player's
    /// there.
    statistics: Option<Statistics>,
    results: StoredResults,
    drills: Table,
    puzzles: Table,
    /// `None` until the player turns a page.
    page: Option<ProgressPage>,
}

impl ProgressScreen {
    fn groups(&self) -> &[Group] {
        self.statistics.as_ref().and_then(Statistics::shown).map_or(&[], |shown| &shown.groups)
    }

    fn pages(&self) -> Vec<ProgressPage> {
        let games = (0..self.groups().len().max(1)).map(ProgressPage::Games);
        games.chain([ProgressPage::Drills, ProgressPage::Puzzles]).collect()
    }

    /// The current page. Until the player turns one, it is the first page that has anything on it.
    fn page(&self) -> ProgressPage {
        let is_read = self.statistics.as_ref().and_then(Statistics::shown).is_some();
        match self.page {
            Some(page) => page,
            None if !is_read || !self.groups().is_empty() => ProgressPage::Games(0),
            None if !self.drills.order.is_empty() => ProgressPage::Drills,
            None if !self.puzzles.order.is_empty() => ProgressPage::Puzzles,
            None => ProgressPage::Games(0),
        }
    }

    fn turn(&mut self, is_forwards: bool) {
        let pages = self.pages();
        let index = pages.iter().position(|&page| page == self.page()).unwrap_or(0);
        let step = if is_forwards { 1 } else { pages.len() - 1 };
        self.page = Some(pages[(index + step) % pages.len()]);
    }

    fn drill(&self) -> Option<&DrillResults> {
        self.results.get()?.drills().get(self.drills.chosen()?)
    }

    fn puzzle(&self) -> Option<&PuzzleResults> {
        self.results.get()?.puzzles().get(self.puzzles.chosen()?)
    }

    fn board(&self) -> Option<Board> {
        match self.page() {
            ProgressPage::Games(_) => None,
            ProgressPage::Drills => self.drill().map(|results| *results.drill.board()),
            ProgressPage::Puzzles => self.puzzle().map(|results| *results.puzzle.board()),
        }
    }

    /// Drops the statistics in the background, since freeing a large library's games would delay a
    /// key.
    fn forget_games(&mut self, context: &Context) {
        let statistics = self.statistics.take();
        context.spawn(move || drop(statistics));
    }

    fn enter(&mut self, context: &Context) -> Route {
        self.page = Some(self.page());
        match (self.page(), self.drill().map(|results| results.drill)) {
            (ProgressPage::Games(_), _) => {
                self.forget_games(context);
                self.page = Some(ProgressPage::Games(0));
                Route::Library
            }
            (ProgressPage::Drills, Some(drill)) => Route::Drill(*drill.board(), Some(drill.goal())),
            (ProgressPage::Drills, None) => Route::Drills,
            (ProgressPage::Puzzles, _) => Route::Puzzles,
        }
    }
}

impl Screen for ProgressScreen {
    fn min_size(&self) -> Vec2 {
        Vec2::new(LIST_WIDTH + PREVIEW_WIDTH + 3, 20)
    }

    fn show(&mut self, context: &mut Context) {
        self.results.read_again(context);
        self.statistics.get_or_insert_with(|| Statistics::read(context));
    }

    fn tick(&mut self, context: &mut Context) {
        if self.results.tick(context)
            && let Some(all) = self.results.get()
        {
            let order = latest_first(all.drills(), DrillResults::last_tried);
            self.drills.fill(order, words::drills(all));
            let order = latest_first(all.puzzles(), PuzzleResults::last_answered);
            self.puzzles.fill(order, words::puzzles(all, (context.host.date)()));
        }
        let in_view = match self.page() {
            ProgressPage::Games(index) => Some(index),
            _ => None,
        };
        if let Some(statistics) = &mut self.statistics {
            statistics.tick(in_view, context);
        }
    }

    fn close(&mut self, context: &mut Context) {
        self.forget_games(context);
    }

    fn draw(&self, canvas: &Canvas, context: &Context) {
        self.draw_all(canvas, context);
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        match (event, keys::navigation(event), self.page()) {
            (Event::Key(Key::Esc), ..) => return Action::Back,
            (Event::Key(Key::Enter), ..) => return Action::Open(self.enter(context)),
            (Event::Char('?'), ..) => return Action::Open(Route::Help(Topic::Progress)),
            (Event::Char('o'), ..) if self.board().is_some() => {
                return Action::Open(Route::Editor(self.board()));
            }
            (Event::Char('r'), ..) => {
                self.statistics.iter_mut().for_each(Statistics::switch_reviewing)
            }
            (Event::Key(Key::Tab), ..) | (_, Some(Direction::Right), _) => self.turn(true),
            (Event::Shift(Key::Tab), ..) | (_, Some(Direction::Left), _) => self.turn(false),
            (.., ProgressPage::Drills) => self.drills.on_event(event),
            (.., ProgressPage::Puzzles) => self.puzzles.on_event(event),
            (.., ProgressPage::Games(_)) => {}
        }
        Action::Stay
    }
}

/// The date alone, with no time of day.
fn day(date: Timestamp, context: &Context) -> String {
    (context.host.local_date)(date).chars().take("2000-01-01".len()).collect()
}
