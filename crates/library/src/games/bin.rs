//! Deleting that can be undone. The bin is laid out as a library of its own.

use std::path::Path;
use std::{fs, io};

use replay2048_record::{Library, create_private_folder, read_limited};

use super::slot::Slot;
use super::{Entry, Games, LibraryError};
use crate::paths::{self, JOURNAL_EXTENSION, SAVED_EXTENSION};

impl Games {
    /// The deleted games.
    pub fn bin(&self) -> Self {
        Self { library: Library::at(paths::bin(&self.library)) }
    }

    /// Moves a game to another library, such as the [bin](Games::bin), and gives its entry there.
    ///
    /// Its files keep their names and their bytes, even if they are damaged. A game that is there
    /// under the same name is replaced only if it has the same bytes.
    pub fn move_to(&self, entry: &Entry, other: &Self) -> Result<Entry, LibraryError> {
        let _held = Slot::take(&entry.path)?;
        // It may have been played on, or moved, since it was listed.
        let gone = || io::Error::new(io::ErrorKind::NotFound, "that game is no longer there");
        let entry = self.namesake(entry).ok_or_else(gone)?;
        if let Some(there) = other.namesake(&entry).filter(|it| !is_copy(&it.path, &entry.path)) {
            let words = format!("a different game is at {}", there.path.display());
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, words).into());
        }
        let folder = other.folder(entry.is_own);
        create_private_folder(&folder)?;
        let path = folder.join(entry.path.file_name().unwrap_or_default());
        // A journal holds the whole game, so nothing is lost by a crash between the two.
        let saved = entry.path.with_extension(SAVED_EXTENSION);
        if saved.symlink_metadata().is_ok() {
            fs::rename(saved, path.with_extension(SAVED_EXTENSION))?;
        }
        if entry.is_journal() {
            fs::rename(&entry.path, path.with_extension(JOURNAL_EXTENSION))?;
        }
        Ok(Entry { path, ..entry })
    }
}

fn is_copy(one: &Path, other: &Path) -> bool {
    let read = |path| read_limited(fs::File::open(path).ok()?, 0).ok();
    read(one).is_some_and(|bytes| read(other) == Some(bytes))
}
