//! Low-priority threads for work that must not delay play.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use tokio::sync::{Semaphore, oneshot};

use super::http_error::HttpError;
use crate::Error;

/// How many large inputs are in memory at once: one is processed while the next is loaded.
const LOADED_INPUTS: usize = 2;

/// A thread's priority, as a Unix nice value.
#[derive(Clone, Copy)]
pub(crate) enum Priority {
    /// For threads that read the database. At any lower priority, one could be starved while it
    /// holds one of SQLite's shared locks.
    Reading = 3,
    /// For a second or two of work that someone is waiting for. It gets a quarter of a busy core.
    Awaited = 5,
    Low = 10,
    Idle = 19,
}

impl Priority {
    /// Sets the calling thread's priority. That is possible only on Linux, so elsewhere this does
    /// nothing.
    pub(crate) fn apply(self) {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::setpriority_process(None, self as i32);
    }
}

/// The workers that all requests share.
pub(crate) struct Workers {
    /// For work of a millisecond or so.
    pub(crate) pages: Worker,
    /// For work that grows with the length of a game.
    pub(crate) games: Worker,
}

impl Workers {
    pub(crate) fn start() -> Result<Self, Error> {
        Ok(Self {
            pages: Worker::start("pages", Priority::Reading, 1024)?,
            games: Worker::start("games", Priority::Low, 128)?,
        })
    }
}

/// One thread that runs jobs in order. Any `rayon` work inside a job stays on that thread.
#[derive(Clone)]
pub(crate) struct Worker {
    pool: Arc<rayon::ThreadPool>,
    queue_slots: Arc<Semaphore>,
    loaded: Arc<Semaphore>,
}

impl Worker {
    pub(crate) fn start(
        name: &'static str,
        priority: Priority,
        max_waiting: usize,
    ) -> Result<Self, Error> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(1)
            .thread_name(move |_| name.into())
            .start_handler(move |_| priority.apply())
            // Without a handler, a panic in one page would abort the process, and so every game.
            .panic_handler(drop);
        let pool = pool.build().map_err(Error::system)?;
        Ok(Self {
            pool: pool.into(),
            queue_slots: Semaphore::new(max_waiting).into(),
            loaded: Semaphore::new(LOADED_INPUTS).into(),
        })
    }

    /// Runs `work` on the thread. Returns `None` if the queue is full.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let slot = self.queue_slots.clone().try_acquire_owned().ok()?;
        self.spawn(slot, work).await
    }

    /// As [`Worker::run`], for work with a large input. That is loaded only when its turn is near,
    /// so that the queue takes no memory.
    pub(crate) async fn load_and_run<I: Send + 'static, T: Send + 'static>(
        &self,
        load: impl Future<Output = Result<I, HttpError>>,
        work: impl FnOnce(I) -> T + Send + 'static,
    ) -> Result<T, HttpError> {
        let slot = self.queue_slots.clone().try_acquire_owned().map_err(|_| HttpError::busy())?;
        let input_slot =
            self.loaded.clone().acquire_owned().await.map_err(|_| HttpError::busy())?;
        let input = load.await?;
        self.spawn((slot, input_slot), move || work(input)).await.ok_or_else(HttpError::busy)
    }

    /// Runs `work`, and holds the permits until it is over, even if the caller has gone.
    async fn spawn<T: Send + 'static>(
        &self,
        permits: impl Send + 'static,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let (reply, outcome) = oneshot::channel();
        // Boxed, so that rayon's job code is compiled once.
        let job: Box<dyn FnOnce() + Send> = Box::new(move || {
            if !reply.is_closed() {
                let _ = reply.send(work());
            }
            drop(permits);
        });
        self.pool.spawn(job);
        outcome.await.ok()
    }
}

pub(crate) fn spawn_thread<T: Send + 'static>(
    name: &str,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<JoinHandle<T>, Error> {
    thread::Builder::new().name(name.into()).spawn(work).map_err(Error::system)
}
