//! Copying SQLite's log into the database, on a thread of its own so that no player waits for it.
//!
//! After a failed fsync, the system may drop the pages and report success the next time. So any such
//! failure stops the server, which keeps its log. The next start then copies the whole log again.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use rusqlite::Connection;

use crate::server::writer::Job;
use crate::{Error, store};

const INTERVAL: Duration = Duration::from_millis(250);
/// At this many pages, the writer is asked to make the checkpoint that lets the log start again.
const LONGEST_LOG: u32 = 16_000;

pub(crate) struct Checkpoints {
    running: Sender<()>,
    thread: JoinHandle<Result<(), Error>>,
}

impl Checkpoints {
    pub(crate) fn start(db: Connection, writer: Sender<Job>) -> Result<Self, Error> {
        let (running, stopped) = mpsc::channel();
        let thread = crate::server::spawn("checkpoints", move || {
            let mut earlier = 0;
            while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let pages = run(&db).inspect_err(|_| drop(writer.send(Job::Stop)))?;
                if pages >= LONGEST_LOG && pages != earlier {
                    let _ = writer.send(Job::Checkpoint);
                }
                earlier = pages;
            }
            Ok(())
        })?;
        Ok(Self { running, thread })
    }

    /// Closes its connection, and gives the failure that stopped it, if one did.
    pub(crate) fn stop(self) -> Result<(), Error> {
        drop(self.running);
        self.thread.join().unwrap_or(Ok(()))
    }
}

/// Gives the pages in the log. Any other failure than an fsync's, such as a full disk, loses nothing.
pub(crate) fn run(db: &Connection) -> Result<u32, Error> {
    match store::checkpoint(db).map_err(Error::from) {
        Err(Error::SyncFailed) => Err(Error::SyncFailed),
        outcome => Ok(outcome.unwrap_or(0)),
    }
}
