//! Drafts: the temporary files that are written and then renamed. A sweep removes any that a killed
//! process left behind.

use std::fs::{self, DirEntry, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

/// The leading dot keeps a half-written file out of folder searches.
const PREFIX: &str = ".draft-replay2048-";
const RANDOM_CHARS: usize = 6;

/// How often a folder is swept, so that writing many files does not list it for each of them.
const SWEEP_INTERVAL: Duration = Duration::from_secs(10);
static LAST_SWEEP: Mutex<Option<(PathBuf, Instant)>> = Mutex::new(None);

/// Creates a draft. No sweep removes it while it is open.
pub(super) fn create(folder: &Path, is_private: bool) -> io::Result<NamedTempFile> {
    let mut options = File::options();
    options.read(true).write(true).create_new(true);
    if is_private {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    loop {
        let mut draft = tempfile::Builder::new()
            .prefix(PREFIX)
            .rand_bytes(RANDOM_CHARS)
            .make_in(folder, |draft| options.open(draft))?;
        // If the file system has no locks, a sweep cannot lock the draft either, and so leaves it
        // alone.
        #[cfg(not(windows))]
        let _ = draft.as_file().lock();
        // A sweep may have removed the draft before it was locked.
        if draft.path().try_exists()? {
            return Ok(draft);
        }
        draft.disable_cleanup(true);
    }
}

/// Removes the abandoned drafts in a folder, and ignores any that cannot be removed.
pub(super) fn sweep(folder: &Path) {
    let mut last = LAST_SWEEP.lock().unwrap_or_else(PoisonError::into_inner);
    if last.as_ref().is_some_and(|(swept, at)| swept == folder && at.elapsed() < SWEEP_INTERVAL) {
        return;
    }
    *last = Some((folder.to_owned(), Instant::now()));
    drop(last);
    for file in fs::read_dir(folder).into_iter().flatten().flatten() {
        let _ = remove_if_abandoned(&file);
    }
}

fn remove_if_abandoned(file: &DirEntry) -> io::Result<()> {
    let name = file.file_name();
    let is_draft = name.as_encoded_bytes().strip_prefix(PREFIX.as_bytes()).is_some_and(|rest| {
        rest.len() == RANDOM_CHARS && rest.iter().all(u8::is_ascii_alphanumeric)
    });
    if is_draft && file.file_type()?.is_file() {
        let _open = open_unless_in_use(&file.path())?;
        fs::remove_file(file.path())?;
    }
    Ok(())
}

#[cfg(not(windows))]
fn open_unless_in_use(path: &Path) -> io::Result<File> {
    let draft = File::open(path)?;
    draft.try_lock_shared()?;
    Ok(draft)
}

/// Windows uses no lock, since that would block readers of the finished file. Instead, this open
/// fails while a writer has the draft open.
#[cfg(windows)]
fn open_unless_in_use(path: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_DELETE: u32 = 4;
    File::options().read(true).share_mode(FILE_SHARE_DELETE).open(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_is_removed_only_once_its_writer_is_gone() {
        let folder = tempfile::tempdir().unwrap();
        let (live, killed) =
            (create(folder.path(), false).unwrap(), create(folder.path(), false).unwrap());
        let (file, killed) = killed.keep().unwrap();
        drop(file);
        sweep(folder.path());
        assert_eq!((live.path().exists(), killed.exists()), (true, false));
    }
}
