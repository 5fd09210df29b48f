//! Writing backups. A backup is a copy of the database with one more table, `backup`, which holds
//! the private key and the time.

use std::path::Path;
use std::{fs, io};

use replay2048_record::{Moment, Overwrite, sync_folder};
use tempfile::TempPath;

use super::{DATABASE, Database, key, millis_of, moment_of};
use crate::{Error, Result};

/// The contents of the `backup` table. For a plain copy of the database, both fields are `None`.
#[derive(Default)]
pub(super) struct BackupLabel {
    pub(super) made: Option<Moment>,
    pub(super) secret: Option<[u8; 32]>,
}

impl BackupLabel {
    /// Reads the label. Returns `None` if the database is not marked as a backup.
    pub(super) fn read(db: &Database) -> Result<Option<Self>> {
        if !db.sql.table_exists(None, "backup")? {
            return Ok(None);
        }
        let (made, secret): (Option<i64>, _) =
            db.sql.query_one("SELECT made, secret FROM backup", [], |row| row.try_into())?;
        Ok(Some(Self { made: made.map(moment_of), secret }))
    }

    pub(super) fn write(&self, db: &Database) -> Result<()> {
        Self::remove(db)?;
        db.sql.execute_batch("CREATE TABLE backup (made INTEGER, secret BLOB) STRICT")?;
        db.sql
            .execute("INSERT INTO backup VALUES (?, ?)", (self.made.map(millis_of), self.secret))?;
        Ok(())
    }

    pub(super) fn remove(db: &Database) -> Result<()> {
        Ok(db.sql.execute_batch("DROP TABLE IF EXISTS backup")?)
    }
}

/// Writes a backup atomically. It only reads the folder, so it does not block a running server, or
/// migrate a database with an older schema.
pub(crate) fn write(folder: &Path, file: &Path, overwrite: Overwrite) -> Result<()> {
    let database = folder.join(DATABASE);
    fs::metadata(&database).map_err(Error::in_file(&database))?;
    let db = &Database::connect(folder)?;
    key::load(folder, db.public_key()?)?;
    let path = std::path::absolute(file).map_err(Error::in_file(file))?;
    let parent = path.parent().unwrap_or(&path);
    let is_in_data_folder = same_file::is_same_file(parent, folder).unwrap_or(false);
    let name = path.file_name().unwrap_or_default().to_ascii_lowercase();
    if is_in_data_folder && name.as_encoded_bytes().starts_with(b"referee.") {
        return Err(Error::BackupPlace(file.into(), "is one of the referee's own files"));
    }
    if fs::symlink_metadata(&path).is_ok_and(|found| !found.is_file()) {
        return Err(Error::BackupPlace(file.into(), "is not a regular file"));
    }
    let label = BackupLabel { made: Some(Moment::now()), secret: Some(key::secret(folder)?) };
    let draft = labelled_copy(db, &label, parent).map_err(|error| blame_file(error, file))?;
    match overwrite {
        Overwrite::Replace => draft.persist(&path),
        _ => draft.persist_noclobber(&path),
    }
    .map_err(|failed| Error::in_file(file)(failed.error))?;
    sync_folder(parent);
    Ok(())
}

/// Names the backup in an error, which would otherwise blame the referee's own database.
fn blame_file(error: Error, file: &Path) -> Error {
    let cause = match error {
        Error::Database(cause) | Error::SyncFailed(cause) => io::Error::other(cause),
        Error::File { cause, .. } => cause,
        error => return error,
    };
    Error::File { path: file.into(), cause }
}

/// Copies the database at one instant into a private temporary file in `folder`, labels it and
/// fsyncs it.
pub(super) fn labelled_copy(db: &Database, label: &BackupLabel, folder: &Path) -> Result<TempPath> {
    let draft = tempfile::Builder::new().prefix(".backup-").tempfile_in(folder);
    let (file, path) = draft.map_err(Error::in_file(folder))?.into_parts();
    // The copy takes this setting from its source. Without it, a page that splits keeps its old rows.
    db.sql.execute_batch("PRAGMA secure_delete = ON")?;
    // The cast lets through a path that is not UTF-8.
    db.sql.execute("VACUUM INTO CAST(? AS TEXT)", [path.as_os_str().as_encoded_bytes()])?;
    label.write(&Database::open_file(&path)?)?;
    file.sync_all().map_err(Error::in_file(&path))?;
    Ok(path)
}
