//! Reviews for the viewer, which are then cached in the database.
//!
//! Short games and long ones each have a thread. On each, a review is made a few moves at a time, and the
//! one with the fewest moves left goes first. A review that no one asks for any more is dropped.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use axum::http::StatusCode;
use futures_util::FutureExt;
use parking_lot::Mutex;
use replay2048_analysis::json::{MoveRow, SummaryRow};
use replay2048_analysis::{Assessment, Engine, Judgement, Review};
use replay2048_core::{Board, Direction, Log, Size};
use replay2048_record::Moment;
use replay2048_record::text::{grouped, json};
use serde::Serialize;

use super::Setup;
use super::tables::Tables;
use crate::server::clock::StableClock;
use crate::server::http_error::HttpError;
use crate::server::reader::Reader;
use crate::server::worker::{Priority, Worker};
use crate::server::writer::WriterHandle;
use crate::store::games::{FoundGame, Source};
use crate::{Error, limits};

/// A review that is not stored stays in memory this long, so that clients who are polling still get
/// it.
const HELD_UNSTORED: Duration = Duration::from_secs(60);
/// The moves that are judged before another review may take over. They take about a tenth of a second.
const SLICE_MOVES: usize = 64;
/// Each review has at most one slice in its queue, so this is never reached.
const QUEUED_SLICES: usize = 1024;
/// How often a review that is waiting looks whether its turn has come.
const TURN_INTERVAL: Duration = Duration::from_millis(25);

pub(crate) struct Reviews {
    reader: Reader,
    writer: WriterHandle,
    clock: Arc<StableClock>,
    tables: Arc<Tables>,
    /// The worker that decodes games.
    game_worker: Worker,
    short: Worker,
    long: Worker,
    /// The jobs, in the order that they came.
    jobs: Mutex<Vec<Arc<Job>>>,
}

struct Job {
    game_id: String,
    size: Size,
    is_short: bool,
    state: Mutex<JobState>,
    review: OnceLock<String>,
}

struct JobState {
    progress: Progress,
    /// Whether it has its engine, and so competes for its thread.
    has_engine: bool,
    last_asked: Moment,
}

pub(crate) enum ReviewStatus {
    /// The finished review, as JSON.
    Ready(String),
    Waiting(Progress),
}

#[derive(Clone, Default, Serialize)]
pub(crate) struct Progress {
    /// The number of reviews that go before this one.
    ahead: usize,
    done: usize,
    moves: usize,
    /// If the review is waiting for a table to be built, the fraction that is done.
    solving: Option<f32>,
    /// The first marks that were found.
    marks: Vec<MoveRow>,
}

impl Job {
    /// The moves still to be judged, if it competes for its thread.
    fn moves_left(&self) -> Option<usize> {
        let JobState { progress, has_engine, .. } = &*self.state.lock();
        (*has_engine && self.review.get().is_none()).then(|| progress.moves - progress.done)
    }

    /// How many of these jobs go before this one.
    fn count_ahead(self: &Arc<Self>, jobs: &[Arc<Self>]) -> usize {
        let place = jobs.iter().position(|job| Arc::ptr_eq(job, self));
        let Some(own) = self.moves_left().zip(place) else { return 0 };
        let rivals = jobs.iter().enumerate().filter(|(_, job)| job.is_short == self.is_short);
        rivals
            .filter(|(place, job)| job.moves_left().is_some_and(|left| (left, *place) < own))
            .count()
    }

    fn judge(&self, mut engine: Engine, moves: &[(Board, Direction)]) -> Vec<Assessment> {
        let assess = |(board, played): &(Board, Direction)| {
            let assessment = engine.assess(board);
            let Progress { done, marks, .. } = &mut self.state.lock().progress;
            *done += 1;
            let mark = Judgement::new(assessment, *played).filter(|it| it.grade().is_some());
            if let Some(mark) = mark.filter(|_| marks.len() < SummaryRow::MAX_MARKS) {
                marks.push(MoveRow::new(*done, &mark));
            }
            assessment
        };
        moves.iter().map(assess).collect()
    }
}

impl Reviews {
    pub(super) fn start(setup: &Setup, tables: Arc<Tables>) -> Result<Self, Error> {
        Ok(Self {
            reader: setup.reader.clone(),
            writer: setup.writer.clone(),
            clock: setup.clock.clone(),
            tables,
            game_worker: setup.workers.games.clone(),
            short: Worker::start("short reviews", Priority::Awaited, QUEUED_SLICES)?,
            long: Worker::start("long reviews", Priority::Idle, QUEUED_SLICES)?,
            jobs: Mutex::default(),
        })
    }

