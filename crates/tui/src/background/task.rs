//! Running one piece of work on another thread, and collecting its result without blocking.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use parking_lot::Mutex;

/// Asks the event loop for a frame.
pub(crate) type Waker = Arc<dyn Fn() + Send + Sync>;

/// Work done off the drawing thread, so that keys never wait for it.
pub(crate) struct Task<T> {
    result: Arc<Mutex<Option<T>>>,
    thread: Option<JoinHandle<()>>,
}

impl<T: Send + 'static> Task<T> {
    /// Starts the work. With no event loop to wake, as in tests, it is done at once on this thread.
    pub(crate) fn spawn(waker: Option<&Waker>, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let Some(waker) = waker.cloned() else {
            return Self { result: Arc::new(Mutex::new(Some(work()))), thread: None };
        };
        let result = Arc::new(Mutex::new(None));
        let shared = result.clone();
        // The closure is boxed so that `thread::spawn` is compiled once, and not for each kind of
        // work.
        let run: Box<dyn FnOnce() + Send> = Box::new(move || {
            let value = work();
            *shared.lock() = Some(value);
            waker();
        });
        Self { result, thread: Some(thread::spawn(run)) }
    }

    /// Takes the result if it is ready. Later calls return `None`.
    pub(crate) fn take(&self) -> Option<T> {
        self.result.lock().take()
    }

    /// Blocks until the work has ended.
    pub(crate) fn wait(&mut self) {
        // Work that panicked has no result, which is all that its screen needs to know.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
