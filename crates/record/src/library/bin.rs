//! Deleting that can be undone. The bin is laid out as a library of its own.

use std::{fs, io};

use super::slot::{SAVED_EXTENSION, Slot};
use super::{Entry, Library, LibraryError};
use crate::write::create_private_folder;

impl Library {
    /// The library of deleted games.
    pub fn bin(&self) -> Self {
        Self::at(self.root.join("bin"))
    }

    /// Moves a game to another library, such as the [bin](Library::bin), under the same name.
    /// It gives the new entry, and never replaces a game that is there.
    pub fn move_to(&self, entry: &Entry, other: &Self) -> Result<Entry, LibraryError> {
        let slot = Slot::take(&entry.path)?;
        let saved = entry.path.with_extension(SAVED_EXTENSION);
        let folder = other.folder(entry.is_own);
        let path = folder.join(saved.file_name().unwrap_or_default());
        if path.symlink_metadata().is_ok() {
            let words = format!("{} is already there", path.display());
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, words).into());
        }
        // It may have been played on since it was listed.
        let journal = entry.path.with_extension(super::JOURNAL_EXTENSION);
        if journal.metadata().is_ok_and(|file| file.len() > 0) {
            slot.save(&slot.load()?.0.replay)?;
        }
        create_private_folder(&folder)?;
        fs::rename(saved, &path)?;
        Ok(Entry { path, ..entry.clone() })
    }
}
