//! Reviews for the viewer: made one at a time, when nothing else needs the processor, and kept.

use std::collections::HashMap;
use std::ops::ControlFlow;

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use futures_util::FutureExt;
use parking_lot::Mutex;
use replay2048_analysis::json::{MoveRow, ReviewRow, SplitRow};
use replay2048_analysis::tables::Cache;
use replay2048_analysis::{Engine, EngineLoader, Review, luck};
use replay2048_core::{Log, Size};
use replay2048_record::text::{grouped, json};
use serde::Serialize;

use super::Setup;
use crate::server::failure::Failure;
use crate::server::reader::Reader;
use crate::server::worker::{Priority, Worker};
use crate::server::writer::WriterHandle;
use crate::store::games::Key;
use crate::{Error, limits};

/// A review that is not stored is held this long, so that those who wait for it still get it.
const HELD_UNSTORED: Duration = Duration::from_secs(60);
/// How long a size goes without its table before another try. A build can fail after much work.
const TABLE_RETRY: Duration = Duration::from_secs(600);

pub(crate) struct Reviews {
    reader: Reader,
    writer: WriterHandle,
    /// It decodes the games.
    game_worker: Worker,
    /// It makes the reviews.
    worker: Worker,
    /// The first is being made.
    queue: Mutex<Vec<Arc<Order>>>,
    /// Only the worker uses them.
    tables: Arc<Mutex<Tables>>,
}

struct Tables {
    loader: EngineLoader,
    /// When each table that could not be had was last tried.
    missing_since: HashMap<Size, Instant>,
}

struct Order {
    game_id: String,
    progress: Mutex<Progress>,
    review: OnceLock<String>,
}

pub(crate) enum Answer {
    /// As JSON.
    Ready(String),
    Waiting(Progress),
}

#[derive(Clone, Default, Serialize)]
pub(crate) struct Progress {
    /// The reviews that come first.
    ahead: usize,
    done: usize,
    moves: usize,
    /// The share that is built of the table that it waits for.
    solving: Option<f32>,
    /// The first marks that were found.
    marks: Vec<MoveRow>,
}

impl Reviews {
    pub(super) fn start(setup: &Setup) -> Result<Self, Error> {
        let worker = Worker::start("reviews", Priority::Idle, limits::QUEUED_REVIEWS)?;
        let loader =
            EngineLoader::new(Engine::default(), Some(Cache::at(setup.folder.path.join("tables"))));
        let tables = Tables { loader, missing_since: HashMap::new() };
        Ok(Self {
            reader: setup.reader.clone(),
            writer: setup.writer.clone(),
            game_worker: setup.workers.games.clone(),
            worker,
            queue: Mutex::default(),
            tables: Mutex::new(tables).into(),
        })
    }

    /// Gives a game's review, or else has it made.
    pub(crate) async fn ask(self: &Arc<Self>, key: Key) -> Result<Answer, Failure> {
        let game_id =
            self.reader.read(move |db| db.game_id(key)).await?.ok_or_else(Failure::no_game)?;
        // An order leaves the queue only after its review is stored, so the queue is asked first.
        if let Some(answer) = progress(&self.queue.lock(), &game_id) {
            return Ok(answer);
        }
        let wanted = game_id.clone();
        if let Some(review) = self.reader.read(move |db| db.review(&wanted)).await? {
            return Ok(Answer::Ready(review));
        }
        let load = async { self.reader.game(key).await?.ok_or_else(Failure::no_game) };
        let replay = self.game_worker.load_and_run(load, |game| game.replay()).await??;
        if replay.log().moves().len() > limits::REVIEWED_MOVES {
            let most = grouped(limits::REVIEWED_MOVES as u64);
            let words = format!(
                "this site reviews games of up to {most} moves; replay2048 analyze takes any length"
            );
            return Err(Failure::over_limit(StatusCode::UNPROCESSABLE_ENTITY, words));
        }
        self.enqueue(game_id, replay.log().clone())
    }

