//! Reviews for the viewer. They are made one at a time, when nothing else needs the processor, and
//! are then cached in the database.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use axum::http::StatusCode;
use futures_util::FutureExt;
use parking_lot::Mutex;
use replay2048_analysis::json::{EndingRow, MoveRow, ReviewRow, SplitRow};
use replay2048_analysis::{Engine, Review};
use replay2048_core::Log;
use replay2048_record::text::{grouped, json};
use serde::Serialize;

use super::Setup;
use crate::engines::Engines;
use crate::server::http_error::HttpError;
use crate::server::reader::Reader;
use crate::server::worker::{Priority, Worker};
use crate::server::writer::WriterHandle;
use crate::store::games::FoundGame;
use crate::{Error, limits};

/// A review that is not stored stays in memory this long, so that clients who are polling still get
/// it.
const HELD_UNSTORED: Duration = Duration::from_secs(60);

pub(crate) struct Reviews {
    reader: Reader,
    writer: WriterHandle,
    /// The worker that decodes games.
    game_worker: Worker,
    /// The worker that makes reviews.
    worker: Worker,
    /// The jobs in order. The first unfinished one is running.
    queue: Mutex<Vec<Arc<ReviewJob>>>,
    engines: Engines,
}

struct ReviewJob {
    game_id: String,
    progress: Mutex<Progress>,
    review: OnceLock<String>,
}

pub(crate) enum ReviewStatus {
    /// The finished review, as JSON.
    Ready(String),
    Waiting(Progress),
}

#[derive(Clone, Default, Serialize)]
pub(crate) struct Progress {
    /// The number of reviews ahead of this one in the queue.
    ahead: usize,
    done: usize,
    moves: usize,
    /// If the review is waiting for a table to be built, the fraction that is done.
    solving: Option<f32>,
    /// The first marks that were found.
    marks: Vec<MoveRow>,
}

impl Reviews {
    pub(super) fn start(setup: &Setup) -> Result<Self, Error> {
        let worker = Worker::start("reviews", Priority::Idle, limits::QUEUED_REVIEWS)?;
        Ok(Self {
            reader: setup.reader.clone(),
            writer: setup.writer.clone(),
            game_worker: setup.workers.games.clone(),
            worker,
            queue: Mutex::default(),
            engines: setup.folder.engines.clone(),
        })
    }

    /// Returns a game's review if it is ready. Otherwise it queues the review, and returns its
    /// progress.
    pub(crate) async fn request(
        self: &Arc<Self>,
        game: FoundGame,
    ) -> Result<ReviewStatus, HttpError> {
        let game_id = game.game_id.clone();
        // A job leaves the queue only after its review is stored, so the queue must be checked
        // first.
        if let Some(answer) = progress(&self.queue.lock(), &game_id) {
            return Ok(answer);
        }
        let wanted = game_id.clone();
        if let Some(review) = self.reader.read(move |db| db.review(&wanted)).await? {
            return Ok(ReviewStatus::Ready(review));
        }
        let load = self.reader.game(game);
        let replay = self.game_worker.load_and_run(load, |game| game.replay()).await??;
        if replay.log().moves().len() > limits::REVIEWED_MOVES {
            let max = grouped(limits::REVIEWED_MOVES as u64);
            let message = format!(
                "this site reviews games of up to {max} moves; replay2048 analyze takes any length"
            );
            return Err(HttpError::over_limit(StatusCode::UNPROCESSABLE_ENTITY, message));
        }
        self.enqueue(game_id, replay.log().clone())
    }

    fn enqueue(self: &Arc<Self>, game_id: String, log: Log) -> Result<ReviewStatus, HttpError> {
        let mut queue = self.queue.lock();
        let is_new = queue.iter().all(|job| job.game_id != game_id);
        // A finished review that is only being held must not keep another game out.
        if is_new
            && queue.len() >= limits::QUEUED_REVIEWS
            && let Some(finished) = queue.iter().position(|job| job.review.get().is_some())
        {
            queue.remove(finished);
        }
        if is_new && queue.len() < limits::QUEUED_REVIEWS {
            let progress = Progress { moves: log.moves().len(), ..Progress::default() }.into();
            let job =
                Arc::new(ReviewJob { game_id: game_id.clone(), progress, review: OnceLock::new() });
            queue.push(job.clone());
            tokio::spawn(self.clone().run_job(job, log).boxed());
        }
        progress(&queue, &game_id).ok_or_else(HttpError::busy)
    }

