//! Where one game is stored, and what can be told about it without reading it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use replay2048_record::{Source, Timeline};

use super::date;
use super::locked_game::LockedGame;
use crate::paths::{self, JOURNAL_EXTENSION, SAVED_EXTENSION};

/// One stored game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub(super) path: PathBuf,
    pub(super) is_own: bool,
    pub(super) date: SystemTime,
}

impl Entry {
    pub(super) fn new(path: PathBuf, is_own: bool, file: &fs::Metadata) -> io::Result<Self> {
        Ok(Self { path, is_own, date: date::of(file)? })
    }

    /// The file that holds the game: its journal while there is one.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the game was played here, as opposed to imported.
    pub fn is_own(&self) -> bool {
        self.is_own
    }

    /// Whether some process is playing the game right now.
    pub fn is_in_use(&self) -> bool {
        LockedGame::is_locked(&self.path)
    }

    /// Whether the game must be [marked `assisted`](super::Games::mark_assisted) before it is
    /// analysed, because the analysis would help to finish it. That is so if it is the player's
    /// own, and is not finished, sealed or already marked.
    pub fn is_spoiled_by_analysis(&self, game: &Timeline) -> bool {
        self.is_own
            && !game.is_finished()
            && !game.replay().is_assisted()
            && !game.replay().is_sealed()
    }

    /// Where to read the game from.
    pub fn source(&self) -> Source {
        if self.is_journal() {
            Source::journal(self.path.clone(), self.path.with_extension(SAVED_EXTENSION))
        } else {
            Source::file(&self.path)
        }
    }

    /// The game's name, which stays the same when its journal becomes a saved file, or when it
    /// moves to the bin and back.
    pub(crate) fn name(&self) -> String {
        let stem = self.path.file_stem().unwrap_or_default();
        format!("{}/{}", paths::games_folder_name(self.is_own), stem.to_string_lossy())
    }

    /// The key that sorts games from oldest to newest. The path breaks ties.
    pub(super) fn recency(&self) -> (SystemTime, &OsStr) {
        (self.date, self.path.as_os_str())
    }

    /// Whether the game's file is a journal, which means that the game is being played or was left
    /// by a crash.
    pub fn is_journal(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == JOURNAL_EXTENSION)
    }
}
