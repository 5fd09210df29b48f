//! One game's place in the library, held by one process at a time.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::time::Duration;

use replay2048_record::journal::{self, Chain};
use replay2048_record::{
    Coding, ErrorKind, Id, Opened, Overwrite, Problem, Replay, Timestamp, create_private_folder,
    decode, open, read_limited, write_file,
};

use super::LibraryError;
use super::lock::{self, Lock};
use crate::paths::{self, DAMAGED_EXTENSION, JOURNAL_EXTENSION, SAVED_EXTENSION};

/// The right to change one game, and its journal.
#[derive(Debug)]
pub(super) struct Slot {
    pub(super) journal: File,
    pub(super) journal_path: PathBuf,
    /// On a file beside the journal. On Windows, a lock on the journal would keep its readers out.
    _lock: Lock,
}

/// Where a journal's good part ends, for appending to it.
pub(super) struct JournalEnd {
    pub(super) chain: Chain,
    pub(super) bytes: u64,
}

impl Slot {
    /// Takes a new name in `folder`.
    pub(super) fn create(folder: &Path) -> io::Result<Self> {
        create_private_folder(folder)?;
        let prefix = format!("{}_", Timestamp::now().to_string().replace(':', ""));
        let (_, path) = tempfile::Builder::new()
            .prefix(&prefix)
            .suffix(&format!(".{JOURNAL_EXTENSION}"))
            .make_in(folder, |path| File::create_new(path))?
            .keep()?;
        Self::holding(Lock::wait_for(&paths::game_lock(&path))?, &path)
    }

    /// Takes the place of the game whose saved file or journal is at `path`.
    pub(super) fn take(path: &Path) -> Result<Self, LibraryError> {
        // A second try outlasts a process that only looks, or one that is just letting go.
        for wait in [0, 20] {
            std::thread::sleep(Duration::from_millis(wait));
            if let Some(lock) = Lock::try_take(&paths::game_lock(path))? {
                return Ok(Self::holding(lock, path)?);
            }
        }
        Err(LibraryError::InUse)
    }

    fn holding(lock: Lock, path: &Path) -> io::Result<Self> {
        let journal_path = path.with_extension(JOURNAL_EXTENSION);
        let journal = lock::open(&journal_path)?;
        Ok(Self { journal, journal_path, _lock: lock })
    }

    pub(super) fn is_held(path: &Path) -> bool {
        Lock::is_held(&paths::game_lock(path))
    }

    fn saved_path(&self) -> PathBuf {
        self.journal_path.with_extension(SAVED_EXTENSION)
    }

    /// Reads the game, from its journal if that holds one. Damage is copied aside, never lost.
    pub(super) fn load(&self) -> Result<(Opened, Option<JournalEnd>), LibraryError> {
        (&self.journal).rewind()?;
        let bytes = read_limited(&self.journal, 0).map_err(Problem::from)?;
        let (mut opened, end, is_damaged) = match journal::recover(&bytes) {
            Ok(mut found) => {
                let games = [found.base_id, found.opened.replay.id()];
                found.opened.notices.extend(self.set_aside_unless(games)?);
                let end = JournalEnd { chain: found.chain, bytes: found.good_bytes as u64 };
                (found.opened, Some(end), found.is_damaged)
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
            let copy = self.copy_aside(&bytes, DAMAGED_EXTENSION)?;
            opened.notices.push(format!("the damaged journal is kept as {}", copy.display()));
        }
        Ok((opened, end))
    }

    /// Saving will replace the saved file. That is right only if it holds one of these `games`, and
    /// not, say, a later one that a file-syncing program put beside an old journal.
    fn set_aside_unless(&self, games: [Id; 2]) -> Result<Option<String>, LibraryError> {
        let bytes = match File::open(self.saved_path()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => read_limited(file?, 0).map_err(Problem::from)?,
        };
        let (extension, what) = match decode(&bytes) {
            Ok(saved) if games.contains(&saved.replay.id()) => return Ok(None),
            Ok(_) => (SAVED_EXTENSION, "a different"),
            Err(_) => (DAMAGED_EXTENSION, "an unreadable"),
        };
        let copy = self.copy_aside(&bytes, extension)?;
        Ok(Some(format!(
            "{what} game was saved under the same name, and is kept as {}",
            copy.display()
        )))
    }

    /// The name depends on the bytes, so copying the same ones again makes no second file.
    fn copy_aside(&self, bytes: &[u8], extension: &str) -> io::Result<PathBuf> {
        let mut hasher = DefaultHasher::new();
        hasher.write(bytes);
        let copy =
            self.journal_path.with_extension(format!("{:08x}.{extension}", hasher.finish() as u32));
        write_file(&copy, bytes, Overwrite::Replace).map(|()| copy)
    }

    /// Stores the game whole, after which its journal is not needed.
    pub(super) fn save(&self, replay: &Replay) -> io::Result<PathBuf> {
        let path = self.saved_path();
        write_file(&path, &replay.to_binary(Coding::default()), Overwrite::Replace)?;
        self.journal.set_len(0)?;
        Ok(path)
    }

    pub(super) fn delete(self) -> io::Result<()> {
        match fs::remove_file(self.saved_path()) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => self.journal.set_len(0),
        }
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        lock::remove_if_empty(&self.journal, &self.journal_path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_beside_the_journal_holds_the_game_and_leaves_the_journal_unlocked() {
        let folder = tempfile::tempdir().unwrap();
        let take = |name: &str| Slot::take(&folder.path().join(name));
        let slot = take("game.r2048").unwrap();
        assert!(matches!(take("game.journal"), Err(LibraryError::InUse)));
        assert!(Lock::is_held(&paths::game_lock(&slot.journal_path)));
        File::open(&slot.journal_path).unwrap().try_lock().unwrap();
        take("game.0badf00d.r2048").unwrap();
        drop(slot);
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
        take("game.journal").unwrap();
    }
}
