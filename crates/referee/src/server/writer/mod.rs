//! The writer: the one thread that decides moves and writes to the database. It sends no answer
//! until the change is on disk.
//!
//! It takes all waiting messages as one [`Batch`], in one transaction whose commit waits for an
//! fsync. If the commit fails, it drops its [`Cache`] and refuses the whole batch. Every other
//! thread asks the writer to make its changes, between batches, through a [`WriterHandle`]. The
//! organiser's commands are other processes that write to the database, and raise a counter that
//! the writer watches.

mod batch;
mod cache;
mod checkpoints;
mod connection;
mod handle;
mod live;
mod sessions;
mod tasks;

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use replay2048_contest::protocol::RefusalKind;
use replay2048_record::seal::Signer;

use self::batch::{Batch, Outbox};
use self::cache::Cache;
pub(crate) use self::checkpoints::Checkpoints;
pub(crate) use self::connection::{Connection, Outgoing, Response};
use self::handle::Job;
pub(crate) use self::handle::WriterHandle;
pub(crate) use self::live::Feed;
use self::sessions::Sessions;
pub(crate) use self::tasks::ActiveGame;
use super::clock::{ClockStep, StableClock};
use crate::store::Database;
use crate::{Error, Result};

/// The most jobs in one commit.
const MAX_BATCH_JOBS: usize = 2048;
/// After a batch of at least this many jobs, the writer pauses to let more gather, since each
/// commit writes a whole page. A lone player never waits.
const BUSY_BATCH: usize = 4;
const BUSY_INTERVAL: Duration = Duration::from_millis(1);
/// How soon a close, or an organiser's change, is noticed when no one is playing.
const TICK: Duration = Duration::from_millis(100);
/// While anyone is connected, the time is stored this often, in case the clock is set back after a crash.
const HEARTBEAT: Duration = Duration::from_secs(1);
/// Errors are logged at most this often, since the log may be on the disk that is full.
const ERROR_LOG_INTERVAL: Duration = Duration::from_secs(10);

pub(crate) struct Writer {
    db: Database,
    signer: Arc<Signer>,
    clock: Arc<StableClock>,
    last_heartbeat: Instant,
    run: i64,
    /// The cache is dropped when a commit fails, and read from the database again.
    cache: Option<Cache>,
    sessions: Sessions,
    last_error_logged: Option<Instant>,
}

impl Writer {
    pub(crate) fn new(
        db: Database,
        signer: Arc<Signer>,
        clock: Arc<StableClock>,
        run: i64,
    ) -> Result<Self> {
        db.tune_for_play()?;
        db.transaction(|tx| tx.resume_clock(clock.now()))?;
        let (cache, sessions, last_error_logged) = Default::default();
        let last_heartbeat = Instant::now();
        Ok(Self { db, signer, clock, last_heartbeat, run, cache, sessions, last_error_logged })
    }

    pub(crate) fn run(mut self, queue: Receiver<Job>) -> Result<()> {
        let mut jobs = Vec::new();
        loop {
            let (started, step) = (Instant::now(), self.clock.compare());
            if !jobs.is_empty() || self.is_heartbeat_due(step) || !self.is_up_to_date() {
                self.handle(&jobs, step)?;
            }
            let is_busy = jobs.len() >= BUSY_BATCH;
            for job in jobs.drain(..) {
                match job {
                    Job::Task(task) => {
                        // An earlier task may have changed what the cache holds.
                        if self.cache.is_some() && !self.is_up_to_date() {
                            self.handle(&[], None)?;
                        }
                        self.run_task(task)?;
                    }
                    Job::Checkpoint => _ = self.db.checkpoint()?,
                    Job::Stop => return Ok(()),
                    Job::Request(..) | Job::Disconnect(_) => {}
                }
            }
            if is_busy {
                std::thread::sleep(BUSY_INTERVAL.saturating_sub(started.elapsed()));
            }
            let waiting = queue.recv_timeout(TICK).into_iter().chain(queue.try_iter());
            jobs.extend(waiting.take(MAX_BATCH_JOBS));
        }
    }

    /// Whether to store the time now. It is also stored while a clock step is being ignored, since
    /// that is how the organiser's commands learn of the step.
    fn is_heartbeat_due(&self, step: Option<ClockStep>) -> bool {
        self.last_heartbeat.elapsed() >= HEARTBEAT
            && (step.is_some() || self.sessions.all().next().is_some())
    }

    fn is_up_to_date(&self) -> bool {
        let counters = self.db.counters().ok();
        self.cache.as_ref().is_some_and(|cache| {
            counters.is_some_and(|counters| cache.is_up_to_date(counters, self.clock.now()))
        })
    }

    fn handle(&mut self, jobs: &[Job], step: Option<ClockStep>) -> Result<()> {
        match self.follow_lasting_step(step).and_then(|()| self.commit(jobs, step)) {
            Ok(outbox) => {
                self.sessions.keep_changes();
                outbox.send();
            }
            Err(error @ (Error::InUse | Error::SyncFailed(_))) => return Err(error),
            Err(error) => self.refuse(jobs, &error),
        }
        for job in jobs {
            if let Job::Disconnect(connection) = job {
                self.sessions.leave(*connection);
            }
        }
        Ok(())
    }

    /// Follows a step of the system's clock, once that has lasted.
    fn follow_lasting_step(&self, step: Option<ClockStep>) -> Result<()> {
        if let Some(ClockStep { millis, has_lasted: true }) = step {
            self.db.transaction(|tx| tx.follow_clock_step(self.clock.now(), millis))?;
            self.clock.follow_step(millis);
        }
        Ok(())
    }

    fn commit(&mut self, jobs: &[Job], step: Option<ClockStep>) -> Result<Outbox> {
        let tx = self.db.begin()?;
        let (counters, now) = (tx.counters()?, self.clock.now());
        // The folder's lock should have kept another server out, but not every file system has locks.
        if counters.run != self.run {
            return Err(Error::InUse);
        }
        let mut cache = self.cache.take().unwrap_or_default();
        if self.is_heartbeat_due(step) {
            self.last_heartbeat = Instant::now();
            let ignored = step.filter(|step| !step.has_lasted).map_or(0, |step| step.millis);
            tx.save_clock(now, ignored)?;
        }
        let mut batch =
            Batch::begin(&tx, &self.signer, &mut cache, &mut self.sessions, counters, now)?;
        for job in jobs {
            if let Job::Request(connection, request) = job {
                batch.answer(connection, request)?;
            }
        }
        let outbox = batch.finish()?;
        tx.commit()?;
        self.cache = Some(cache);
        Ok(outbox)
    }

    /// Refuses every request in a batch that has been rolled back, as if none of them had arrived.
    fn refuse(&mut self, jobs: &[Job], error: &Error) {
        if self.last_error_logged.is_none_or(|last| last.elapsed() >= ERROR_LOG_INTERVAL) {
            self.last_error_logged = Some(Instant::now());
            tracing::error!("moves are being refused: {error}");
        }
        self.sessions.undo_changes();
        let refusal = RefusalKind::Limit
            .saying("the referee cannot store that now, so it was not done; try again");
        for job in jobs {
            if let Job::Request(connection, _) = job {
                let _ = connection
                    .outbox
                    .send(Outgoing { response: refusal.clone().into(), is_answer: true });
            }
        }
    }
}
