//! Copying SQLite's write-ahead log into the database, on its own thread so that players seldom wait
//! for it. The same thread empties the log once a member has been removed, by whichever process.
//!
//! After a failed fsync, the system may drop the pages and report success the next time. So any such
//! failure stops the server, which keeps its log. The next start then copies the whole log again.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use super::handle::{Job, WriterHandle};
use crate::Error;
use crate::server::worker::spawn_thread;
use crate::store::Database;

const INTERVAL: Duration = Duration::from_millis(250);
/// When the log has this many pages, the writer is asked to checkpoint, which lets the log restart.
const MAX_LOG_PAGES: u32 = 16_000;

pub(crate) struct Checkpoints {
    running: Sender<()>,
    thread: JoinHandle<Result<(), Error>>,
}

impl Checkpoints {
    pub(crate) fn start(db: Database, writer: WriterHandle) -> Result<Self, Error> {
        let (running, stopped) = mpsc::channel();
        let mut removed_when_emptied = db.count_removed_members()?;
        let thread = spawn_thread("checkpoints", move || {
            let mut earlier = 0;
            while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let pages = db.checkpoint().inspect_err(|_| writer.stop())?;
                // Emptying holds the write lock, so it comes after most of the copying is done.
                erase_removed_names(&db, &mut removed_when_emptied)
                    .inspect_err(|_| writer.stop())?;
                if pages >= MAX_LOG_PAGES && pages != earlier {
                    writer.send(Job::Checkpoint);
                }
                earlier = pages;
            }
            Ok(())
        })?;
        Ok(Self { running, thread })
    }

    /// Stops the thread and closes its connection. Returns the error that stopped it earlier, if
    /// any.
    pub(crate) fn stop(self) -> Result<(), Error> {
        drop(self.running);
        self.thread.join().unwrap_or(Ok(()))
    }
}

/// Empties the log if a member has been removed since it was last emptied. If that cannot be done or found
/// out, the next call tries again. Should the server stop first, the last connection to close deletes the log.
fn erase_removed_names(db: &Database, removed_when_emptied: &mut u32) -> Result<(), Error> {
    if let Ok(removed) = db.count_removed_members()
        && removed != *removed_when_emptied
        && db.try_to_empty_log()?
    {
        *removed_when_emptied = removed;
    }
    Ok(())
}
