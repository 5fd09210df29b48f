//! The folder where games are kept. `docs/formats.md` gives its layout.

mod bests;
mod bin;
mod date;
mod import_log;
mod importer;
mod journal_file;
mod lock;
mod recording;
mod slot;

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs, io};

use etcetera::BaseStrategy;

pub use self::bests::Bests;
pub use self::importer::Importer;
pub use self::recording::{Recording, Refused};
use self::slot::{JOURNAL_EXTENSION, SAVED_EXTENSION, Slot};
use crate::limits::LimitError;
use crate::write::{create_private_folder, draft};
use crate::{Demands, Problem, Replay, Report, Source, Timeline, verify_all};

/// A player's own games, and those that they imported.
#[derive(Clone, Debug)]
pub struct Library {
    root: PathBuf,
}

/// One game in a [`Library`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    path: PathBuf,
    is_own: bool,
    date: SystemTime,
}

/// Why a [`Library`] could not do what was asked.
#[derive(Debug, thiserror::Error)]
pub enum LibraryError {
    /// Neither `REPLAY2048_HOME` nor a home folder is set.
    #[error("there is no home folder for the library; set REPLAY2048_HOME")]
    NoHome,
    /// Another process is playing this game.
    #[error("that game is being played in another window")]
    InUse,
    /// The stored game cannot be used. Its file is left as it is.
    #[error(transparent)]
    Unusable(#[from] Problem),
    /// A change would go past a limit.
    #[error(transparent)]
    Limit(#[from] LimitError),
    /// The file system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The game has a referee's seal, which playing on would destroy.
    #[error("that game is sealed, and cannot be continued")]
    Sealed,
}

impl Entry {
    fn new(path: PathBuf, is_own: bool, file: &fs::Metadata) -> io::Result<Self> {
        Ok(Self { path, is_own, date: date::of(file)? })
    }

    /// The file that holds the game: its journal while there is one.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it was played here, as opposed to imported.
    pub fn is_own(&self) -> bool {
        self.is_own
    }

    /// Whether some process is playing it right now.
    pub fn is_in_use(&self) -> bool {
        Slot::is_held(&self.path)
    }

    /// Whether analysing this entry's game would help to finish it, and so must first
    /// [mark it](Library::mark_assisted): it is one's own, not over, not sealed, and not yet `assisted`.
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

    fn recency(&self) -> (SystemTime, &OsStr) {
        (self.date, self.path.as_os_str())
    }

    /// Whether its file is a journal: it is being played, or was left by a crash.
    pub fn is_journal(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == JOURNAL_EXTENSION)
    }
}

impl Library {
    /// The library in `$REPLAY2048_HOME`, or else in the platform's data folder.
    pub fn locate() -> Result<Self, LibraryError> {
        if let Some(home) = env::var_os("REPLAY2048_HOME").filter(|home| !home.is_empty()) {
            return Ok(Self::at(home));
        }
        let platform =
            etcetera::base_strategy::choose_native_strategy().map_err(|_| LibraryError::NoHome)?;
        Ok(Self::at(platform.data_dir().join("replay2048")))
    }

