//! A connection to the database, and its transactions.

use std::ops::Deref;
use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::types::FromSql;
use rusqlite::{Connection, ErrorCode, OptionalExtension, Params, Row, TransactionBehavior};

use super::DATABASE;
use crate::{Error, Result};

/// How long a write waits for another process to release the write lock.
const BUSY_TIMEOUT: Duration = Duration::from_secs(10);
/// How long players wait for another process's write before they are refused.
const PLAY_BUSY_TIMEOUT: Duration = Duration::from_secs(2);
const EMPTY_LOG_TRIES: usize = 10;
const EMPTY_LOG_PAUSE: Duration = Duration::from_millis(20);

/// One connection. To change anything, start a [`Transaction`].
#[derive(Debug)]
pub(crate) struct Database {
    pub(super) sql: Connection,
}

/// A transaction, which holds the write lock, and rolls back if it is dropped. It can also make any
/// query.
pub(crate) struct Transaction<'a> {
    db: &'a Database,
    guard: rusqlite::Transaction<'a>,
}

/// A tuple with a type for each of a row's columns.
pub(super) trait Columns: for<'a> TryFrom<&'a Row<'a>, Error = rusqlite::Error> {}

impl<T: for<'a> TryFrom<&'a Row<'a>, Error = rusqlite::Error>> Columns for T {}

impl Database {
    /// Connects to a data folder's database.
    pub(super) fn connect(folder: &Path) -> Result<Self> {
        // A relative path that starts with `file:` would be taken for a URI.
        let path = std::path::absolute(folder.join(DATABASE)).map_err(Error::in_file(folder))?;
        let Self { sql } = Self::open_file(&path)?;
        sql.busy_timeout(BUSY_TIMEOUT)?;
        sql.set_prepared_statement_cache_capacity(160);
        // Every commit and checkpoint waits for the disk. On macOS, only `fullfsync` flushes its cache.
        sql.execute_batch(
            "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON",
        )?;
        Ok(Self { sql })
    }

    /// Opens a database for writing, wherever it is.
    pub(super) fn open_file(path: &Path) -> Result<Self> {
        let sql = Connection::open(path)?;
        // A removed person's name must not linger in the file's free space.
        sql.execute_batch("PRAGMA secure_delete = ON")?;
        Ok(Self { sql })
    }

