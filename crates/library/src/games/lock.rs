//! An exclusive file lock, which the system releases when its process ends, even in a crash.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

/// A held lock. Its file is created if need be, and is removed afterwards if it is empty.
#[derive(Debug)]
pub(super) struct Lock {
    file: File,
    path: PathBuf,
}

impl Lock {
    /// Takes the lock, or returns `None` if someone else holds it.
    pub(super) fn try_take(path: &Path) -> io::Result<Option<Self>> {
        let file = open(path)?;
        match file.try_lock() {
            Ok(()) => Self::unless_removed(file, path),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    pub(super) fn wait_for(path: &Path) -> io::Result<Self> {
        loop {
            let file = open(path)?;
            file.lock()?;
            if let Some(lock) = Self::unless_removed(file, path)? {
                return Ok(lock);
            }
        }
    }

    /// Returns `None` if `path` no longer names the locked file. The lock's last holder may have
    /// removed the file after this process opened it.
    fn unless_removed(file: File, path: &Path) -> io::Result<Option<Self>> {
        let named = match Handle::from_path(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            named => named?,
        };
        let is_same = named == Handle::from_file(file.try_clone()?)?;
        Ok(is_same.then(|| Self { file, path: path.to_owned() }))
    }

    pub(super) fn is_held(path: &Path) -> bool {
        File::open(path)
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    pub(super) fn file(&self) -> &File {
        &self.file
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        remove_if_empty(&self.file, &self.path);
        // The file is unlocked explicitly, because a child process that is starting may hold a copy
        // of the handle a little longer.
        let _ = self.file.unlock();
    }
}

pub(super) fn open(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

pub(super) fn remove_if_empty(file: &File, path: &Path) {
    if file.metadata().is_ok_and(|file| file.len() == 0) {
        // An empty file that stays behind does no harm.
        let _ = fs::remove_file(path);
    }
}
