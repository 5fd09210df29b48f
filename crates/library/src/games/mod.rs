//! The stored games: listing, recording, importing, editing and deleting them.

mod bin;
mod bookmarks;
mod date;
mod entry;
mod error;
mod import_log;
mod importer;
mod journal_file;
mod lock;
mod locked_game;
mod output_file;
mod recording;
mod search;

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{fs, io};

use replay2048_record::limits::LimitError;
use replay2048_record::{Library, Replay, Timeline};

pub use self::bookmarks::BookmarkStore;
pub use self::entry::Entry;
pub use self::error::LibraryError;
pub use self::importer::Importer;
use self::locked_game::LockedGame;
pub use self::output_file::OutputFile;
pub use self::recording::Recording;
use crate::paths::{self, JOURNAL_EXTENSION, SAVED_EXTENSION};

/// A player's own games, and those that they imported.
#[derive(Clone, Debug)]
pub struct Games {
    library: Library,
}

impl Games {
    /// The games in a library. Nothing is read yet.
    pub fn of(library: &Library) -> Self {
        Self { library: library.clone() }
    }

    /// The library that holds the games.
    pub fn library(&self) -> &Library {
        &self.library
    }

    fn folder(&self, is_own: bool) -> PathBuf {
        paths::games(&self.library, is_own)
    }

    /// Every game, the most recently played or imported first. No game is read.
    ///
    /// A file that is dated in the future is sorted by when it was put there.
    pub fn entries(&self) -> Result<Vec<Entry>, LibraryError> {
        let mut entries = self.entries_in(true)?;
        entries.extend(self.entries_in(false)?);
        entries.sort_unstable_by(|one, other| other.recency().cmp(&one.recency()));
        Ok(entries)
    }

    /// The game most recently played here. Imported games are ignored, and no game is read.
    pub fn newest_own(&self) -> Result<Option<Entry>, LibraryError> {
        Ok(self
            .entries_in(true)?
            .into_iter()
            .max_by(|one, other| one.recency().cmp(&other.recency())))
    }

    fn entries_in(&self, is_own: bool) -> io::Result<Vec<Entry>> {
        let files = match fs::read_dir(self.folder(is_own)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            files => files?,
        };
        let mut games: HashMap<OsString, Entry> = HashMap::new();
        for file in files {
            let file = file?;
            if file.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            }
            // Another process may have removed the file since the folder was read.
            let Ok(metadata) = file.metadata() else { continue };
            let entry = Entry::new(file.path(), is_own, &metadata)?;
            let name = entry.path.file_stem().unwrap_or_default().to_owned();
            // A journal takes the place of the saved file, unless it is empty and so holds no game
            // yet.
            if entry.is_journal() && metadata.len() > 0 {
                games.insert(name, entry);
            } else if entry.path.extension().is_some_and(|extension| extension == SAVED_EXTENSION) {
                games.entry(name).or_insert(entry);
            }
        }
        Ok(games.into_values().collect())
    }

    /// The entry for a file, if the file is one of the library's games.
    pub fn find(&self, path: &Path) -> Option<Entry> {
        let is_in = |is_own: &bool| {
            let folder = fs::canonicalize(self.folder(*is_own));
            folder.is_ok_and(|folder| {
                fs::canonicalize(path).is_ok_and(|path| path.parent() == Some(&folder))
            })
        };
        let is_own = [true, false].into_iter().find(is_in)?;
        let path = fs::canonicalize(path).ok()?;
        let extension = path.extension()?;
        if extension != SAVED_EXTENSION && extension != JOURNAL_EXTENSION {
            return None;
        }
        self.entry_named(is_own, path.file_name()?)
    }

    /// The game here that has the same name as `entry`, which may belong to another library, such
    /// as the [bin](Games::bin).
    pub fn find_same_name(&self, entry: &Entry) -> Option<Entry> {
        self.entry_named(entry.is_own, entry.path.file_name()?)
    }

    /// The entry that [`Games::entries`] would give for a file name, found without reading the
    /// whole folder.
    fn entry_named(&self, is_own: bool, name: &OsStr) -> Option<Entry> {
        if name.as_encoded_bytes().starts_with(b".") {
            return None;
        }
        [JOURNAL_EXTENSION, SAVED_EXTENSION].into_iter().find_map(|extension| {
            let path = self.folder(is_own).join(name).with_extension(extension);
            let file = path.symlink_metadata().ok()?;
            Entry::new(path, is_own, &file)
                .ok()
                .filter(|entry| !entry.is_journal() || file.len() > 0)
        })
    }

    /// Starts recording a new game of the player's own, which continues from the legal moves of
    /// `base`.
    ///
    /// Nothing is stored until the first change. `fresh_seed` gives the new tiles if the game has
    /// listed spawns, and is otherwise unused.
    pub fn start(&self, base: Replay, fresh_seed: u64) -> Recording {
        Recording::new(Timeline::new(base), self.folder(true), fresh_seed)
    }

    /// Stores one of the player's own games that was recorded elsewhere, such as by a referee.
    pub fn keep(&self, replay: &Replay) -> Result<PathBuf, LibraryError> {
        Ok(LockedGame::create(&self.folder(true))?.save(replay, None)?)
    }

    /// Continues recording a stored game. `fresh_seed` is as for [`Games::start`].
    pub fn resume(&self, entry: &Entry, fresh_seed: u64) -> Result<Recording, LibraryError> {
        Recording::resume(
            LockedGame::lock(&entry.path)?,
            entry.date,
            self.folder(entry.is_own),
            fresh_seed,
        )
    }

    /// Changes a stored game, for instance its bookmarks. The file keeps its date, and so its place
    /// in the list.
    pub fn edit(
        &self,
        entry: &Entry,
        change: impl FnOnce(&mut Replay) -> Result<(), LimitError>,
    ) -> Result<(), LibraryError> {
        let locked = LockedGame::lock(&entry.path)?;
        let mut replay = locked.load()?.0.replay;
        change(&mut replay)?;
        locked.save(&replay, Some(entry.date))?;
        Ok(())
    }

    /// Marks a stored game `assisted`.
    pub fn mark_assisted(&self, entry: &Entry) -> Result<(), LibraryError> {
        self.edit(entry, |replay| {
            replay.set_assisted(true);
            Ok(())
        })
    }

    /// Deletes a game permanently.
    pub fn delete(&self, entry: &Entry) -> Result<(), LibraryError> {
        Ok(LockedGame::lock(&entry.path)?.delete()?)
    }
}
