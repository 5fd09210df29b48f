//! Copying SQLite's write-ahead log into the database, on its own thread so that no player waits
//! for it.
//!
//! After a failed fsync, the system may drop the pages and report success the next time. So any such
//! failure stops the server, which keeps its log. The next start then copies the whole log again.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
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

/// Whether the log may still hold old copies of erased rows.
#[derive(Clone, Default)]
pub(crate) struct Erasures(Arc<AtomicBool>);

impl Erasures {
    /// Asks for the log to be emptied, as soon as no other connection is in the way.
    pub(crate) fn note(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    fn purge(&self, db: &Database) -> Result<(), Error> {
        if self.0.swap(false, Ordering::SeqCst) && !db.try_to_empty_log()? {
            self.note();
        }
        Ok(())
    }
}

pub(crate) struct Checkpoints {
    running: Sender<()>,
    thread: JoinHandle<Result<(), Error>>,
}

impl Checkpoints {
    pub(crate) fn start(
        db: Database,
        writer: WriterHandle,
        erasures: Erasures,
    ) -> Result<Self, Error> {
        let (running, stopped) = mpsc::channel();
        let thread = spawn_thread("checkpoints", move || {
            let mut earlier = 0;
            while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let pages = db.checkpoint().inspect_err(|_| writer.stop())?;
                // This holds the write lock, so it comes after most of the copying is done.
                erasures.purge(&db).inspect_err(|_| writer.stop())?;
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