    fn enqueue(self: &Arc<Self>, game_id: String, log: Log) -> Result<Answer, Failure> {
        let mut queue = self.queue.lock();
        let is_new = queue.iter().all(|order| order.game_id != game_id);
        // A finished review that is only being held must not keep another game out.
        if is_new
            && queue.len() >= limits::QUEUED_REVIEWS
            && let Some(finished) = queue.iter().position(|order| order.review.get().is_some())
        {
            queue.remove(finished);
        }
        if is_new && queue.len() < limits::QUEUED_REVIEWS {
            let progress = Progress { moves: log.moves().len(), ..Progress::default() }.into();
            let order =
                Arc::new(Order { game_id: game_id.clone(), progress, review: OnceLock::new() });
            queue.push(order.clone());
            tokio::spawn(self.clone().fill(order, log).boxed());
        }
        progress(&queue, &game_id).ok_or_else(Failure::busy)
    }

    async fn fill(self: Arc<Self>, order: Arc<Order>, log: Log) {
        let work = {
            let (tables, order) = (self.tables.clone(), order.clone());
            move || review(&log, &tables.lock().engine(log.variant().size(), &order), &order)
        };
        if let Some(brief) = self.worker.run(work).await {
            let (game_id, review) =
                (order.game_id.clone(), order.review.get_or_init(|| json(&brief)).clone());
            // A stored estimate would still be served once the table is there.
            let is_stored = !brief.table_missing
                && self.writer.write(move |tx| tx.store_review(&game_id, &review)).await.is_ok();
            if !is_stored {
                tokio::time::sleep(HELD_UNSTORED).await;
            }
        }
        self.queue.lock().retain(|other| !Arc::ptr_eq(other, &order));
    }
}

impl Tables {
    /// On a small size, this opens or builds its table.
    fn engine(&mut self, size: Size, order: &Order) -> Engine {
        if let Some(notice) = self.loader.unload_if_damaged(size) {
            tracing::warn!("{notice}");
        }
        if self.missing_since.get(&size).is_some_and(|since| since.elapsed() >= TABLE_RETRY) {
            self.missing_since.remove(&size);
            self.loader.unload(size);
        }
        let loaded = self.loader.load(size, |done| {
            order.progress.lock().solving = Some(done);
            ControlFlow::Continue(())
        });
        order.progress.lock().solving = None;
        let (engine, notices) = loaded.unwrap_or_default();
        notices.iter().for_each(|notice| tracing::warn!("{notice}"));
        if engine.lacks_table(size) {
            self.missing_since.entry(size).or_insert_with(Instant::now);
        }
        engine
    }
}

fn progress(queue: &[Arc<Order>], game_id: &str) -> Option<Answer> {
    let place = queue.iter().position(|order| order.game_id == game_id)?;
    let order = &queue[place];
    let ahead = queue[..place].iter().filter(|order| order.review.get().is_none()).count();
    let progress = Progress { ahead, ..order.progress.lock().clone() };
    Some(order.review.get().cloned().map_or(Answer::Waiting(progress), Answer::Ready))
}

fn review(log: &Log, engine: &Engine, order: &Order) -> Brief {
    let review = Review::streamed(log, engine, |judgement| {
        let Progress { done, marks, .. } = &mut *order.progress.lock();
        *done += 1;
        if judgement.grade().is_some() && marks.len() < limits::SHOWN_MARKS {
            marks.push(MoveRow::new(*done, judgement));
        }
        ControlFlow::Continue(())
    });
    let mut row = ReviewRow::without_moves(&review, luck(log));
    let left_out = row.marks.len().saturating_sub(limits::SHOWN_MARKS);
    let loss = |number: usize| review.judgements()[number - 1].cost().loss;
    row.marks.sort_by(|one, other| loss(other.number).total_cmp(&loss(one.number)));
    row.marks.truncate(limits::SHOWN_MARKS);
    row.marks.sort_by_key(|mark| mark.number);
    Brief {
        accuracy: row.accuracy,
        luck: row.luck,
        turning_point: row.turning_point,
        beyond_strength_from: (),
        exact: row.exact,
        split: row.split,
        marks: row.marks,
        marks_left_out: left_out,
        table_missing: !row.exact && engine.lacks_table(log.variant().size()),
    }
}

/// A [`ReviewRow`] without its list of every move.
#[derive(Serialize)]
struct Brief {
    accuracy: Option<f64>,
    luck: f64,
    turning_point: Option<usize>,
    /// Always null.
    beyond_strength_from: (),
    exact: bool,
    split: Option<SplitRow>,
    marks: Vec<MoveRow>,
    marks_left_out: usize,
    /// Whether the engine had to estimate on a size that has a table of perfect play.
    table_missing: bool,
}
