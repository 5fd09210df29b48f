//! Storing the bookmarks that are made while a replay is viewed.
//!
//! Bookmarks are stored in the library. A file outside the library may be someone's entry in a
//! contest, so it is rewritten only on request.

use std::error::Error;
use std::path::{Path, PathBuf};

use replay2048_record::{Coding, Format, Overwrite, Replay, write_file};

use super::{Entry, Games, LibraryError};

/// Where a replay that is being viewed came from, and where its bookmarks go.
#[derive(Debug)]
pub struct BookmarkStore {
    games: Games,
    /// The game in the library, or the copy that was imported to hold its bookmarks.
    entry: Option<Entry>,
    /// The `.r2048` file outside the library that was opened.
    file: Option<PathBuf>,
    /// The moves whose bookmarks were removed during this viewing.
    removed: Vec<usize>,
}

impl BookmarkStore {
    /// Makes the store for a game that was just played. `entry` is `None` if the game could not be
    /// saved.
    pub fn of_entry(games: Games, entry: Option<Entry>) -> Self {
        Self { games, entry, file: None, removed: Vec::new() }
    }

    /// Makes the store for a replay that was read in `format`. `file` is `None` if it did not come
    /// from a file.
    pub fn of_file(games: Games, file: Option<PathBuf>, format: Format) -> Self {
        let entry = file.as_deref().and_then(|file| games.find(file));
        let file =
            file.filter(|file| entry.is_none() && format == Format::Binary && file.is_file());
        Self { games, entry, file, removed: Vec::new() }
    }

    /// The game in the library, if it is there.
    pub fn entry(&self) -> Option<&Entry> {
        self.entry.as_ref()
    }

    /// The file outside the library that [the bookmarks can be written to](Self::write_to_file).
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Adds to `replay` the bookmarks from earlier viewings, which are stored in its imported copy.
    pub fn recall(&self, replay: &mut Replay) {
        if self.entry.is_none()
            && let Some(copy) = self.games.imported(replay.id())
            && let Ok(copy) = copy.source().open()
        {
            for mark in copy.replay.bookmarks() {
                // A bookmark beyond the limit on their number is not shown, but it stays in the
                // copy.
                let _ = replay.set_bookmark(mark.at, &mark.note);
            }
        }
    }

    /// Stores the bookmark at a move, or removes it if there is no note. A game that is not in the
    /// library is imported first.
    ///
    /// The stored replay is read again before it is changed, in case another process has changed it
    /// too.
    pub fn set(
        &mut self,
        shown: &Replay,
        at: usize,
        note: Option<&str>,
    ) -> Result<(), LibraryError> {
        if note.is_none() {
            self.removed.push(at);
        }
        let entry = match &self.entry {
            Some(entry) => entry,
            None => self.entry.insert(self.games.import(shown)?),
        };
        self.games.edit(entry, |replay| match note {
            Some(note) => replay.set_bookmark(at, note),
            None => {
                replay.remove_bookmark(at);
                Ok(())
            }
        })
    }

    /// Writes the bookmarks of `shown` into the [file](Self::file), if there is one. Bookmarks that
    /// were added to the file in the meantime are kept.
    pub fn write_to_file(&self, shown: &Replay) -> Result<(), Box<dyn Error>> {
        let Some(path) = &self.file else { return Ok(()) };
        let mut replay = replay2048_record::open(path)?.replay;
        if replay.log() != shown.log() {
            return Err("the file now holds another game".into());
        }
        let was_tight = path.metadata()?.len() < replay.to_binary(Coding::Plain).len() as u64;
        self.removed.iter().for_each(|&at| replay.remove_bookmark(at));
        for mark in shown.bookmarks() {
            replay.set_bookmark(mark.at, &mark.note)?;
        }
        let coding = if was_tight { Coding::Tight } else { Coding::Plain };
        Ok(write_file(path, &replay.to_binary(coding), Overwrite::Replace)?)
    }
}
