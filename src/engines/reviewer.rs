//! Reviews games through the library's cache.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use replay2048_analysis::{Engine, Review};
use replay2048_library::{Reviews, cached_review};
use replay2048_record::{Library, Timeline};

/// Any number of threads may use it at once.
pub(crate) struct Reviewer(Option<(Library, Mutex<Reviews>)>);

impl Reviewer {
    pub(super) fn new(library: Option<Library>) -> Self {
        Self(library.map(|library| {
            let summaries = Reviews::read(&library);
            (library, summaries.into())
        }))
    }

    /// `on_move` is called after each move is judged.
    pub(crate) fn review(
        &self,
        game: &Timeline,
        engine: &Engine,
        on_move: impl Fn() + Sync,
    ) -> Review {
        let Some((library, summaries)) = &self.0 else {
            return Review::of(game.replay().log(), engine, on_move);
        };
        let review = cached_review(library, game.replay(), engine, |_| {
            on_move();
            ControlFlow::Continue(())
        });
        if engine.depth() == Engine::DEFAULT_DEPTH {
            summaries.lock().unwrap_or_else(PoisonError::into_inner).keep(game, &review);
        }
        review
    }
}
