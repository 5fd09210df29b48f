//! Backups. One is a copy of the database with one more table, `backup`, which holds the private key
//! and the time.

use std::fs;
use std::path::Path;

use replay2048_record::{Moment, Overwrite, sync_folder};
use rusqlite::Connection;
use tempfile::TempPath;

use super::{DATABASE, Error, Stored, key, millis_of, moment_of};

/// What a backup says of itself. A plain copy of the database says neither.
#[derive(Default)]
pub(super) struct Label {
    pub(super) made: Option<Moment>,
    pub(super) secret: Option<[u8; 32]>,
}

impl Label {
    /// `None` if the database is not marked as a backup.
    pub(super) fn read(db: &Connection) -> Stored<Option<Self>> {
        if !db.table_exists(None, "backup")? {
            return Ok(None);
        }
        let (made, secret): (Option<i64>, _) =
            db.query_one("SELECT made, secret FROM backup", [], |row| row.try_into())?;
        Ok(Some(Self { made: made.map(moment_of), secret }))
    }

    pub(super) fn write(&self, db: &Connection) -> Stored<()> {
        Self::remove(db)?;
        db.execute_batch("CREATE TABLE backup (made INTEGER, secret BLOB) STRICT")?;
        db.execute("INSERT INTO backup VALUES (?, ?)", (self.made.map(millis_of), self.secret))?;
        Ok(())
    }

    pub(super) fn remove(db: &Connection) -> Stored<()> {
        Ok(db.execute_batch("DROP TABLE IF EXISTS backup")?)
    }
}

/// Writes a whole backup or nothing. It only reads the folder, so a running server is not held up, and
/// the database of an earlier release is not upgraded.
pub(crate) fn write(folder: &Path, file: &Path, overwrite: Overwrite) -> Stored<()> {
    let database = folder.join(DATABASE);
    fs::metadata(&database).map_err(Error::in_file(&database))?;
    let db = &super::connect(folder)?;
    key::load(folder, super::public_key(db)?)?;
    let path = std::path::absolute(file).map_err(Error::in_file(file))?;
    let beside = path.parent().unwrap_or(&path);
    let is_in_data_folder = same_file::is_same_file(beside, folder).unwrap_or(false);
    let name = path.file_name().unwrap_or_default().to_ascii_lowercase();
    if is_in_data_folder && name.as_encoded_bytes().starts_with(b"referee.") {
        return Err(Error::BackupPlace(file.into(), "is one of the referee's own files").into());
    }
    if fs::symlink_metadata(&path).is_ok_and(|found| !found.is_file()) {
        return Err(Error::BackupPlace(file.into(), "is not a regular file").into());
    }
    let label = Label { made: Some(Moment::now()), secret: Some(key::secret(folder)?) };
    let draft = labelled_copy(db, &label, beside).map_err(|fault| fault.in_file(file))?;
    match overwrite {
        Overwrite::Replace => draft.persist(&path),
        _ => draft.persist_noclobber(&path),
    }
    .map_err(|failed| Error::in_file(file)(failed.error))?;
    sync_folder(beside);
    Ok(())
}

/// A copy of the database at one instant, on disk in a private temporary file in `folder`.
pub(super) fn labelled_copy(db: &Connection, label: &Label, folder: &Path) -> Stored<TempPath> {
    let draft = tempfile::Builder::new().prefix(".backup-").tempfile_in(folder);
    let (file, path) = draft.map_err(Error::in_file(folder))?.into_parts();
    // The cast lets through a path that is not UTF-8.
    db.execute("VACUUM INTO CAST(? AS TEXT)", [path.as_os_str().as_encoded_bytes()])?;
    label.write(&Connection::open(&path)?)?;
    file.sync_all().map_err(Error::in_file(&path))?;
    Ok(path)
}
