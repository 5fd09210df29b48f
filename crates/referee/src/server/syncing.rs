//! Getting commits from the operating system onto the disk.
//!
//! A commit alone survives the death of the server. Surviving a power cut takes a sync, which costs
//! milliseconds. So moves do not wait for one, and starts and seals share each.

use std::fs::File;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rusqlite::Connection;
use tokio::sync::oneshot;

use crate::{Error, store};

/// A power cut can lose the moves of about this long.
const INTERVAL: Duration = Duration::from_millis(250);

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
pub(super) struct Disk(mpsc::Sender<oneshot::Sender<bool>>);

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
        Ok(Self(requests))
    }

    /// Whether everything committed before this call is now on the disk.
    pub(super) async fn sync(&self) -> bool {
        let (waiter, outcome) = oneshot::channel();
        self.0.send(waiter).is_ok() && outcome.await == Ok(true)
    }
}
