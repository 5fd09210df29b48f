//! The accuracy of finished games, cached because a review is slow.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::PathBuf;

use replay2048_analysis::{Engine, Review};
use replay2048_record::{Library, Timeline};
use replay2048_tables::{Cache, Exact};

use crate::{Catalogue, lines, progress};

/// The accuracy of each game that has been reviewed, by its id.
#[derive(Clone, Debug, Default)]
pub struct Accuracies(pub(crate) HashMap<String, Option<f64>>);

fn path(library: &Library) -> PathBuf {
    library.root().join("cache").join(format!("accuracy-{}.jsonl", Engine::EDITION))
}

impl Accuracies {
    /// Whatever can be read of the cache.
    pub fn read(library: &Library) -> Self {
        let lines = lines::read(&path(library)).unwrap_or_default();
        Self(
            lines
                .iter()
                .filter_map(|line| serde_json::from_str::<(String, _)>(line).ok())
                .collect(),
        )
    }

    /// Reviews the newest game that counts towards progress and has no accuracy yet. False if
    /// there is none, or if `is_wanted` stopped the review.
    pub fn review_next(
        &mut self,
        library: &Library,
        catalogue: &Catalogue,
        is_wanted: impl Fn() -> bool + Sync,
    ) -> bool {
        let mut games = catalogue.games.iter().filter(|game| progress::counts(game));
        let Some(listing) = games.find(|game| !self.0.contains_key(&game.facts.id)) else {
            return false;
        };
        let go_on = || if is_wanted() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        let id = listing.facts.id.clone();
        let opened =
            listing.entry.source().open().ok().filter(|it| it.replay.id().to_string() == id);
        let Some(game) = opened.map(|it| Timeline::new(it.replay)) else {
            self.0.insert(id, None);
            return true;
        };
        let size = game.end().variant().size();
        let cache = Cache::at(library.tables_folder());
        let table = Exact::covers(size).then(|| cache.exact(size, |_| go_on()).ok()).flatten();
        let engine =
            table.into_iter().fold(Engine::default(), |engine, (it, _)| engine.with_table(it));
        let accuracy = Review::streamed(game.replay().log(), &engine, |_| go_on()).accuracy();
        if !is_wanted() {
            return false;
        }
        // A cache that cannot be written only costs time.
        let _ = lines::append(library, &path(library), &(&id, accuracy));
        self.0.insert(id, accuracy);
        true
    }
}
