//! How other threads give the writer work.

use std::sync::mpsc::{self, Receiver, Sender};

use replay2048_contest::protocol::{Refusal, Request};
use tokio::sync::oneshot;

use super::connection::Connection;
use super::live::Feed;
use super::tasks::{ActiveGame, WriterTask};
use crate::Result;
use crate::server::http_error::HttpError;
use crate::store::Transaction;
use crate::store::attempts::WatchedAttempt;

pub(crate) enum Job {
    Request(Connection, Result<Request, Refusal>),
    /// The connection with this id has closed.
    Disconnect(u64),
    Task(WriterTask),
    /// The write-ahead log is long. It can restart only after a checkpoint that no commit overlaps,
    /// so the writer must make that one.
    Checkpoint,
    Stop,
}

/// The sending end of the writer's queue.
#[derive(Clone)]
pub(crate) struct WriterHandle(Sender<Job>);

impl WriterHandle {
    /// Makes a handle, and the queue to pass to [`Writer::run`](super::Writer::run).
    pub(crate) fn new() -> (Self, Receiver<Job>) {
        let (jobs, queue) = mpsc::channel();
        (Self(jobs), queue)
    }

    /// Queues a player's request, whose answer goes to the connection. Returns false if the writer
    /// has stopped.
    pub(crate) fn submit(&self, connection: Connection, request: Result<Request, Refusal>) -> bool {
        self.0.send(Job::Request(connection, request)).is_ok()
    }

    pub(crate) fn disconnect(&self, connection: &Connection) {
        self.send(Job::Disconnect(connection.id));
    }

    /// Makes a change in a transaction of its own, between two batches, so that it cannot keep the
    /// write lock from the writer. It returns once the change is on disk.
    pub(crate) async fn write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Transaction) -> Result<T> + Send + 'static,
    ) -> Result<T, HttpError> {
        Ok(self.ask(|reply| WriterTask::write(change, reply)).await??)
    }

    /// As [`Self::write`], for a thread outside the runtime.
    pub(crate) fn write_blocking<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Transaction) -> Result<T> + Send + 'static,
    ) -> Result<T, HttpError> {
        let (reply, answer) = oneshot::channel();
        self.send(Job::Task(WriterTask::write(change, reply)));
        Ok(answer.blocking_recv().map_err(|_| HttpError::unavailable())??)
    }

    pub(crate) async fn active_games(&self) -> Result<Vec<ActiveGame>, HttpError> {
        self.ask(WriterTask::ListActiveGames).await
    }

    /// Starts a feed of an attempt's moves. Returns `None` if the attempt is not under way.
    pub(crate) async fn follow(&self, attempt: WatchedAttempt) -> Result<Option<Feed>, HttpError> {
        self.ask(|reply| WriterTask::Follow(attempt.into(), reply)).await
    }

    /// Asks the writer to stop once it has done the jobs that are already queued.
    pub(crate) fn stop(&self) {
        self.send(Job::Stop);
    }

    async fn ask<T>(
        &self,
        task: impl FnOnce(oneshot::Sender<T>) -> WriterTask,
    ) -> Result<T, HttpError> {
        let (reply, answer) = oneshot::channel();
        self.send(Job::Task(task(reply)));
        answer.await.map_err(|_| HttpError::unavailable())
    }

    /// Queues a job. If the writer has stopped, the job is dropped, and so is any reply channel in
    /// it.
    pub(super) fn send(&self, job: Job) {
        let _ = self.0.send(job);
    }
}