    /// The library in this folder, which is made when first written to.
    pub fn at(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    /// The library's folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where tables of perfect play are cached. It may not exist.
    pub fn tables_folder(&self) -> PathBuf {
        self.root.join("tables")
    }

    /// Makes the library's folder if it is missing, for its owner's eyes only, as the XDG
    /// specification asks.
    pub fn create_root(&self) -> io::Result<()> {
        create_private_folder(&self.root)
    }

    fn folder(&self, is_own: bool) -> PathBuf {
        self.root.join(if is_own { "games" } else { "imported" })
    }

    /// Every game, the most recently played or imported first. No game is read.
    ///
    /// A file that is dated in the future counts from when it was put there.
    pub fn entries(&self) -> Result<Vec<Entry>, LibraryError> {
        let mut entries = self.entries_in(true)?;
        entries.extend(self.entries_in(false)?);
        entries.sort_unstable_by(|one, other| other.recency().cmp(&one.recency()));
        Ok(entries)
    }

    /// The game most recently played here, whatever was imported since. No game is read.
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
                // A draft that cannot be removed is in no one's way.
                let _ = draft::remove_if_abandoned(&file, true);
                continue;
            }
            // Another process may have removed it since the folder was read.
            let Ok(metadata) = file.metadata() else { continue };
            let entry = Entry::new(file.path(), is_own, &metadata)?;
            let name = entry.path.file_stem().unwrap_or_default().to_owned();
            // An empty journal is only a lock.
            if entry.is_journal() && metadata.len() > 0 {
                games.insert(name, entry);
            } else if entry.path.extension().is_some_and(|extension| extension == SAVED_EXTENSION) {
                games.entry(name).or_insert(entry);
            }
        }
        Ok(games.into_values().collect())
    }

    /// The entry for a file, if that is one of the library's.
    pub fn find(&self, path: &Path) -> Option<Entry> {
        let is_in = |is_own: &bool| {
            let folder = fs::canonicalize(self.folder(*is_own));
            folder.is_ok_and(|folder| {
                fs::canonicalize(path).is_ok_and(|path| path.parent() == Some(&folder))
            })
        };
        let is_own = [true, false].into_iter().find(is_in)?;
        let path = fs::canonicalize(path).ok()?;
        path.extension()
            .filter(|&extension| extension == SAVED_EXTENSION || extension == JOURNAL_EXTENSION)?;
        self.entry_named(is_own, path.file_name()?)
    }

    /// The game that is here under the same name as one of another library, such as the
    /// [bin](Library::bin).
    pub fn namesake(&self, entry: &Entry) -> Option<Entry> {
        self.entry_named(entry.is_own, entry.path.file_name()?)
    }

    /// What [`Library::entries`] would give for a file's name, without reading the whole folder.
    fn entry_named(&self, is_own: bool, name: &OsStr) -> Option<Entry> {
        if name.as_encoded_bytes().starts_with(b".") {
            return None;
        }
        [JOURNAL_EXTENSION, SAVED_EXTENSION].into_iter().find_map(|extension| {
            let path = self.folder(is_own).join(name).with_extension(extension);
            let file = path.symlink_metadata().ok()?;
            Entry::new(path, is_own, &file).ok().filter(|it| !it.is_journal() || file.len() > 0)
        })
    }

    /// Reads and verifies every game, in the order of [`Library::entries`].
    pub fn scan(&self) -> Result<Vec<(Entry, Report)>, LibraryError> {
        let entries = self.entries()?;
        let sources: Vec<Source> = entries.iter().map(Entry::source).collect();
        let demands = Demands::default();
        let reports = verify_all(&sources, &demands, |_, _| ()).map(|(report, _)| report);
        Ok(entries.into_iter().zip(reports).collect())
    }

    /// Starts recording a new game of one's own, which goes on from the legal moves of `base`.
    ///
    /// Nothing is stored until the first change. `fresh_seed` is used only for listed spawns.
    pub fn start(&self, base: Replay, fresh_seed: u64) -> Recording {
        Recording::new(Timeline::new(base), self.folder(true), fresh_seed)
    }

    /// Stores a game of one's own that was played elsewhere, such as before a referee.
    pub fn keep(&self, replay: &Replay) -> Result<PathBuf, LibraryError> {
        Ok(Slot::create(&self.folder(true))?.save(replay)?)
    }

    /// Goes on recording a stored game. `fresh_seed` is used only for listed spawns.
    pub fn resume(&self, entry: &Entry, fresh_seed: u64) -> Result<Recording, LibraryError> {
        Recording::resume(Slot::take(&entry.path)?, self.folder(entry.is_own), fresh_seed)
    }

    /// Changes a stored game, for instance its bookmarks, and keeps its place in the order.
    pub fn edit(
        &self,
        entry: &Entry,
        change: impl FnOnce(&mut Replay) -> Result<(), LimitError>,
    ) -> Result<(), LibraryError> {
        let slot = Slot::take(&entry.path)?;
        let mut replay = slot.load()?.0.replay;
        change(&mut replay)?;
        let saved = slot.save(&replay)?;
        Ok(fs::File::options().write(true).open(saved)?.set_modified(entry.date)?)
    }

    /// Marks a stored game `assisted`.
    pub fn mark_assisted(&self, entry: &Entry) -> Result<(), LibraryError> {
        self.edit(entry, |replay| {
            replay.set_assisted(true);
            Ok(())
        })
    }

    /// Removes a game for good.
    pub fn delete(&self, entry: &Entry) -> Result<(), LibraryError> {
        Ok(Slot::take(&entry.path)?.delete()?)
    }
}
