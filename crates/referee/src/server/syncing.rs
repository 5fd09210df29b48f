//! Getting commits from the operating system onto the disk.
//!
//! A commit alone survives the death of the server. Surviving a power cut takes a sync, which costs
//! milliseconds. So moves do not wait for one, and starts and seals share each.

use std::collections::HashSet;
use std::fs::File;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rusqlite::Connection;
use tokio::sync::oneshot;

use super::shared::lock;
use crate::{Error, store};

/// A power cut can lose the moves of about this long.
const INTERVAL: Duration = Duration::from_millis(250);
const MOST_KNOWN_SEALS: usize = 10_000;

/// Copies the log into the database as it grows, until the sender is dropped.
///
/// The desk must copy the last of it itself, before the log can start again. This leaves it little.
pub(super) fn start_checkpoints(db: Connection) -> Result<mpsc::Sender<()>, Error> {
    let (running, stopped) = mpsc::channel();
    super::spawn("checkpoints", move || {
        while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
            // What fails here is left to the desk, which reports it.
            let _ = store::checkpoint(&db);
        }
    })?;
    Ok(running)
}

#[derive(Clone)]
pub(super) struct Disk {
    requests: mpsc::Sender<oneshot::Sender<bool>>,
    /// The keys of some sealed games that are on the disk.
    known_seals: Arc<Mutex<HashSet<String>>>,
}

impl Disk {
    /// `log` is SQLite's write-ahead log. SQLite syncs the database itself before it reuses the log.
    pub(super) fn start(log: PathBuf) -> Result<Self, Error> {
        let file = File::options().write(true).open(&log).map_err(Error::in_file(log))?;
        let (requests, queue) = mpsc::channel::<oneshot::Sender<bool>>();
        super::spawn("sync", move || {
            let mut was_synced = true;
            loop {
                let first = queue.recv_timeout(INTERVAL);
                if matches!(first, Err(RecvTimeoutError::Disconnected)) {
                    return;
                }
                let waiting: Vec<_> = first.into_iter().chain(queue.try_iter()).collect();
                let outcome = file.sync_data();
                if let (Err(error), true) = (&outcome, was_synced) {
                    tracing::error!("the database cannot be synced: {error}");
                }
                was_synced = outcome.is_ok();
                for waiter in waiting {
                    let _ = waiter.send(was_synced);
                }
            }
        })?;
        Ok(Self { requests, known_seals: Arc::default() })
    }

    /// Whether everything committed before this call is now on the disk.
    pub(super) async fn sync(&self) -> bool {
        let (waiter, outcome) = oneshot::channel();
        self.requests.send(waiter).is_ok() && outcome.await == Ok(true)
    }

    /// Whether a committed seal is now on the disk. Only the first to ask waits for a sync.
    pub(super) async fn sync_seal(&self, key: &str) -> bool {
        if lock(&self.known_seals).contains(key) {
            return true;
        }
        if !self.sync().await {
            return false;
        }
        let mut known = lock(&self.known_seals);
        if known.len() >= MOST_KNOWN_SEALS {
            known.clear();
        }
        known.insert(key.to_owned());
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seal_is_synced_until_that_has_worked_once() {
        let (requests, queue) = mpsc::channel::<oneshot::Sender<bool>>();
        let syncs = std::thread::spawn(move || {
            let outcomes = [false, true, false].into_iter().zip(queue);
            outcomes.for_each(|(outcome, waiter)| waiter.send(outcome).unwrap());
        });
        let disk = Disk { requests, known_seals: Arc::default() };
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        let answers = ["a", "a", "a", "b", "a"].map(|key| runtime.block_on(disk.sync_seal(key)));
        assert_eq!(answers, [false, true, true, false, true]);
        syncs.join().unwrap();
    }
}
