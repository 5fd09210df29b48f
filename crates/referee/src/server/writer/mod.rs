//! The one thread that decides and writes. Nothing that it says is sent before it is on disk.
//!
//! It takes all waiting messages as one transaction, whose commit waits for the disk. If that fails, it
//! forgets what it holds in memory, reads it again, and refuses the whole batch. All else runs at lower
//! priority, and has the writer make its writes between batches. The `contest` commands are just other
//! writers to the database, and raise a counter that the writer watches.

mod batch;
mod cache;
pub(crate) mod checkpoints;
mod live;
mod sessions;
mod tasks;

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use replay2048_record::seal::Signer;
use rusqlite::Connection;
use tokio::sync::mpsc::UnboundedSender;

pub(crate) use self::live::Feed;
pub(crate) use self::tasks::{ActiveGame, WriterTask};
use replay2048_contest::protocol::{Refusal, RefusalKind, Reply, Request};

use self::batch::{Batch, Outbox};
use self::cache::Cache;
use self::live::History;
use self::sessions::Sessions;
use super::clock::{Step, WallClock};
use crate::Error;
use crate::store::{self, Stored};

/// The most jobs in one commit.
const LARGEST_BATCH: usize = 2048;
/// After a batch of this many jobs, more are let gather for the next, since each commit writes a
/// whole page. A lone player never waits.
const BUSY_BATCH: usize = 4;
const BUSY_INTERVAL: Duration = Duration::from_millis(1);
/// How soon a close, or an organiser's change, is noticed when no one is playing.
const TICK: Duration = Duration::from_millis(100);
/// How long players wait for another process's write before they are refused.
const PATIENCE: Duration = Duration::from_secs(2);
/// While anyone is connected, the time is stored this often, in case the clock is set back after a crash.
const HEARTBEAT: Duration = Duration::from_secs(1);
/// Trouble is logged no oftener than this, since the log may be on the disk that is full.
const COMPLAINT_INTERVAL: Duration = Duration::from_secs(10);

pub(crate) enum Job {
    Request(Line, Result<Request, Refusal>),
    /// A line has closed.
    Leave(u64),
    Task(WriterTask),
    /// The log is long, and can start again only after a checkpoint that no commit overlaps.
    Checkpoint,
    Stop,
}

/// The way back to one connection.
#[derive(Clone)]
pub(crate) struct Line {
    pub(crate) id: u64,
    /// It stays short, since a connection has few requests unanswered.
    pub(crate) outbox: UnboundedSender<Out>,
}

pub(crate) struct Out {
    pub(crate) said: Said,
    /// Each request gets exactly one answer. Other messages are news.
    pub(crate) is_answer: bool,
}

pub(crate) enum Said {
    Reply(Reply),
    /// A `game`, which the connection spells out, since that can take long.
    Game(Box<History>),
    /// The connection then ends.
    Last(Refusal),
}

impl From<Refusal> for Said {
    fn from(refusal: Refusal) -> Self {
        Self::Reply(Reply::Error(refusal))
    }
}

pub(crate) struct Writer {
    db: Connection,
    signer: Arc<Signer>,
    clock: Arc<WallClock>,
    last_heartbeat: Instant,
    run: i64,
    /// Dropped when a commit fails, and read from the database again.
    cache: Option<Cache>,
    sessions: Sessions,
    last_complaint: Option<Instant>,
}

impl Writer {
    pub(crate) fn new(
        db: Connection,
        signer: Arc<Signer>,
        clock: Arc<WallClock>,
        run: i64,
    ) -> Stored<Self> {
        db.busy_timeout(PATIENCE)?;
        store::tune_for_play(&db)?;
        store::change(&db, |db| store::clock::resume(db, clock.now()))?;
        let (cache, sessions, last_complaint) = Default::default();
        let last_heartbeat = Instant::now();
        Ok(Self { db, signer, clock, last_heartbeat, run, cache, sessions, last_complaint })
    }

