//! Reviews for the viewer: made one at a time, when nothing else needs the processor, and kept.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use replay2048_analysis::json::{MoveRow, ReviewRow, SplitRow};
use replay2048_analysis::tables::Cache;
use replay2048_analysis::{Engine, EngineLoader, Review, luck};
use replay2048_core::{Log, Size};
use replay2048_record::text::{grouped, json};
use serde::Serialize;

use crate::server::failure::Failure;
use crate::server::routes::state::{AppState, lock};
use crate::server::worker::{Priority, Worker};
use crate::store::games::{self, Key};
use crate::store::reviews;
use crate::{Error, limits};

/// A review that is not stored is held this long, so that those who wait for it still get it.
const HELD_UNSTORED: Duration = Duration::from_secs(60);
/// How long a size goes without its table before another try. A build can fail after much work.
const TABLE_RETRY: Duration = Duration::from_secs(600);

pub(crate) struct Reviews {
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
    pub(crate) fn start(data_folder: &Path) -> Result<Self, Error> {
        let worker = Worker::start("reviews", Priority::Idle, limits::QUEUED_REVIEWS)?;
        let loader =
            EngineLoader::new(Engine::default(), Some(Cache::at(data_folder.join("tables"))));
        let tables = Tables { loader, missing_since: HashMap::new() };
        Ok(Self { worker, queue: Mutex::default(), tables: Mutex::new(tables).into() })
    }

    fn queue(&self) -> MutexGuard<'_, Vec<Arc<Order>>> {
        lock(&self.queue)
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
            lock(&order.progress).solving = Some(done);
            ControlFlow::Continue(())
        });
        lock(&order.progress).solving = None;
        let (engine, notices) = loaded.unwrap_or_default();
        notices.iter().for_each(|notice| tracing::warn!("{notice}"));
        if engine.lacks_table(size) {
            self.missing_since.entry(size).or_insert_with(Instant::now);
        }
        engine
    }
}

/// Gives a game's review, or else has it made.
pub(crate) async fn ask(shared: &Arc<AppState>, key: Key) -> Result<Answer, Failure> {
    let game_id = shared.read(move |db| games::id(db, key)).await?.ok_or_else(Failure::no_game)?;
    // An order leaves the queue only after its review is stored, so the queue is asked first.
    if let Some(answer) = progress(&shared.reviews.queue(), &game_id) {
        return Ok(answer);
    }
    let wanted = game_id.clone();
    if let Some(review) = shared.read(move |db| reviews::find(db, &wanted)).await? {
        return Ok(Answer::Ready(review));
    }
    let load = async { shared.game(key).await?.ok_or_else(Failure::no_game) };
    let replay = shared.game_worker.load_and_run(load, |game| game.replay()).await??;
    if replay.log().moves().len() > limits::REVIEWED_MOVES {
        let most = grouped(limits::REVIEWED_MOVES as u64);
        let words = format!(
            "this site reviews games of up to {most} moves; replay2048 analyze takes any length"
        );
        return Err(Failure::over_limit(StatusCode::UNPROCESSABLE_ENTITY, words));
    }
    enqueue(shared, game_id, replay.log().clone())
}

fn progress(queue: &[Arc<Order>], game_id: &str) -> Option<Answer> {
    let place = queue.iter().position(|order| order.game_id == game_id)?;
    let order = &queue[place];
    let ahead = queue[..place].iter().filter(|order| order.review.get().is_none()).count();
    let progress = Progress { ahead, ..lock(&order.progress).clone() };
    Some(order.review.get().cloned().map_or(Answer::Waiting(progress), Answer::Ready))
}

fn enqueue(shared: &Arc<AppState>, game_id: String, log: Log) -> Result<Answer, Failure> {
    let mut queue = shared.reviews.queue();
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
        let order = Arc::new(Order { game_id: game_id.clone(), progress, review: OnceLock::new() });
        queue.push(order.clone());
        tokio::spawn(fill(shared.clone(), order, log));
    }
    progress(&queue, &game_id).ok_or_else(Failure::busy)
}

async fn fill(shared: Arc<AppState>, order: Arc<Order>, log: Log) {
    let work = {
        let (tables, order) = (shared.reviews.tables.clone(), order.clone());
        move || review(&log, &lock(&tables).engine(log.variant().size(), &order), &order)
    };
    if let Some(brief) = shared.reviews.worker.run(work).await {
        let (game_id, review) =
            (order.game_id.clone(), order.review.get_or_init(|| json(&brief)).clone());
        // A stored estimate would still be served once the table is there.
        let is_stored = !brief.table_missing
            && shared.write(move |db| reviews::keep(db, &game_id, &review)).await.is_ok();
        if !is_stored {
            tokio::time::sleep(HELD_UNSTORED).await;
        }
    }
    shared.reviews.queue().retain(|other| !Arc::ptr_eq(other, &order));
}

fn review(log: &Log, engine: &Engine, order: &Order) -> Brief {
    let review = Review::streamed(log, engine, |judgement| {
        let Progress { done, marks, .. } = &mut *lock(&order.progress);
        *done += 1;
        if judgement.grade().is_some() && marks.len() < limits::SHOWN_MARKS {
            marks.push(MoveRow::new(*done, judgement));
        }
        ControlFlow::Continue(())
    });
    let mut row = ReviewRow::new(&review, luck(log));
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
