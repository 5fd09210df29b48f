//! Getting commits from the operating system onto the disk.
//!
//! A commit alone survives the death of the server. Surviving a power cut takes a sync, which costs
//! milliseconds. So moves do not wait for one, and starts and seals share each.

use std::fs::File;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use tokio::sync::oneshot;

use crate::Error;

/// A power cut can lose the moves of about this long.
const INTERVAL: Duration = Duration::from_millis(250);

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