    async fn run_job(self: Arc<Self>, job: Arc<ReviewJob>, log: Log) {
        let work = {
            let (engines, job) = (self.engines.clone(), job.clone());
            move || {
                let on_progress = |done| job.progress.lock().solving = Some(done);
                let engine = engines.load(log.variant().size(), on_progress);
                job.progress.lock().solving = None;
                review(&log, &engine, &job)
            }
        };
        if let Some(summary) = self.worker.run(work).await {
            let (game_id, review) =
                (job.game_id.clone(), job.review.get_or_init(|| json(&summary)).clone());
            // An estimate is not stored, or it would still be served once the table exists.
            let is_stored = !summary.table_missing
                && self.writer.write(move |tx| tx.store_review(&game_id, &review)).await.is_ok();
            if !is_stored {
                tokio::time::sleep(HELD_UNSTORED).await;
            }
        }
        self.queue.lock().retain(|other| !Arc::ptr_eq(other, &job));
    }
}

fn progress(queue: &[Arc<ReviewJob>], game_id: &str) -> Option<ReviewStatus> {
    let index = queue.iter().position(|job| job.game_id == game_id)?;
    let job = &queue[index];
    let ahead = queue[..index].iter().filter(|job| job.review.get().is_none()).count();
    let progress = Progress { ahead, ..job.progress.lock().clone() };
    Some(job.review.get().cloned().map_or(ReviewStatus::Waiting(progress), ReviewStatus::Ready))
}

fn review(log: &Log, engine: &Engine, job: &ReviewJob) -> ReviewSummary {
    let review = Review::streamed(log, engine, |judgement| {
        let Progress { done, marks, .. } = &mut *job.progress.lock();
        *done += 1;
        if judgement.grade().is_some() && marks.len() < limits::SHOWN_MARKS {
            marks.push(MoveRow::new(*done, judgement));
        }
        ControlFlow::Continue(())
    });
    let mut row = ReviewRow::without_moves(log, &review);
    let left_out = row.marks.len().saturating_sub(limits::SHOWN_MARKS);
    let loss = |number: usize| review.judgements()[number - 1].cost().loss;
    row.marks.sort_by(|one, other| loss(other.number).total_cmp(&loss(one.number)));
    row.marks.truncate(limits::SHOWN_MARKS);
    let lesser = row.marks.split_off(row.marks.len().min(limits::EXPLAINED_MARKS));
    row.marks.sort_by_key(|mark| mark.number);
    let mut row = row.explained(log, &review, engine);
    row.marks.extend(lesser);
    row.marks.sort_by_key(|mark| mark.number);
    ReviewSummary {
        accuracy: row.accuracy,
        luck: row.luck,
        turning_point: row.turning_point,
        beyond_strength_from: (),
        exact: row.exact,
        split: row.split,
        risk_moves: row.risk_moves,
        caveats: row.caveats,
        ending: row.ending,
        marks: row.marks,
        marks_left_out: left_out,
        table_missing: !row.exact && engine.lacks_table(log.variant().size()),
    }
}

/// A [`ReviewRow`] without its list of every move.
#[derive(Serialize)]
struct ReviewSummary {
    accuracy: Option<f64>,
    luck: f64,
    turning_point: Option<usize>,
    /// Always null. The key is part of the documented JSON.
    beyond_strength_from: (),
    exact: bool,
    split: Option<SplitRow>,
    risk_moves: usize,
    caveats: Vec<String>,
    ending: Option<EndingRow>,
    marks: Vec<MoveRow>,
    marks_left_out: usize,
    /// Whether the engine had to estimate on a size that has a table of perfect play.
    table_missing: bool,
}
