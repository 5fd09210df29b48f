//! Writes a table to a temporary file, the *draft*, which is renamed once it is complete.
//!
//! Each build has its own draft, and holds a lock on it. The system releases the lock when the
//! process ends, however it ends, so a draft that can be locked is stale.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use tempfile::NamedTempFile;

const PREFIX: &str = ".draft-";

pub(super) struct Draft(NamedTempFile);

impl Draft {
    pub(super) fn create(folder: &Path) -> io::Result<Self> {
        create_private_folder(folder)?;
        let draft = tempfile::Builder::new().prefix(PREFIX).tempfile_in(folder)?;
        // If the file system has no locks, `remove_stale` cannot lock the draft either, and leaves
        // it alone.
        let _ = draft.as_file().lock();
        Ok(Self(draft))
    }

    /// Fills the draft, fsyncs it, and renames it to `file`.
    pub(super) fn write<E: From<io::Error>>(
        self,
        file: &Path,
        fill: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut buffered = BufWriter::with_capacity(1 << 20, self.0.as_file());
        fill(&mut buffered)?;
        buffered.into_inner().map_err(io::Error::from)?.sync_all()?;
        self.0.persist(file).map_err(io::Error::from)?;
        Ok(())
    }
}

/// Removes the drafts of builds that were killed.
pub(super) fn remove_stale(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_draft = entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX));
        // An empty one may be so new that it is not locked yet.
        if is_draft
            && entry.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0)
            && File::open(entry.path()).is_ok_and(|draft| draft.try_lock().is_ok())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Creates a folder that only its owner can read. The missing parents may include the player's
/// library, which is private.
fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