    /// Begins a transaction. It takes the write lock at once, so that nothing read inside can be
    /// out of date.
    pub(crate) fn begin(&self) -> Result<Transaction<'_>> {
        let guard =
            rusqlite::Transaction::new_unchecked(&self.sql, TransactionBehavior::Immediate)?;
        Ok(Transaction { db: self, guard })
    }

    /// Runs `change` in a transaction, and commits if it succeeds.
    pub(crate) fn transaction<T>(
        &self,
        change: impl FnOnce(&Transaction) -> Result<T>,
    ) -> Result<T> {
        let tx = self.begin()?;
        let value = change(&tx)?;
        tx.commit()?;
        Ok(value)
    }

    /// Makes several queries that all see the same instant. Keep it short, since the write-ahead log
    /// cannot be emptied meanwhile.
    pub(crate) fn snapshot<T>(&self, queries: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        // Inside another snapshot, or a transaction, the instant is already fixed.
        let _guard =
            self.sql.is_autocommit().then(|| self.sql.unchecked_transaction()).transpose()?;
        queries(self)
    }

    /// The result of a query for one column of one row.
    pub(super) fn value<T: FromSql>(&self, query: &str, params: impl Params) -> Result<T> {
        Ok(self.sql.prepare_cached(query)?.query_one(params, |row| row.get(0))?)
    }

    /// As [`Self::value`], for a row that may not be there.
    pub(super) fn optional_value<T: FromSql>(
        &self,
        query: &str,
        params: impl Params,
    ) -> Result<Option<T>> {
        Ok(self.sql.prepare_cached(query)?.query_one(params, |row| row.get(0)).optional()?)
    }

    /// The result of a query for one column.
    pub(super) fn values<T: FromSql>(&self, query: &str, params: impl Params) -> Result<Vec<T>> {
        let mut query = self.sql.prepare_cached(query)?;
        Ok(query.query_map(params, |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// The result of a query for one row.
    pub(super) fn row<T: Columns>(&self, query: &str, params: impl Params) -> Result<T> {
        Ok(self.sql.prepare_cached(query)?.query_one(params, |row| row.try_into())?)
    }

    /// As [`Self::row`], for a row that may not be there.
    pub(super) fn optional_row<T: Columns>(
        &self,
        query: &str,
        params: impl Params,
    ) -> Result<Option<T>> {
        Ok(self.sql.prepare_cached(query)?.query_one(params, |row| row.try_into()).optional()?)
    }

    pub(super) fn rows<T: Columns>(&self, query: &str, params: impl Params) -> Result<Vec<T>> {
        let mut query = self.sql.prepare_cached(query)?;
        Ok(query.query_map(params, |row| row.try_into())?.collect::<Result<_, _>>()?)
    }

    pub(super) fn enable_write_ahead_log(&self) -> Result<()> {
        let deadline = Instant::now() + BUSY_TIMEOUT;
        loop {
            // SQLite does not apply the busy timeout to this pragma.
            match self.sql.pragma_update(None, "journal_mode", "WAL") {
                Err(error)
                    if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                        && Instant::now() < deadline =>
                {
                    std::thread::sleep(Duration::from_millis(10));
                }
                outcome => return Ok(outcome?),
            }
        }
    }

    pub(super) fn keep_log_on_close(&self) -> Result<()> {
        self.sql.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        Ok(())
    }

    /// Configures the writer's connection. Automatic checkpoints are turned off, since they would
    /// stall every player, and SQLite hides their failures.
    pub(crate) fn tune_for_play(&self) -> Result<()> {
        self.sql.busy_timeout(PLAY_BUSY_TIMEOUT)?;
        Ok(self.sql.execute_batch(
            "PRAGMA wal_autocheckpoint = 0; PRAGMA journal_size_limit = 134217728;
             PRAGMA cache_size = -8192",
        )?)
    }

    /// Copies as much of the write-ahead log into the database as it can without blocking anyone.
    /// Returns the number of pages in the log.
    ///
    /// Only a failed fsync is an error. Any other failure, such as a full disk, loses nothing.
    pub(crate) fn checkpoint(&self) -> Result<u32> {
        let pages = self.sql.query_one("PRAGMA wal_checkpoint(PASSIVE)", [], |row| row.get(1));
        match pages.map_err(Error::from) {
            Err(error @ Error::SyncFailed(_)) => Err(error),
            pages => Ok(pages.unwrap_or(0)),
        }
    }

    /// Empties the write-ahead log, which has old copies of deleted rows. Returns false if that
    /// failed harmlessly, as when a backup is reading. A failed fsync is an error.
    pub(crate) fn try_to_empty_log(&self) -> Result<bool> {
        // SQLite would hold the write lock while it waited, and so stop every game.
        let timeout: u32 = self.value("PRAGMA busy_timeout", [])?;
        self.sql.busy_timeout(Duration::ZERO)?;
        let is_busy = self.sql.query_one("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
        self.sql.busy_timeout(Duration::from_millis(timeout.into()))?;
        match is_busy.map_err(Error::from) {
            Err(error @ Error::SyncFailed(_)) => Err(error),
            is_busy => Ok(!is_busy.unwrap_or(true)),
        }
    }

    /// As [`Self::try_to_empty_log`], but it outlasts a short read or write. After a long one, the
    /// old copies last until the log is next emptied or overwritten.
    pub(crate) fn empty_log(&self) -> Result<()> {
        for _ in 0..EMPTY_LOG_TRIES {
            if self.try_to_empty_log()? {
                break;
            }
            std::thread::sleep(EMPTY_LOG_PAUSE);
        }
        Ok(())
    }
}

impl Transaction<'_> {
    /// Runs a statement, and returns the number of rows that it changed.
    pub(super) fn execute(&self, statement: &str, params: impl Params) -> Result<usize> {
        Ok(self.sql.prepare_cached(statement)?.execute(params)?)
    }

    /// Commits, and returns once the changes are on disk.
    pub(crate) fn commit(self) -> Result<()> {
        Ok(self.guard.commit()?)
    }
}

impl Deref for Transaction<'_> {
    type Target = Database;

    fn deref(&self) -> &Database {
        self.db
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match &error {
            rusqlite::Error::SqliteFailure(failure, _)
                if failure.extended_code.get() == rusqlite::ffi::SQLITE_IOERR_FSYNC =>
            {
                Self::SyncFailed(error.to_string())
            }
            _ => Self::Database(error.to_string()),
        }
    }
}
