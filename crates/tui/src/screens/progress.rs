//! The player's statistics, a size and rule set at a time.

use std::sync::Arc;

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_core::Direction;
use replay2048_record::LibraryError;
use replay2048_study::{Accuracies, Catalogue, Labels, Progress};

use crate::canvas::{Canvas, Tone};
use crate::context::Context;
use crate::keys;
use crate::screen::{Action, Route, Screen, Topic};
use crate::stored_results::StoredResults;
use crate::task::Task;
use crate::widgets::bars;

/// How many games are reviewed in one visit.
const MOST_REVIEWS: usize = 20;

type Update = (Vec<Progress>, Option<(Catalogue, Accuracies)>);

#[derive(Default)]
pub(super) struct ProgressScreen {
    groups: Option<Vec<Progress>>,
    shown: usize,
    results: StoredResults,
    task: Option<Task<Result<Update, LibraryError>>>,
    /// A review stops when this is dropped with the screen.
    alive: Arc<()>,
    reviews: usize,
}

impl ProgressScreen {
    fn review_next(&mut self, catalogue: Catalogue, mut known: Accuracies, context: &Context) {
        let (library, alive) = (context.library.clone(), Arc::downgrade(&self.alive));
        self.reviews += 1;
        self.task = Some(context.spawn(move || {
            let reviewed = known.review_next(&library, &catalogue, || alive.strong_count() > 0);
            Ok((Progress::of(&catalogue, &known), reviewed.then_some((catalogue, known))))
        }));
    }
}

impl Screen for ProgressScreen {
    fn least_size(&self) -> Vec2 {
        Vec2::new(60, 20)
    }

    fn show(&mut self, context: &mut Context) {
        self.results.read_again(context);
        if self.groups.is_none() {
            let library = context.library.clone();
            self.task = Some(context.spawn(move || {
                let catalogue = Catalogue::read(&library, &Labels::read(&library)?)?;
                let known = Accuracies::read(&library);
                Ok((Progress::of(&catalogue, &known), Some((catalogue, known))))
            }));
        }
    }

    fn tick(&mut self, context: &mut Context) {
        self.results.tick(context);
        let Some(update) = self.task.as_ref().and_then(Task::take) else { return };
        self.task = None;
        let (groups, more) = update.unwrap_or_else(|error| {
            context.complain(format!("The library cannot be read: {error}"));
            Update::default()
        });
        self.groups = Some(groups);
        if let Some((catalogue, known)) = more.filter(|_| self.reviews < MOST_REVIEWS) {
            self.review_next(catalogue, known, context);
        }
    }

    fn draw(&self, canvas: &Canvas, _: &Context) {
        let groups = self.groups.as_deref().unwrap_or_default();
        let title = match groups.len() {
            0 | 1 => "Progress".into(),
            count => format!("Progress · {} of {count}", self.shown + 1),
        };
        let is_reviewing = self.task.is_some() && !groups.is_empty();
        bars::header(
            canvas,
            &title,
            Tone::Muted,
            if is_reviewing { "reviewing games…" } else { "" },
        );
        let mut lines = match groups.get(self.shown) {
            Some(group) => group.lines(),
            None if self.groups.is_none() => vec!["Reading…".into()],
            None => {
                vec!["No game counts yet. Finish one, or claim yours with import --claim.".into()]
            }
        };
        lines.push(String::new());
        lines.extend(self.results.get().into_iter().flat_map(|results| results.totals()));
        let area = canvas.centre((78, 15));
        for (y, line) in lines.iter().enumerate() {
            area.print(0, y, if y == 0 { Tone::Strong } else { Tone::Plain }, line);
        }
        bars::legend(
            canvas,
            &[("← →", "other games"), ("enter", "drills"), ("?", "help"), ("esc", "back")],
        );
    }

    fn on_event(&mut self, event: &Event, _: &mut Context) -> Action {
        let count = self.groups.as_ref().map_or(0, Vec::len).max(1);
        match (event, keys::navigation(event)) {
            (Event::Key(Key::Esc), _) => return Action::Back,
            (Event::Key(Key::Enter), _) => return Action::Open(Route::Drills),
            (Event::Char('?'), _) => return Action::Open(Route::Help(Topic::Library)),
            (_, Some(Direction::Left)) => self.shown = (self.shown + count - 1) % count,
            (_, Some(Direction::Right)) => self.shown = (self.shown + 1) % count,
            _ => {}
        }
        Action::Stay
    }
}
