//! Putting a backup in place, and making it safe to play on.
//!
//! An attempt that is under way in a backup may have gone on since, so its player may know the tiles
//! to come. No such attempt is ever resumed, even if the backup was copied into place by hand.

use std::path::{Path, PathBuf};
use std::{fs, io};

use replay2048_contest::Action;
use replay2048_record::seal::{ContestName, RefereeKey, Signer};
use replay2048_record::{Moment, create_private_folder, sync_folder};
use rusqlite::{Connection, OpenFlags};

use super::backup::{self, BackupLabel};
use super::carry_over::CarriedOver;
use super::lock::ServerLock;
use super::{DATABASE, Database, Transaction, key, millis_of};
use crate::{Error, Result};

/// From this version on, a database that is not in WAL mode can only be a copy, as `VACUUM INTO` makes.
const FIRST_WAL_ONLY_VERSION: usize = 3;
/// How the name of a database begins once a restore has moved it aside.
const REPLACED: &str = "replaced-";

/// What a restore did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Restored {
    /// When the backup was made, unless it was a plain copy of the database.
    pub backup: Option<Moment>,
    /// The attempts under way that were sealed as they stood: each one's contest, player and number.
    pub stopped: Vec<(ContestName, String, u32)>,
    /// Where the database that was in the folder has been moved.
    pub replaced: Option<PathBuf>,
    /// How many links were replaced or withdrawn after the backup, and so were changed in the
    /// restored database too. It is `None` if the folder had no later database to compare with.
    /// Otherwise the members, their devices and the club's settings are that database's.
    pub links_updated: Option<usize>,
}

/// Marks a database as a backup if it is a plain copy: one that has lost its write-ahead log, or is
/// from before the folder's `last_run`. The mark stays until [`finish`] has done its work.
pub(super) fn mark_if_copied(db: &Database, last_run: i64) -> Result<()> {
    let mode: String = db.sql.pragma_query_value(None, "journal_mode", |row| row.get(0))?;
    let version = db.schema_version()?;
    let is_copy = (mode != "wal" && version >= FIRST_WAL_ONLY_VERSION)
        || (version > 0 && db.counters()?.run < last_run);
    if is_copy && BackupLabel::read(db)?.is_none() {
        db.transaction(|tx| BackupLabel::default().write(tx))?;
    }
    Ok(())
}

/// If the database is marked as a backup, this seals its attempts under way, and records a public
/// decision in each contest.
pub(super) fn finish(tx: &Transaction, signer: &Signer, last_run: i64) -> Result<Option<Restored>> {
    let Some(BackupLabel { made, .. }) = BackupLabel::read(tx)? else { return Ok(None) };
    let (now, mut stopped) = (Moment::now(), Vec::new());
    for contest in tx.contests()? {
        let under_way = tx.attempts_under_way(&contest)?;
        tx.stop_attempts(signer, &contest, &under_way)?;
        let action = Action::Restore { backup: made, stopped: under_way.len() as u32 };
        tx.record_decision(contest.terms.name, &action, now)?;
        let attempts = under_way.into_iter().map(|stored| stored.attempt);
        stopped.extend(attempts.map(|attempt| (attempt.contest, attempt.player, attempt.number)));
    }
    tx.execute("UPDATE referee SET restored = ?, run = max(run, ?)", [millis_of(now), last_run])?;
    BackupLabel::remove(tx)?;
    Ok(Some(Restored { backup: made, stopped, ..Restored::default() }))
}

/// Makes the backup the folder's database, for [`finish`] to complete when it is opened. It changes
/// nothing unless the backup is whole. Returns [`Restored::replaced`] and
/// [`Restored::links_updated`].
pub(crate) fn put_in_place(file: &Path, folder: &Path) -> Result<(Option<PathBuf>, Option<usize>)> {
    let (source, label, expected) = open_backup(file)?;
    let secret = label.secret.or_else(|| key::secret(folder).ok());
    let secret = secret.or_else(|| key::secret(file.parent()?).ok());
    let secret = secret.filter(|secret| Signer::new(secret).key() == expected);
    let secret = secret.ok_or_else(|| Error::BackupWithoutKey { path: file.into(), expected })?;

    create_private_folder(folder).map_err(Error::in_file(folder))?;
    let _lock = ServerLock::take(folder)?;
    let database = std::path::absolute(folder.join(DATABASE)).map_err(Error::in_file(folder))?;
    // The database is often being replaced because it cannot be read.
    let current = CarriedOver::read(&database).ok();
    let found = current.as_ref().map(|current| current.key);
    let found = found.or_else(|| Some(Signer::new(&key::secret(folder).ok()?).key()));
    if found.is_some_and(|found| found != expected) {
        return Err(Error::OtherReferee(folder.into()));
    }

    let draft = backup::labelled_copy(&source, &BackupLabel { secret: None, ..label }, folder)?;
    drop(source);
    let restored = Database::open_file(&draft)?;
    restored.transaction(|tx| tx.apply_migrations())?;
    restored.update_derived_data()?;
    let links_updated = restored.transaction(|tx| {
        match current.map_or(Ok(None), |current| current.apply(tx, &Signer::new(&secret)))? {
            None => tx.start_lineage().map(|()| None),
            updated => Ok(updated),
        }
    })?;
    drop(restored);
    key::store(folder, &secret)?;
    let replaced = move_aside(&database).map_err(Error::in_file(&database))?;
    draft.persist(&database).map_err(|failed| Error::in_file(&database)(failed.error))?;
    sync_folder(folder);
    Ok((replaced, links_updated))
}

fn open_backup(file: &Path) -> Result<(Database, BackupLabel, RefereeKey)> {
    // SQLite's own message would not say why a file cannot be opened.
    let path = fs::File::open(file).and_then(|_| fs::canonicalize(file));
    let path = path.map_err(Error::in_file(file))?;
    let read = || -> Result<_> {
        let db =
            Database { sql: Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_ONLY)? };
        db.schema_version()?;
        let verdict: String =
            db.sql.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
        if verdict != "ok" {
            return Err(Error::damaged(verdict));
        }
        let (label, key) = (BackupLabel::read(&db)?.unwrap_or_default(), db.public_key()?);
        Ok((db, label, key))
    };
    read().map_err(|error| {
        let cause = match error {
            Error::Database(cause) => cause,
            error => error.to_string(),
        };
        Error::NotBackup { path: file.into(), cause }
    })
}

/// The databases that restores have moved aside.
pub(crate) fn replaced_databases(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let is_replaced = |name: &str| name.starts_with(REPLACED) && name.ends_with(".sqlite");
    let files = files.filter(|file| file.file_name().to_str().is_some_and(is_replaced));
    let mut paths: Vec<PathBuf> = files.map(|file| file.path()).collect();
    paths.sort();
    paths
}

/// Renames the database with its log, which would otherwise be replayed into the restored one.
fn move_aside(database: &Path) -> io::Result<Option<PathBuf>> {
    let mut names =
        (1..).map(|number| database.with_file_name(format!("{REPLACED}{number}.sqlite")));
    let aside = names.find(|name| !name.exists()).expect("the names never run out");
    let was_there = database.exists();
    for extension in ["sqlite", "sqlite-wal", "sqlite-shm", "sqlite-journal"] {
        match fs::rename(database.with_extension(extension), aside.with_extension(extension)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
    }
    Ok(was_there.then_some(aside))
}
