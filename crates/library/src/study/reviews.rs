//! Summaries of the reviews of finished games, for statistics and puzzles. They are small, so they
//! are kept for every game, even after its whole review has left the cache.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow;

use replay2048_analysis::tables::{Cache, Exact, Notice};
use replay2048_analysis::{Engine, EngineLoader, Review};
use replay2048_record::{Library, Timeline};
use serde::{Deserialize, Serialize};

use super::cached_review;
use crate::{json_lines, paths};

/// The part of a game's review that statistics and puzzles need.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReviewSummary {
    /// The game's [accuracy](Review::accuracy).
    pub accuracy: Option<f64>,
    /// How many [decisions](Review::decisions) it rests on.
    pub decisions: usize,
    /// The numbers of the marked moves, counted from 1. The move with the largest loss comes first.
    pub marks: Vec<usize>,
}

impl From<&Review> for ReviewSummary {
    fn from(review: &Review) -> Self {
        let mut marks: Vec<_> =
            review.marks().map(|(number, judgement)| (number, judgement.cost().loss)).collect();
        marks.sort_by(|one, other| other.1.total_cmp(&one.1));
        Self {
            accuracy: review.accuracy(),
            decisions: review.decisions(),
            marks: marks.into_iter().map(|(number, _)| number).collect(),
        }
    }
}

/// The summaries of a library's reviews, by the default engine of this [edition](Engine::EDITION).
///
/// If the cache is damaged, unwritable or deleted, games are just reviewed again, so no method
/// returns an error.
#[derive(Clone, Debug)]
pub struct Reviews {
    library: Library,
    by_id: HashMap<String, ReviewSummary>,
    loader: EngineLoader,
    notices: Vec<Notice>,
}

/// A game's id, the bits of its accuracy, its decisions, and its marks. Each line of the cache
/// holds a row and its checksum.
#[derive(Hash, Serialize, Deserialize)]
struct CacheRow(String, Option<u64>, usize, Vec<usize>);

impl CacheRow {
    /// A new compiler may hash differently. That only invalidates the cache, as a new edition does.
    fn checksum(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (Engine::EDITION, self).hash(&mut hasher);
        hasher.finish()
    }
}

impl Reviews {
    /// Reads the cache, and skips any damaged lines.
    pub fn read(library: &Library) -> Self {
        let mut by_id = HashMap::new();
        json_lines::read(&paths::reviews_cache(library), |line| {
            let (row, checksum): (CacheRow, u64) = serde_json::from_str(line).ok()?;
            if row.checksum() != checksum {
                return None;
            }
            let CacheRow(id, bits, decisions, marks) = row;
            by_id
                .insert(id, ReviewSummary { accuracy: bits.map(f64::from_bits), decisions, marks });
            Some(())
        });
        let loader = EngineLoader::new(Engine::default(), Some(Cache::at(paths::tables(library))));
        Self { library: library.clone(), by_id, loader, notices: Vec::new() }
    }

    /// A game's summary, or `None` if the game has not been reviewed.
    pub fn get(&self, game: &Timeline) -> Option<&ReviewSummary> {
        self.of_id(&game.replay().id().to_string())
    }

    pub(crate) fn of_id(&self, id: &str) -> Option<&ReviewSummary> {
        self.by_id.get(id)
    }

    /// Caches a review by the default engine, unless the review or the game is unfinished.
    ///
    /// If the size has an exact table but the review is only an estimate, the summary is kept in
    /// memory only, so that a later run with the table reviews the game again.
    pub fn keep(&mut self, game: &Timeline, review: &Review) {
        let is_complete = game.is_finished() && review.judgements().len() == game.moves();
        let id = game.replay().id().to_string();
        if !is_complete || self.by_id.contains_key(&id) {
            return;
        }
        let summary = ReviewSummary::from(review);
        let row = CacheRow(
            id,
            summary.accuracy.map(f64::to_bits),
            summary.decisions,
            summary.marks.clone(),
        );
        if review.is_exact() || !Exact::covers(game.end().variant().size()) {
            let _ = json_lines::append(
                &self.library,
                &paths::reviews_cache(&self.library),
                &(&row, row.checksum()),
            );
        }
        self.by_id.insert(row.0, summary);
    }

    /// The game's summary, from the cache or else from a review, which is then cached.
    ///
    /// `progress` is called with the share that is done, from 0 to 1: first for a small board's
    /// table, if that has to be built, and then for the moves. The result is `None` if `progress`
    /// returns `Break`. It is also `None` if the game is unfinished, since a review could help to
    /// finish it.
    pub fn review(
        &mut self,
        game: &Timeline,
        progress: impl Fn(f32) -> ControlFlow<()> + Sync,
    ) -> Option<&ReviewSummary> {
        if game.is_finished() && self.get(game).is_none() {
            let size = game.end().variant().size();
            let (engine, notices) = self.loader.load(size, &progress)?;
            self.notices.extend(notices);
            let mut judged = 0;
            let review = cached_review(&self.library, game.replay(), &engine, |_| {
                judged += 1;
                progress(judged as f32 / game.moves() as f32)
            });
            self.notices.extend(self.loader.unload_if_damaged(size));
            self.keep(game, &review);
        }
        if game.is_finished() { self.get(game) } else { None }
    }

    /// Takes the notices of any problems with tables since the last call.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }
}
