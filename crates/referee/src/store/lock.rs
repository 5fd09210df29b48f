//! The file that keeps a second server out of a data folder.
//!
//! It also holds the database's `run` counter, which rises at each start and clean stop. A database
//! with a lower one is an older copy that was put back by hand.
//!
//! On a file system without locks, the first server stops as soon as a second one starts.

use std::fs::{self, File, TryLockError};
use std::io::{Seek, Write};
use std::path::Path;

use crate::Error;

const FILE: &str = "serve.lock";

/// The lock on a data folder. The system releases it when the process ends, even in a crash.
#[derive(Debug)]
pub(crate) struct ServerLock(File);

impl ServerLock {
    pub(crate) fn take(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(FILE);
        let file = super::private_options().create(true).truncate(false).open(&path);
        let file = file.map_err(Error::in_file(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(Self(file)),
            Err(TryLockError::WouldBlock) => Err(Error::InUse),
            Err(TryLockError::Error(cause)) => Err(Error::File { path, cause }),
        }
    }

    /// Writes the run counter to the lock file. Call it only once the database has that run on
    /// disk.
    pub(crate) fn record_run(&mut self, run: i64) -> Result<(), Error> {
        // A fixed width needs no truncation, so a crash cannot leave the file empty.
        let line = format!("{run:020}\n");
        self.0
            .rewind()
            .and_then(|()| self.0.write_all(line.as_bytes()))
            .map_err(Error::in_file(FILE))
    }
}

/// Reads the run counter from the lock file. It is 0 if no server has written one.
pub(super) fn last_run(folder: &Path) -> i64 {
    fs::read_to_string(folder.join(FILE)).ok().and_then(|run| run.trim().parse().ok()).unwrap_or(0)
}
