//! The bin, from which a deleted game can be restored. It is laid out as a library of its own.

use std::path::Path;
use std::{fs, io};

use replay2048_record::{Library, create_private_folder, read_limited};

use super::locked_game::LockedGame;
use super::{Entry, Games, LibraryError};
use crate::paths::{self, JOURNAL_EXTENSION, SAVED_EXTENSION};

impl Games {
    /// The deleted games.
    pub fn bin(&self) -> Self {
        Self { library: Library::at(paths::bin(&self.library)) }
    }

    /// Moves a game to another library, such as the [bin](Games::bin), and returns its entry there.
    ///
    /// The game's files keep their names and their bytes, even if they are damaged. If the other
    /// library has a game of the same name, that game is replaced only if it has the same bytes.
    pub fn move_to(&self, entry: &Entry, other: &Self) -> Result<Entry, LibraryError> {
        let _locked = LockedGame::lock(&entry.path)?;
        // The game may have been continued, or moved, since it was listed.
        let gone = || io::Error::new(io::ErrorKind::NotFound, "that game is no longer there");
        let entry = self.find_same_name(entry).ok_or_else(gone)?;
        if let Some(there) =
            other.find_same_name(&entry).filter(|there| !have_same_bytes(&there.path, &entry.path))
        {
            let message = format!("a different game is at {}", there.path.display());
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, message).into());
        }
        let folder = other.folder(entry.is_own);
        create_private_folder(&folder)?;
        let path = folder.join(entry.path.file_name().unwrap_or_default());
        // A journal holds the whole game, so a crash between the two renames loses nothing.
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

fn have_same_bytes(one: &Path, other: &Path) -> bool {
    let read = |path| read_limited(fs::File::open(path).ok()?, 0).ok();
    read(one).is_some_and(|bytes| read(other) == Some(bytes))
}
