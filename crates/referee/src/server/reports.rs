//! Standings and flags, worked out on one thread that gives way to play.
//!
//! It never writes: at its priority, it could hold the write lock for a long time.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use rusqlite::Connection;
use tokio::sync::oneshot;

use super::desk::Job;
use super::worker::Priority;
use crate::Error;
use crate::store::Stored;
use crate::store::contests::Contest;
use crate::store::results::{self, Review};

/// How long a request for standings may be held up by studying the games that count.
const PATIENCE: Duration = Duration::from_millis(500);
/// How often it looks for games to study, when it found none.
const REST: Duration = Duration::from_secs(1);
/// Unasked, it rests this many times as long as it works. Even at low priority, its work would
/// take cache and memory bandwidth from play.
const REST_FOR_WORK: u32 = 20;

type Request = (Contest, oneshot::Sender<Bytes>);

pub(super) struct Reports(Sender<Request>);

impl Reports {
    pub(super) fn start(db: Connection, desk: Sender<Job>) -> Result<Self, Error> {
        let (requests, queue) = mpsc::channel();
        super::spawn("reports", move || {
            Priority::Reading.apply();
            Reporter { db, desk }.work(&queue);
        })?;
        Ok(Self(requests))
    }

    /// The rows as a JSON array. `None` if the database cannot be read.
    pub(super) async fn standings(&self, contest: Contest) -> Option<Bytes> {
        let (asker, answer) = oneshot::channel();
        self.0.send((contest, asker)).ok()?;
        answer.await.ok()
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
                Err(RecvTimeoutError::Timeout) => results::review_next(&self.db)
                    .map(|review| review.is_some_and(|review| self.store(vec![review]))),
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
        let mut by_contest: HashMap<i64, (Contest, Vec<_>)> = HashMap::new();
        for (contest, asker) in requests {
            by_contest.entry(contest.id).or_insert((contest, Vec::new())).1.push(asker);
        }
        for (contest, askers) in by_contest.into_values() {
            let (rows, reviews) =
                results::standings(&self.db, &contest, Instant::now() + PATIENCE)?;
            let json = Bytes::from(replay2048_report::json(&rows));
            for asker in askers {
                let _ = asker.send(json.clone());
            }
            if !reviews.is_empty() {
                self.store(reviews);
            }
        }
        Ok(())
    }

    /// Waits for the desk, so that the same game is not studied again.
    fn store(&self, reviews: Vec<Review>) -> bool {
        let (done, stored) = mpsc::channel();
        self.desk.send(Job::Reviews(reviews, done)).is_ok() && stored.recv().is_ok()
    }
}