    /// Returns a game's review if it is ready. Otherwise it queues the review, and returns its
    /// progress.
    pub(crate) async fn request(
        self: &Arc<Self>,
        game: FoundGame,
    ) -> Result<ReviewStatus, HttpError> {
        let (game_id, is_kept) = (game.game_id.clone(), !matches!(game.source, Source::Preview(_)));
        // A job leaves the queue only after its review is stored, so the queue must be checked
        // first.
        if let Some(answer) = self.status(&self.jobs.lock(), &game_id) {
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
        self.enqueue(game_id, replay.log().clone(), is_kept)
    }

    /// A game's review, if it has been made and is still at hand.
    pub(crate) async fn ready(&self, game_id: String) -> Result<Option<String>, HttpError> {
        let held = self.jobs.lock().iter().find(|job| job.game_id == game_id).cloned();
        match held.and_then(|job| job.review.get().cloned()) {
            Some(review) => Ok(Some(review)),
            None => self.reader.read(move |db| db.review(&game_id)).await,
        }
    }

    /// The status of a game's job, which now counts as awaited.
    fn status(&self, jobs: &[Arc<Job>], game_id: &str) -> Option<ReviewStatus> {
        let job = jobs.iter().find(|job| job.game_id == game_id)?;
        if let Some(review) = job.review.get() {
            return Some(ReviewStatus::Ready(review.clone()));
        }
        let (ahead, solving) = (job.count_ahead(jobs), self.tables.built(job.size));
        let mut state = job.state.lock();
        state.last_asked = self.clock.now();
        Some(ReviewStatus::Waiting(Progress { ahead, solving, ..state.progress.clone() }))
    }

    fn enqueue(
        self: &Arc<Self>,
        game_id: String,
        log: Log,
        is_kept: bool,
    ) -> Result<ReviewStatus, HttpError> {
        let (mut jobs, moves) = (self.jobs.lock(), log.moves().len());
        if let Some(status) = self.status(&jobs, &game_id) {
            return Ok(status);
        }
        let is_short = moves <= limits::SHORT_REVIEW_MOVES;
        let size = log.variant().size();
        // Reviews that are waiting for another size's table must not keep this one out.
        let is_rival = |job: &Job| {
            job.is_short == is_short && (job.size == size || job.state.lock().has_engine)
        };
        if jobs.iter().filter(|job| is_rival(job)).count() >= limits::QUEUED_REVIEWS {
            // Nor must a finished one that is only being held.
            let held = jobs.iter().position(|job| is_rival(job) && job.review.get().is_some());
            jobs.remove(held.ok_or_else(HttpError::busy)?);
        }
        let progress = Progress { moves, ..Progress::default() };
        let state = JobState {
            progress: progress.clone(),
            has_engine: false,
            last_asked: self.clock.now(),
        };
        let review = OnceLock::new();
        let job = Arc::new(Job { game_id, size, is_short, state: state.into(), review });
        jobs.push(job.clone());
        tokio::spawn(self.clone().run_job(job, log, is_kept).boxed());
        Ok(ReviewStatus::Waiting(progress))
    }

    /// `is_kept` is whether the review may be stored.
    async fn run_job(self: Arc<Self>, job: Arc<Job>, log: Log, is_kept: bool) {
        let held_for = match self.review(&job, log).await {
            Some(summary) => self.publish(&job, &summary, is_kept).await,
            None => Duration::ZERO,
        };
        // If the job has to make room meanwhile, its memory must go with it.
        let held = Arc::downgrade(&job);
        drop(job);
        tokio::time::sleep(held_for).await;
        self.jobs.lock().retain(|other| Arc::as_ptr(other) != held.as_ptr());
    }

    /// Hands out a review and stores it. Returns how long it must stay in memory, if it was not stored.
    async fn publish(&self, job: &Job, summary: &SummaryRow, is_kept: bool) -> Duration {
        let (game_id, review) =
            (job.game_id.clone(), job.review.get_or_init(|| json(summary)).clone());
        job.state.lock().progress.marks = Vec::new();
        // An estimate is not kept, or it would still be served once the table exists.
        if summary.table_missing {
            HELD_UNSTORED
        } else if !is_kept {
            limits::PREVIEW_LIFE
        } else {
            let stored = self.writer.write(move |tx| tx.store_review(&game_id, &review)).await;
            stored.map_or(HELD_UNSTORED, |()| Duration::ZERO)
        }
    }

    /// Returns `None` if the review is dropped.
    async fn review(&self, job: &Arc<Job>, log: Log) -> Option<SummaryRow> {
        let engine = self.tables.engine(job.size).await;
        job.state.lock().has_engine = true;
        let worker = if job.is_short { &self.short } else { &self.long };
        let (mut game, mut assessments) = (log.start(), Vec::new());
        loop {
            self.wait_for_turn(job).await?;
            let steps = log.steps_from(game.clone()).take(SLICE_MOVES);
            let moves: Vec<_> = steps.map(|step| (step.before, step.turn.direction)).collect();
            if moves.is_empty() {
                break;
            }
            log.advance(&mut game, assessments.len() + moves.len()).ok()?;
            let (job, engine) = (job.clone(), engine.clone());
            assessments.extend(worker.run(move || job.judge(engine, &moves)).await?);
        }
        let sum_up = move || {
            let review = Review::from_assessments(&log, &engine, &assessments)?;
            Some(SummaryRow::new(&log, &review, &engine, limits::EXPLAINED_MARKS))
        };
        worker.run(sum_up).await?
    }

    /// Returns `None` if no one awaits the review any more.
    async fn wait_for_turn(&self, job: &Arc<Job>) -> Option<()> {
        while self.clock.now().since(job.state.lock().last_asked) < limits::UNAWAITED_REVIEW {
            if job.count_ahead(&self.jobs.lock()) == 0 {
                return Some(());
            }
            tokio::time::sleep(TURN_INTERVAL).await;
        }
        None
    }
}
