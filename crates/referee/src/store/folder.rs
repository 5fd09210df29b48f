//! Opening a data folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use replay2048_record::seal::Signer;
use replay2048_record::{Moment, create_private_folder};

use super::backup::BackupLabel;
use super::restore::{self, Restored};
use super::{DATABASE, Database, key, lock, private_options};
use crate::engines::Engines;
use crate::{Error, Result};

/// A data folder that has its key and an up-to-date database.
#[derive(Clone, Debug)]
pub(crate) struct DataFolder {
    pub(crate) path: PathBuf,
    pub(crate) signer: Arc<Signer>,
    pub(crate) engines: Engines,
    pub(crate) is_new: bool,
    /// What was restored on opening, if the database turned out to be a backup.
    pub(crate) restored: Option<Restored>,
}

impl DataFolder {
    pub(crate) fn open(path: &Path) -> Result<(Self, Database)> {
        create_private_folder(path).map_err(Error::in_file(path))?;
        create_private(&path.join(DATABASE))?;
        // The lock file is read before the database, since a server that is starting writes them in
        // the opposite order.
        let last_run = lock::last_run(path);
        let db = Database::connect(path)?;
        restore::mark_if_copied(&db, last_run)?;
        db.enable_write_ahead_log()?;
        let is_new = db.migrate(path)? == 0;
        db.update_derived_data()?;
        let label = BackupLabel::read(&db)?;
        if let Some(BackupLabel { secret: Some(secret), .. }) = &label {
            key::store(path, secret)?;
        }
        let signer = key::load(path, db.public_key()?)?;
        let restored = match label {
            Some(_) => db.transaction(|tx| restore::finish(tx, &signer, last_run))?,
            None => None,
        };
        let (signer, engines) = (signer.into(), Engines::in_folder(path));
        Ok((Self { path: path.to_owned(), signer, engines, is_new, restored }, db))
    }

    pub(crate) fn exists(path: &Path) -> Result<bool> {
        path.join(DATABASE).try_exists().map_err(Error::in_file(path))
    }

    /// Opens a connection that does not checkpoint when it closes. After a failed fsync, the
    /// write-ahead log may be the only good copy.
    pub(crate) fn connect_for_server(&self) -> Result<Database> {
        let db = Database::connect(&self.path)?;
        db.keep_log_on_close()?;
        Ok(db)
    }

    /// Records a clean stop, and returns the new run counter. Call it once the server has closed
    /// its connections. The database is then one file, unless a command has it open too.
    pub(crate) fn end_run(&self, now: Moment) -> Result<i64> {
        let db = Database::connect(&self.path)?;
        // A full disk must not make a stop fail. The log then stays, and holds every move.
        let _ = db.transaction(|tx| tx.end_run(now));
        Ok(db.counters()?.run)
    }
}

/// Creates the database's file so that only its owner can read it, since it will hold the secrets
/// of games under way. SQLite gives its other files the same permissions.
fn create_private(path: &Path) -> Result<()> {
    match private_options().create_new(true).open(path) {
        Err(error) if !path.exists() => Err(Error::in_file(path)(error)),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_writers_connection_fsyncs_at_each_commit() {
        const FULL: u8 = 2;
        let data = tempfile::tempdir().unwrap();
        let db = DataFolder::open(data.path()).unwrap().0.connect_for_server().unwrap();
        db.tune_for_play().unwrap();
        let value = |name| db.sql.pragma_query_value(None, name, |row| row.get::<_, u8>(0));
        assert_eq!(["synchronous", "fullfsync"].map(value), [Ok(FULL), Ok(1)]);
    }
}
