//! Threads for work that must give way to play.

use std::sync::Arc;

use tokio::sync::{Semaphore, oneshot};

use crate::Error;

/// How readily a thread gives way to others, as a Unix niceness.
#[derive(Clone, Copy)]
pub(super) enum Priority {
    /// Any lower, and a thread would be kept waiting while it holds one of SQLite's shared locks.
    Reading = 3,
    Low = 10,
    Idle = 19,
}

impl Priority {
    /// Only on Linux can one thread have a priority of its own.
    pub(super) fn apply(self) {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::setpriority_process(None, self as i32);
    }
}

/// One thread, which takes work in order. Whatever that work gives to `rayon` stays on it.
pub(super) struct Worker {
    pool: rayon::ThreadPool,
    room: Arc<Semaphore>,
}

impl Worker {
    pub(super) fn start(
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
        Ok(Self { pool, room: Semaphore::new(most_waiting).into() })
    }

    /// `None` if too much is waiting already.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let place = self.room.clone().try_acquire_owned().ok()?;
        let (asker, outcome) = oneshot::channel();
        self.pool.spawn(move || {
            if !asker.is_closed() {
                let _ = asker.send(work());
            }
            drop(place);
        });
        outcome.await.ok()
    }
}
