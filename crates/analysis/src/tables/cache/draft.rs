//! A table is written under another name, and takes its own only when it is whole.
//!
//! Each build has a draft to itself, and holds a lock on it. The system drops the lock when the
//! process ends, however it ends, so a draft that can be locked is litter.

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
        // Where files cannot be locked, `sweep` cannot lock it either, and leaves it.
        let _ = draft.as_file().lock();
        Ok(Self(draft))
    }

    /// Fills the draft, and renames it to `file`.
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
pub(super) fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_draft = entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX));
        // An empty one may be so new that it is not locked yet.
        if is_draft
            && entry.metadata().is_ok_and(|it| it.is_file() && it.len() > 0)
            && File::open(entry.path()).is_ok_and(|draft| draft.try_lock().is_ok())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// The folders above may be the user's library, which is for their eyes only.
fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