    pub(crate) fn work(mut self, queue: Receiver<Job>) -> Result<(), Error> {
        let mut jobs = Vec::new();
        loop {
            let (started, step) = (Instant::now(), self.clock.compare());
            if !jobs.is_empty() || self.is_heartbeat_due(step) || !self.is_up_to_date() {
                self.handle(&jobs, step)?;
            }
            let is_busy = jobs.len() >= BUSY_BATCH;
            for job in jobs.drain(..) {
                match job {
                    Job::Task(task) => self.run_task(task)?,
                    Job::Checkpoint => drop(checkpoints::run(&self.db)?),
                    Job::Stop => return Ok(()),
                    Job::Request(..) | Job::Leave(_) => {}
                }
            }
            if is_busy {
                std::thread::sleep(BUSY_INTERVAL.saturating_sub(started.elapsed()));
            }
            let waiting = queue.recv_timeout(TICK).into_iter().chain(queue.try_iter());
            jobs.extend(waiting.take(LARGEST_BATCH));
        }
    }

    /// The organiser's commands learn of a step that is being ignored from the stored time.
    fn is_heartbeat_due(&self, step: Option<Step>) -> bool {
        self.last_heartbeat.elapsed() >= HEARTBEAT
            && (step.is_some() || self.sessions.all().next().is_some())
    }

    fn is_up_to_date(&self) -> bool {
        let counters = store::counters(&self.db).ok();
        self.cache.as_ref().is_some_and(|cache| {
            counters.is_some_and(|it| cache.is_up_to_date(it, self.clock.now()))
        })
    }

    fn handle(&mut self, jobs: &[Job], step: Option<Step>) -> Result<(), Error> {
        match self.keep_time(step).and_then(|()| self.commit(jobs, step)).map_err(Error::from) {
            Ok(outbox) => {
                self.sessions.keep_changes();
                outbox.send();
            }
            Err(error @ (Error::InUse | Error::SyncFailed)) => return Err(error),
            Err(error) => self.refuse(jobs, &error),
        }
        for job in jobs {
            if let Job::Leave(line) = job {
                self.sessions.leave(*line);
            }
        }
        Ok(())
    }

    /// Follows a step of the system's clock, once that has lasted.
    fn keep_time(&self, step: Option<Step>) -> Stored<()> {
        if let Some(Step { millis, has_lasted: true }) = step {
            store::change(&self.db, |db| store::clock::follow_step(db, self.clock.now(), millis))?;
            self.clock.follow_step(millis);
        }
        Ok(())
    }

    fn commit(&mut self, jobs: &[Job], step: Option<Step>) -> Stored<Outbox> {
        let change = store::begin(&self.db)?;
        let (counters, now) = (store::counters(&self.db)?, self.clock.now());
        // The folder's lock should have kept another server out, but not every file system has locks.
        if counters.run != self.run {
            return Err(Error::InUse.into());
        }
        let mut cache = self.cache.take().unwrap_or_default();
        if self.is_heartbeat_due(step) {
            self.last_heartbeat = Instant::now();
            let ignored = step.filter(|step| !step.has_lasted).map_or(0, |step| step.millis);
            store::clock::save(&self.db, now, ignored)?;
        }
        let mut batch =
            Batch::begin(&self.db, &self.signer, &mut cache, &mut self.sessions, counters, now)?;
        for job in jobs {
            if let Job::Request(line, request) = job {
                batch.answer(line, request)?;
            }
        }
        let outbox = batch.finish()?;
        change.commit()?;
        self.cache = Some(cache);
        Ok(outbox)
    }

    /// The whole batch has been rolled back, so it is as if none of its requests had come.
    fn refuse(&mut self, jobs: &[Job], error: &Error) {
        if self.last_complaint.is_none_or(|last| last.elapsed() >= COMPLAINT_INTERVAL) {
            self.last_complaint = Some(Instant::now());
            tracing::error!("moves are being refused: {error}");
        }
        self.sessions.undo_changes();
        let refusal = RefusalKind::Limit
            .saying("the referee cannot store that now, so it was not done; try again");
        for job in jobs {
            if let Job::Request(line, _) = job {
                let _ = line.outbox.send(Out { said: refusal.clone().into(), is_answer: true });
            }
        }
    }
}
