//! Running the search for new puzzles in the background.

use replay2048_library::{PuzzleSearch, QueuedPuzzle};

use crate::background::gauge::Gauge;
use crate::background::task::Task;
use crate::context::Context;

pub(super) enum SearchProgress {
    Looking,
    Reviewing {
        percent: u8,
    },
    /// The search is over: none of this many games has a puzzle left.
    Done {
        games: usize,
    },
}

/// The background search for puzzles. Dropping it stops the work.
pub(super) struct Supply {
    /// `None` while a task has it, and once it has run out.
    search: Option<PuzzleSearch>,
    task: Option<Task<(PuzzleSearch, Vec<QueuedPuzzle>)>>,
    gauge: Gauge,
    searched: Option<usize>,
}

impl Supply {
    pub(super) fn new(search: PuzzleSearch) -> Self {
        Self { search: Some(search), task: None, gauge: Gauge::default(), searched: None }
    }

    /// The next game's puzzles, if they are ready. Otherwise it starts looking for them.
    pub(super) fn more(&mut self, context: &mut Context) -> Option<Vec<QueuedPuzzle>> {
        if let Some(mut search) = self.search.take() {
            let reporter = self.gauge.reporter(context.host.waker.as_ref());
            self.task = Some(context.spawn(move || {
                let puzzles = search.next_cards(|done| reporter.update(done));
                reporter.set_idle();
                (search, puzzles)
            }));
        }
        let (mut search, puzzles) = self.task.as_ref()?.take()?;
        context.warn(&search.take_notices());
        if puzzles.is_empty() {
            self.searched = Some(search.games_searched());
            return None;
        }
        self.search = Some(search);
        Some(puzzles)
    }

    pub(super) fn progress(&self) -> SearchProgress {
        match (self.searched, self.gauge.percent()) {
            (Some(games), _) => SearchProgress::Done { games },
            (None, None) => SearchProgress::Looking,
            (None, Some(percent)) => SearchProgress::Reviewing { percent },
        }
    }
}
