//! Running the search for new puzzles in the background.

use replay2048_library::{Card, PuzzleSearch};

use crate::background::gauge::Gauge;
use crate::background::task::Task;
use crate::context::Context;

pub(super) enum Progress {
    Looking,
    Reviewing {
        percent: u8,
    },
    /// None of this many games has a puzzle left.
    Done {
        games: usize,
    },
}

/// Dropping it stops the work.
pub(super) struct Supply {
    /// `None` while a task has it, and once it has run out.
    search: Option<PuzzleSearch>,
    task: Option<Task<(PuzzleSearch, Vec<Card>)>>,
    gauge: Gauge,
    searched: Option<usize>,
}

impl Supply {
    pub(super) fn new(search: PuzzleSearch) -> Self {
        Self { search: Some(search), task: None, gauge: Gauge::default(), searched: None }
    }

    /// The next game's puzzles, if they are ready. Otherwise they are looked for.
    pub(super) fn more(&mut self, context: &mut Context) -> Option<Vec<Card>> {
        if let Some(mut search) = self.search.take() {
            let reporter = self.gauge.reporter(context.host.waker.as_ref());
            self.task = Some(context.spawn(move || {
                let cards = search.next_cards(|done| reporter.update(done));
                reporter.rest();
                (search, cards)
            }));
        }
        let (mut search, cards) = self.task.as_ref()?.take()?;
        context.warn_of(&search.take_notices());
        if cards.is_empty() {
            self.searched = Some(search.games_searched());
            return None;
        }
        self.search = Some(search);
        Some(cards)
    }

    pub(super) fn progress(&self) -> Progress {
        match (self.searched, self.gauge.percent()) {
            (Some(games), _) => Progress::Done { games },
            (None, None) => Progress::Looking,
            (None, Some(percent)) => Progress::Reviewing { percent },
        }
    }
}
