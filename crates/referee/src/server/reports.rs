//! Standings and flags, worked out on one thread that gives way to play.
//!
//! It never writes: at its priority, it could hold the write lock for a long time.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use rusqlite::Connection;
use tokio::sync::oneshot;

use super::desk::{Errand, Job};
use super::shared::lock;
use super::worker::Priority;
use crate::Error;
use crate::site::Row;
use crate::standings::{self, Placing};
use crate::store::contests::Contest;
use crate::store::results::{self, Studied};
use crate::store::{Stored, games};

/// How long pages share the same standings, so that many readers cost little more than one.
pub(super) const SHARED_FOR: Duration = Duration::from_secs(2);
/// How long a request for standings may be held up by studying the games that count.
const PATIENCE: Duration = Duration::from_millis(500);
/// How often it looks for games to study, when it found none.
const REST: Duration = Duration::from_secs(1);
/// Unasked, it rests this many times as long as it works. Even at low priority, its work would
/// take cache and memory bandwidth from play.
const REST_FOR_WORK: u32 = 20;

type Request = (Contest, Asker);
type Rows = Arc<[Row]>;

enum Asker {
    Json(oneshot::Sender<Bytes>),
    Page(oneshot::Sender<Rows>),
}

pub(super) struct Reports {
    requests: Sender<Request>,
    /// By contest, with when they were worked out.
    recent: Mutex<HashMap<i64, (Instant, Rows)>>,
}

impl Reports {
    pub(super) fn start(db: Connection, desk: Sender<Job>) -> Result<Self, Error> {
        let (requests, queue) = mpsc::channel();
        super::spawn("reports", move || {
            Priority::Reading.apply();
            Reporter { db, desk }.work(&queue);
        })?;
        Ok(Self { requests, recent: Mutex::default() })
    }

    /// The rows as a JSON array. `None` if the database cannot be read.
    pub(super) async fn standings(&self, contest: Contest) -> Option<Bytes> {
        let (asker, answer) = oneshot::channel();
        self.requests.send((contest, Asker::Json(asker))).ok()?;
        answer.await.ok()
    }

    /// The rows for a page, no older than `most_age`. `None` if the database cannot be read.
    pub(super) async fn rows(&self, contest: Contest, most_age: Duration) -> Option<Rows> {
        let recent = || lock(&self.recent);
        let id = contest.id;
        if let Some((_, rows)) = recent().get(&id).filter(|(made, _)| made.elapsed() < most_age) {
            return Some(rows.clone());
        }
        let (asker, answer) = oneshot::channel();
        self.requests.send((contest, Asker::Page(asker))).ok()?;
        let rows = answer.await.ok()?;
        let mut recent = recent();
        recent.retain(|_, (made, _)| made.elapsed() < SHARED_FOR);
        recent.insert(id, (Instant::now(), rows.clone()));
        Some(rows)
    }
}

struct Reporter {
    db: Connection,
    desk: Sender<Job>,
}

impl Reporter {
    fn work(&self, queue: &Receiver<Request>) {
        let (mut rest, mut was_failing) = (Duration::ZERO, false);
        loop {
            let request = queue.recv_timeout(rest);
            let started = Instant::now();
            let outcome = match request {
                Ok(first) => {
                    self.answer([first].into_iter().chain(queue.try_iter())).map(|()| true)
                }
                Err(RecvTimeoutError::Timeout) => results::study_next(&self.db)
                    .map(|game| game.is_some_and(|game| self.store(vec![game]))),
                Err(RecvTimeoutError::Disconnected) => return,
            };
            rest = if matches!(outcome, Ok(true)) {
                REST.min(started.elapsed() * REST_FOR_WORK)
            } else {
                REST
            };
            let is_failing = outcome.is_err();
            if let (Err(fault), false) = (outcome, was_failing) {
                tracing::error!("standings cannot be worked out: {}", Error::from(fault));
            }
            was_failing = is_failing;
        }
    }

    /// Everyone who is waiting for one contest shares one answer.
    fn answer(&self, requests: impl Iterator<Item = Request>) -> Stored<()> {
        let mut by_contest: HashMap<i64, (Contest, Vec<_>, Vec<_>)> = HashMap::new();
        for (contest, asker) in requests {
            let (_, for_json, for_pages) =
                by_contest.entry(contest.id).or_insert((contest, Vec::new(), Vec::new()));
            match asker {
                Asker::Json(asker) => for_json.push(asker),
                Asker::Page(asker) => for_pages.push(asker),
            }
        }
        for (contest, for_json, for_pages) in by_contest.into_values() {
            let (placings, studied) =
                results::standings(&self.db, &contest, Instant::now() + PATIENCE)?;
            if !for_json.is_empty() {
                tell(for_json, Bytes::from(replay2048_report::json(&standings::rows(&placings))));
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
            Ok(format!("../g/{}", games::key(&self.db, attempt)?))
        });
        Ok(Row { pages: pages.collect::<Stored<_>>()?, placing })
    }

    /// Waits for the desk, so that the same game is not studied again.
    fn store(&self, studied: Vec<Studied>) -> bool {
        let (asker, answer) = oneshot::channel();
        let errand = Errand::write(move |db| results::store_findings(db, &studied), asker);
        self.desk.send(Job::Errand(errand)).is_ok() && matches!(answer.blocking_recv(), Ok(Ok(())))
    }
}

fn tell<T: Clone>(askers: Vec<oneshot::Sender<T>>, answer: T) {
    for asker in askers {
        let _ = asker.send(answer.clone());
    }
}
