//! Exclusive access to one game's files: its journal and its saved file.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use replay2048_record::journal::{self, Chain};
use replay2048_record::{
    Coding, ErrorKind, Id, Opened, Overwrite, Problem, Replay, Timestamp, create_private_folder,
    decode, open, read_limited, write_file,
};

use super::LibraryError;
use super::lock::{self, Lock};
use crate::paths::{self, DAMAGED_EXTENSION, JOURNAL_EXTENSION, SAVED_EXTENSION};

/// A game that this process has locked, and so may change. Only one process can lock a game at a
/// time.
#[derive(Debug)]
pub(super) struct LockedGame {
    pub(super) journal: File,
    pub(super) journal_path: PathBuf,
    /// The lock is on a file beside the journal, because on Windows a lock on the journal itself
    /// would keep its readers out.
    _lock: Lock,
}

/// Where the undamaged part of a journal ends, which is where the next record goes.
pub(super) struct JournalEnd {
    pub(super) chain: Chain,
    pub(super) bytes: u64,
}

impl LockedGame {
    /// Creates and locks an empty journal with a new name in `folder`.
    pub(super) fn create(folder: &Path) -> io::Result<Self> {
        create_private_folder(folder)?;
        let prefix = format!("{}_", Timestamp::now().to_string().replace(':', ""));
        let (_, path) = tempfile::Builder::new()
            .prefix(&prefix)
            .suffix(&format!(".{JOURNAL_EXTENSION}"))
            .make_in(folder, |path| File::create_new(path))?
            .keep()?;
        Self::with_lock(Lock::wait_for(&paths::game_lock(&path))?, &path)
    }

    /// Locks the game whose saved file or journal is at `path`.
    pub(super) fn lock(path: &Path) -> Result<Self, LibraryError> {
        // The second try gives time to a process that is only checking the lock, or is just
        // releasing it.
        for wait in [0, 20] {
            std::thread::sleep(Duration::from_millis(wait));
            if let Some(lock) = Lock::try_take(&paths::game_lock(path))? {
                return Ok(Self::with_lock(lock, path)?);
            }
        }
        Err(LibraryError::InUse)
    }

    fn with_lock(lock: Lock, path: &Path) -> io::Result<Self> {
        let journal_path = path.with_extension(JOURNAL_EXTENSION);
        let journal = lock::open(&journal_path)?;
        Ok(Self { journal, journal_path, _lock: lock })
    }

    pub(super) fn is_locked(path: &Path) -> bool {
        Lock::is_held(&paths::game_lock(path))
    }

    fn saved_path(&self) -> PathBuf {
        self.journal_path.with_extension(SAVED_EXTENSION)
    }

    /// Reads the game from its journal, or else from its saved file. A damaged file is backed up,
    /// so nothing is lost.
    pub(super) fn load(&self) -> Result<(Opened, Option<JournalEnd>), LibraryError> {
        (&self.journal).rewind()?;
        let bytes = read_limited(&self.journal, 0).map_err(Problem::from)?;
        let (mut opened, end, is_damaged) = match journal::recover(&bytes) {
            Ok(mut recovered) => {
                let games = [recovered.base_id, recovered.opened.replay.id()];
                recovered.opened.notices.extend(self.back_up_saved_file_unless(games)?);
                let end = JournalEnd { chain: recovered.chain, bytes: recovered.good_bytes as u64 };
                (recovered.opened, Some(end), recovered.is_damaged)
            }
            Err(error)
                if !bytes.is_empty()
                    && (error.kind() == ErrorKind::Newer || !self.saved_path().exists()) =>
            {
                return Err(Problem::from(error).into());
            }
            Err(_) => (open(self.saved_path()).map_err(Problem::from)?, None, !bytes.is_empty()),
        };
        if is_damaged {
            let copy = self.back_up(&bytes, DAMAGED_EXTENSION)?;
            opened.notices.push(format!("the damaged journal is kept as {}", copy.display()));
        }
        Ok((opened, end))
    }

    /// Backs up the saved file unless it holds one of `games`. Returns a notice of any backup.
    ///
    /// Saving will replace that file, which may hold something else: for instance, a later game
    /// that a file-syncing program put beside an old journal.
    fn back_up_saved_file_unless(&self, games: [Id; 2]) -> Result<Option<String>, LibraryError> {
        let bytes = match File::open(self.saved_path()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => read_limited(file?, 0).map_err(Problem::from)?,
        };
        let (extension, what) = match decode(&bytes) {
            Ok(saved) if games.contains(&saved.replay.id()) => return Ok(None),
            Ok(_) => (SAVED_EXTENSION, "a different"),
            Err(_) => (DAMAGED_EXTENSION, "an unreadable"),
        };
        let copy = self.back_up(&bytes, extension)?;
        Ok(Some(format!(
            "{what} game was saved under the same name, and is kept as {}",
            copy.display()
        )))
    }

    /// Writes `bytes` to a new file beside the journal. The name depends on the bytes, so backing
    /// up the same bytes again makes no second file.
    fn back_up(&self, bytes: &[u8], extension: &str) -> io::Result<PathBuf> {
        let mut hasher = DefaultHasher::new();
        hasher.write(bytes);
        let copy =
            self.journal_path.with_extension(format!("{:08x}.{extension}", hasher.finish() as u32));
        write_file(&copy, bytes, Overwrite::Replace).map(|()| copy)
    }

    /// Writes the whole game to its saved file, and empties the journal, which is no longer needed.
    /// With a `date`, the file gets that date, and so keeps its place in the list.
    pub(super) fn save(&self, replay: &Replay, date: Option<SystemTime>) -> io::Result<PathBuf> {
        let path = self.saved_path();
        write_file(&path, &replay.to_binary(Coding::default()), Overwrite::Replace)?;
        self.journal.set_len(0)?;
        if let Some(date) = date {
            // The game is safe by now, whatever its date.
            let _ =
                File::options().write(true).open(&path).and_then(|file| file.set_modified(date));
        }
        Ok(path)
    }

    pub(super) fn delete(self) -> io::Result<()> {
        match fs::remove_file(self.saved_path()) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => self.journal.set_len(0),
        }
    }
}

impl Drop for LockedGame {
    fn drop(&mut self) {
        lock::remove_if_empty(&self.journal, &self.journal_path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn locking_a_game_excludes_others_but_leaves_the_journal_itself_unlocked() {
        let folder = tempfile::tempdir().unwrap();
        let lock = |name: &str| LockedGame::lock(&folder.path().join(name));
        let locked = lock("game.r2048").unwrap();
        assert!(matches!(lock("game.journal"), Err(LibraryError::InUse)));
        assert!(Lock::is_held(&paths::game_lock(&locked.journal_path)));
        File::open(&locked.journal_path).unwrap().try_lock().unwrap();
        lock("game.0badf00d.r2048").unwrap();
        drop(locked);
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
        lock("game.journal").unwrap();
    }
}
