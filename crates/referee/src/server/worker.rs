//! Threads for work that must give way to play.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use tokio::sync::{Semaphore, oneshot};

use super::failure::Failure;
use crate::Error;

/// Inputs in memory at once: one is worked on while the next is loaded.
const LOADED_INPUTS: usize = 2;

/// How readily a thread gives way to others, as a Unix niceness.
#[derive(Clone, Copy)]
pub(crate) enum Priority {
    /// Any lower, and a thread would be kept waiting while it holds one of SQLite's shared locks.
    Reading = 3,
    Low = 10,
    Idle = 19,
}

impl Priority {
    /// Only on Linux can one thread have a priority of its own.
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

/// One thread, which takes work in order. Whatever that work gives to `rayon` stays on it.
#[derive(Clone)]
pub(crate) struct Worker {
    pool: Arc<rayon::ThreadPool>,
    room: Arc<Semaphore>,
    loaded: Arc<Semaphore>,
}

impl Worker {
    pub(crate) fn start(
        name: &'static str,
        priority: Priority,
        most_waiting: usize,
    ) -> Result<Self, Error> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(1)
            .thread_name(move |_| name.into())
            .start_handler(move |_| priority.apply())
            // Without a handler, a fault in one page would end every game.
            .panic_handler(drop);
        let pool = pool.build().map_err(Error::system)?;
        Ok(Self {
            pool: pool.into(),
            room: Semaphore::new(most_waiting).into(),
            loaded: Semaphore::new(LOADED_INPUTS).into(),
        })
    }

    /// `None` if too much is waiting already.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let place = self.room.clone().try_acquire_owned().ok()?;
        self.spawn(place, work).await
    }

    /// As [`Worker::run`], for work with a large input. That is loaded only when its turn is near,
    /// so that the queue takes no memory.
    pub(crate) async fn load_and_run<I: Send + 'static, T: Send + 'static>(
        &self,
        load: impl Future<Output = Result<I, Failure>>,
        work: impl FnOnce(I) -> T + Send + 'static,
    ) -> Result<T, Failure> {
        let place = self.room.clone().try_acquire_owned().map_err(|_| Failure::busy())?;
        let turn = self.loaded.clone().acquire_owned().await.map_err(|_| Failure::busy())?;
        let input = load.await?;
        self.spawn((place, turn), move || work(input)).await.ok_or_else(Failure::busy)
    }

    /// The permits are held until the work is over, even if its caller has gone.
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
