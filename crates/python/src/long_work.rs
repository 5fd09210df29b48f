//! Work that runs without the GIL, and that Ctrl-C interrupts.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::ThreadPoolBuilder;

/// How often Python gets to handle its signals.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Runs `work` on a pool of this many threads, or one for each core if that is 0. If a signal's handler
/// raises an exception, the flag that `work` is given is set, and its result is dropped.
pub(crate) fn run<T: Send>(
    py: Python,
    threads: usize,
    work: impl FnOnce(&AtomicBool) -> T + Send,
) -> PyResult<T> {
    run_serving(py, threads, |stop, _| work(stop), |_, ()| Ok(()))
}

/// Like [`run`], but `work` can send requests, which `serve` handles on the calling thread. An error
/// from that stops the work too.
pub(crate) fn run_serving<T: Send, R: Send>(
    py: Python,
    threads: usize,
    work: impl FnOnce(&AtomicBool, mpsc::Sender<R>) -> T + Send,
    mut serve: impl FnMut(Python, R) -> PyResult<()> + Send,
) -> PyResult<T> {
    // The global pool would have no threads in a process that was forked after its first use.
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    let (stop, mut result, mut failure) = (AtomicBool::new(false), None, None);
    py.detach(|| {
        let (sender, requests) = mpsc::channel();
        pool.in_place_scope(|scope| {
            scope.spawn(|_| result = Some(work(&stop, sender.clone())).inspect(|_| drop(sender)));
            loop {
                let request = match requests.recv_timeout(POLL_INTERVAL) {
                    Err(RecvTimeoutError::Disconnected) => break,
                    request => request.ok(),
                };
                let served = Python::attach(|py| {
                    py.check_signals()?;
                    request.map_or(Ok(()), |request| serve(py, request))
                });
                if let Err(error) = served {
                    failure.get_or_insert(error);
                    stop.store(true, Ordering::Relaxed);
                }
            }
        });
    });
    failure.map_or_else(|| Ok(result.expect("the scope waits for its work")), Err)
}

pub(crate) fn is_set(stop: &AtomicBool) -> bool {
    stop.load(Ordering::Relaxed)
}
