//! Standings, with the flags that they still lack, worked out on one thread that gives way to play.
//!
//! It never writes: at its priority, it could hold the write lock for a long time.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use axum::body::Bytes;
use replay2048_contest::Phase;
use replay2048_contest::standings::{self, Placing};
use replay2048_record::Moment;
use replay2048_record::seal::Signer;
use rusqlite::Connection;
use tokio::sync::oneshot;

use crate::Error;
use crate::server::routes::state::lock;
use crate::server::worker::Priority;
use crate::server::writer::{Job, WriterTask};
use crate::site::Row;
use crate::store::contests::Contest;
use crate::store::results::{self, Studied};
use crate::store::{Stored, games};

/// How long pages share the same standings, so that many readers cost little more than one.
pub(crate) const SHARED_FOR: Duration = Duration::from_secs(2);
/// How long a request for standings may be held up by studying the games that count.
const PATIENCE: Duration = Duration::from_millis(500);

type Rows = Arc<[Row]>;

/// The standings of a contest as they are at a moment.
struct Request {
    contest: Contest,
    now: Moment,
    asker: Asker,
}

enum Asker {
    Json(oneshot::Sender<Bytes>),
    Page(oneshot::Sender<Rows>),
}

/// Standings are shared only while this is the same, so that none from before a close is called final.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Version {
    contest: i64,
    revision: i64,
    is_closed: bool,
}

impl Version {
    fn of(contest: &Contest, now: Moment) -> Self {
        let is_closed = contest.phase(now) == Phase::Closed;
        Self { contest: contest.id, revision: contest.revision, is_closed }
    }
}

pub(crate) struct Reports {
    /// `None` once it has been stopped.
    thread: Mutex<Option<(Sender<Request>, JoinHandle<()>)>>,
    /// With when they were worked out.
    recent: Mutex<HashMap<Version, (Instant, Rows)>>,
}

impl Reports {
    pub(crate) fn start(
        db: Connection,
        signer: Arc<Signer>,
        writer: Sender<Job>,
    ) -> Result<Self, Error> {
        let (requests, queue) = mpsc::channel();
        let thread = crate::server::spawn("reports", move || {
            Priority::Reading.apply();
            Reporter { db, signer, writer }.work(&queue);
        })?;
        Ok(Self { thread: Mutex::new(Some((requests, thread))), recent: Mutex::default() })
    }

    /// Returns once its connection is closed.
    pub(crate) fn stop(&self) {
        let Some((requests, thread)) = lock(&self.thread).take() else { return };
        drop(requests);
        let _ = thread.join();
    }

    fn ask(&self, request: Request) -> Option<()> {
        lock(&self.thread).as_ref()?.0.send(request).ok()
    }

    /// The rows as a JSON array. `None` if the database cannot be read.
    pub(crate) async fn standings(&self, contest: Contest, now: Moment) -> Option<Bytes> {
        let (asker, answer) = oneshot::channel();
        self.ask(Request { contest, now, asker: Asker::Json(asker) })?;
        answer.await.ok()
    }

    /// The rows for a page, no older than `most_age`. `None` if the database cannot be read.
    pub(crate) async fn rows(
        &self,
        contest: Contest,
        now: Moment,
        most_age: Duration,
    ) -> Option<Rows> {
        let recent = || lock(&self.recent);
        let version = Version::of(&contest, now);
        if let Some((_, rows)) =
            recent().get(&version).filter(|(made, _)| made.elapsed() < most_age)
        {
            return Some(rows.clone());
        }
        let (asker, answer) = oneshot::channel();
        self.ask(Request { contest, now, asker: Asker::Page(asker) })?;
        let rows = answer.await.ok()?;
        let mut recent = recent();
        recent.retain(|_, (made, _)| made.elapsed() < SHARED_FOR);
        recent.insert(version, (Instant::now(), rows.clone()));
        Some(rows)
    }
}

struct Reporter {
    db: Connection,
    signer: Arc<Signer>,
    writer: Sender<Job>,
}

impl Reporter {
    fn work(&self, queue: &Receiver<Request>) {
        let mut was_failing = false;
        while let Ok(first) = queue.recv() {
            let outcome = self.answer([first].into_iter().chain(queue.try_iter()));
            let is_failing = outcome.is_err();
            if let (Err(fault), false) = (outcome, was_failing) {
                tracing::error!("standings cannot be worked out: {}", Error::from(fault));
            }
            was_failing = is_failing;
        }
    }

    /// Everyone who is waiting for one contest shares one answer.
    fn answer(&self, requests: impl Iterator<Item = Request>) -> Stored<()> {
        let mut by_contest: HashMap<Version, (Contest, Moment, Vec<_>, Vec<_>)> = HashMap::new();
        for Request { contest, now, asker } in requests {
            let waiting = by_contest.entry(Version::of(&contest, now));
            let (_, _, for_json, for_pages) =
                waiting.or_insert((contest, now, Vec::new(), Vec::new()));
            match asker {
                Asker::Json(asker) => for_json.push(asker),
                Asker::Page(asker) => for_pages.push(asker),
            }
        }
        for (contest, now, for_json, for_pages) in by_contest.into_values() {
            let (placings, studied) = results::standings(
                &self.db,
                &self.signer,
                &contest,
                now,
                Instant::now() + PATIENCE,
            )?;
            if !for_json.is_empty() {
                tell(
                    for_json,
                    Bytes::from(replay2048_record::text::json(&standings::rows(&placings))),
                );
            }
            if !for_pages.is_empty() {
                let rows = placings.into_iter().map(|placing| self.row(&contest, placing));
                tell(for_pages, rows.collect::<Stored<_>>()?);
            }
            if !studied.is_empty() {
                self.store(studied);
            }
        }
        Ok(())
    }

    /// Its links lead from the contest's page.
    fn row(&self, contest: &Contest, placing: Placing) -> Stored<Row> {
        let entrant = &placing.entrant;
        let pages = entrant.games.iter().map(|game| {
            let attempt = results::attempt_id(&self.db, contest, &entrant.player, game.attempt)?;
            Ok(format!("..{}", games::page_path(&self.db, attempt)?))
        });
        Ok(Row { pages: pages.collect::<Stored<_>>()?, placing })
    }

    /// Waits for the writer, so that the same game is not studied again.
    fn store(&self, studied: Vec<Studied>) {
        let (asker, answer) = oneshot::channel();
        let task = WriterTask::write(move |db| results::store_findings(db, &studied), asker);
        if self.writer.send(Job::Task(task)).is_ok() {
            // Findings that cannot be stored are only worked out again.
            let _ = answer.blocking_recv();
        }
    }
}

fn tell<T: Clone>(askers: Vec<oneshot::Sender<T>>, answer: T) {
    for asker in askers {
        let _ = asker.send(answer.clone());
    }
}
