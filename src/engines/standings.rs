//! Lends the library's tables and cached reviews to standings.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;

use replay2048_analysis::{Engine, EngineLoader, Review};
use replay2048_contest::{Accuracy, Analyst, ReviewBudget};
use replay2048_core::{Log, Size};
use replay2048_library::cached_review;
use replay2048_record::{Library, Replay};

use super::perfect_play;
use crate::output;

pub(crate) struct LibraryAnalyst {
    loader: EngineLoader,
    library: Option<Library>,
    budget: ReviewBudget,
}

impl LibraryAnalyst {
    pub(crate) fn new(budget: ReviewBudget) -> Self {
        let library = Library::locate().ok();
        Self { loader: perfect_play::loader(Engine::default()), library, budget }
    }

    /// Reports any damaged table, and returns what is left of the budget.
    pub(crate) fn finish(self) -> ReviewBudget {
        perfect_play::report_damage(&self.loader);
        self.budget
    }
}

impl Analyst for LibraryAnalyst {
    fn engine(&mut self, size: Size) -> Engine {
        let never_stop = AtomicBool::new(false);
        perfect_play::load_table(&self.loader, size, &never_stop).unwrap_or_default()
    }

    fn accuracy(&mut self, log: &Log) -> Accuracy {
        let admitted = self.budget.admits(log).then(|| Replay::new(log.clone()));
        let Some(Ok(replay)) = admitted else { return Accuracy::Unreviewed };
        let engine = self.engine(log.variant().size());
        let progress = output::progress(log.moves().len(), "moves of a game");
        let on_move = |_: &_| {
            progress.inc(1);
            ControlFlow::Continue(())
        };
        Accuracy::of(&match &self.library {
            Some(library) => cached_review(library, &replay, &engine, on_move),
            None => Review::streamed(log, &engine, on_move),
        })
    }
}
