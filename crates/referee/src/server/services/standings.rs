//! Computing standings, and any flags that they still lack, on one thread of lower priority than
//! play.
//!
//! That thread never writes to the database: at its priority, it could hold the write lock for a
//! long time.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use axum::body::Bytes;
use parking_lot::Mutex;
use replay2048_contest::Phase;
use replay2048_contest::standings::{self, Standing};
use replay2048_record::Moment;
use replay2048_record::seal::Signer;
use tokio::sync::oneshot;

use super::Setup;
use crate::Result;
use crate::engines::Engines;
use crate::server::worker::{Priority, spawn_thread};
use crate::server::writer::WriterHandle;
use crate::site::LinkedStanding;
use crate::store::Database;
use crate::store::contests::Contest;

/// How long standings are cached for pages, so that many readers cost little more than one.
pub(crate) const CACHE_TIME: Duration = Duration::from_secs(2);
/// How long a request for standings may spend checking games for flags.
const FLAG_TIME_LIMIT: Duration = Duration::from_millis(500);

type Rows = Arc<[LinkedStanding]>;

/// A request for a contest's standings at one moment.
struct Request {
    contest: Contest,
    now: Moment,
    reply: ReplyTo,
}

enum ReplyTo {
    Json(oneshot::Sender<Bytes>),
    Page(oneshot::Sender<Rows>),
}

/// The cache key of standings. It changes at a close, so that earlier standings are never shown as
/// final.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct CacheKey {
    contest: i64,
    revision: i64,
    is_closed: bool,
}

impl CacheKey {
    fn of(contest: &Contest, now: Moment) -> Self {
        let is_closed = contest.phase(now) == Phase::Closed;
        Self { contest: contest.id, revision: contest.revision, is_closed }
    }
}

pub(crate) struct Standings {
    /// The thread and its queue. It is `None` once the thread has been stopped.
    thread: Mutex<Option<(Sender<Request>, JoinHandle<()>)>>,
    /// The cached standings, each with when it was computed.
    recent: Mutex<HashMap<CacheKey, (Instant, Rows)>>,
}

impl Standings {
    /// `to_review` takes the ids of attempts that the standings lack an accuracy for.
    pub(super) fn start(setup: &Setup, to_review: tokio::sync::mpsc::Sender<i64>) -> Result<Self> {
        let ranker = Ranker {
            db: setup.folder.connect_for_server()?,
            signer: setup.folder.signer.clone(),
            writer: setup.writer.clone(),
            engines: setup.folder.engines.clone(),
            to_review,
        };
        let (requests, queue) = mpsc::channel();
        let thread = spawn_thread("standings", move || {
            Priority::Reading.apply();
            ranker.work(&queue);
        })?;
        Ok(Self { thread: Mutex::new(Some((requests, thread))), recent: Mutex::default() })
    }

    /// Stops the thread, and waits until it has closed its database connection.
    pub(crate) fn stop(&self) {
        let Some((requests, thread)) = self.thread.lock().take() else { return };
        drop(requests);
        let _ = thread.join();
    }

    fn send(&self, request: Request) -> Option<()> {
        self.thread.lock().as_ref()?.0.send(request).ok()
    }

    /// The rows as a JSON array. Returns `None` if the database cannot be read.
    pub(crate) async fn json(&self, contest: Contest, now: Moment) -> Option<Bytes> {
        let (reply, answer) = oneshot::channel();
        self.send(Request { contest, now, reply: ReplyTo::Json(reply) })?;
        answer.await.ok()
    }

    /// The rows for a page, no older than `max_age`. Returns `None` if the database cannot be read.
    pub(crate) async fn rows(
        &self,
        contest: Contest,
        now: Moment,
        max_age: Duration,
    ) -> Option<Rows> {
        let recent = || self.recent.lock();
        let key = CacheKey::of(&contest, now);
        if let Some((_, rows)) = recent().get(&key).filter(|(made, _)| made.elapsed() < max_age) {
            return Some(rows.clone());
        }
        let (reply, answer) = oneshot::channel();
        self.send(Request { contest, now, reply: ReplyTo::Page(reply) })?;
        let rows = answer.await.ok()?;
        let mut recent = recent();
        recent.retain(|_, (made, _)| made.elapsed() < CACHE_TIME);
        recent.insert(key, (Instant::now(), rows.clone()));
        Some(rows)
    }
}

struct Ranker {
    db: Database,
    signer: Arc<Signer>,
    writer: WriterHandle,
    engines: Engines,
    to_review: tokio::sync::mpsc::Sender<i64>,
}

impl Ranker {
    fn work(&self, queue: &Receiver<Request>) {
        let mut was_failing = false;
        while let Ok(first) = queue.recv() {
            let outcome = self.answer([first].into_iter().chain(queue.try_iter()));
            let is_failing = outcome.is_err();
            if let (Err(error), false) = (outcome, was_failing) {
                tracing::error!("standings cannot be worked out: {error}");
            }
            was_failing = is_failing;
        }
    }

    /// Answers the requests. All those for one contest share one computation.
    fn answer(&self, requests: impl Iterator<Item = Request>) -> Result<()> {
        let mut by_contest: HashMap<CacheKey, (Contest, Moment, Vec<_>, Vec<_>)> = HashMap::new();
        for Request { contest, now, reply } in requests {
            let waiting = by_contest.entry(CacheKey::of(&contest, now));
            let (_, _, for_json, for_pages) =
                waiting.or_insert((contest, now, Vec::new(), Vec::new()));
            match reply {
                ReplyTo::Json(reply) => for_json.push(reply),
                ReplyTo::Page(reply) => for_pages.push(reply),
            }
        }
        for (contest, now, for_json, for_pages) in by_contest.into_values() {
            let mut standings = self.db.standings(&self.signer, &contest, now)?;
            let deadline = Instant::now() + FLAG_TIME_LIMIT;
            // A table that is not loaded yet is left to the background check, which can wait for it.
            let checked = match self.engines.loaded(contest.terms.size) {
                Some(engine) => self.db.check_flags(&contest, &mut standings, &engine, deadline)?,
                None => Vec::new(),
            };
            let unreviewed = self.db.unreviewed_attempts(&contest, &standings);
            for attempt in unreviewed.take(self.to_review.capacity()) {
                let _ = self.to_review.try_send(attempt?);
            }
            if !for_json.is_empty() {
                send_to_all(
                    for_json,
                    Bytes::from(replay2048_record::text::json(&standings::rows(&standings))),
                );
            }
            if !for_pages.is_empty() {
                let rows = standings.into_iter().map(|standing| self.row(&contest, standing));
                send_to_all(for_pages, rows.collect::<Result<_>>()?);
            }
            if !checked.is_empty() {
                // Waiting for the write keeps a game from being checked twice. If it fails, the
                // game is just checked again.
                let _ = self.writer.write_blocking(move |tx| tx.store_flags(&checked));
            }
        }
        Ok(())
    }

    /// Adds the links to a player's games, relative to the contest's page.
    fn row(&self, contest: &Contest, standing: Standing) -> Result<LinkedStanding> {
        let contestant = &standing.contestant;
        let pages = contestant.games.iter().map(|game| {
            let attempt = self.db.attempt_id(contest, &contestant.player, game.attempt)?;
            Ok(format!("..{}", self.db.attempt_page_path(attempt)?))
        });
        Ok(LinkedStanding { pages: pages.collect::<Result<_>>()?, standing })
    }
}

fn send_to_all<T: Clone>(replies: Vec<oneshot::Sender<T>>, answer: T) {
    for reply in replies {
        let _ = reply.send(answer.clone());
    }
}
