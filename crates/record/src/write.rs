use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::limits;

/// What [`write_file`] does about a file that is already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overwrite {
    /// Fail with [`io::ErrorKind::AlreadyExists`].
    Refuse,
    /// Replace it.
    Replace,
}

/// Writes a whole file or nothing: after a failure or a crash, any old file is still whole.
pub fn write_file(path: impl AsRef<Path>, bytes: &[u8], overwrite: Overwrite) -> io::Result<()> {
    limits::check_size(bytes.len()).map_err(io::Error::other)?;
    // Through a link, it is the file that is replaced, and the link stays.
    let path = fs::canonicalize(&path).unwrap_or_else(|_| path.as_ref().to_owned());
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref());
    // The leading dot keeps a half-written file out of folder searches.
    let mut draft = tempfile::Builder::new()
        .prefix(".draft")
        .make_in(folder, |draft| fs::File::create_new(draft))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    match overwrite {
        Overwrite::Refuse => draft.persist_noclobber(&path)?,
        Overwrite::Replace => draft.persist(&path)?,
    };
    sync_folder(folder);
    Ok(())
}

/// Makes a new name durable, where the platform lets a folder be synced.
pub(crate) fn sync_folder(folder: &Path) {
    let _ = fs::File::open(folder).and_then(|folder| folder.sync_all());
}
