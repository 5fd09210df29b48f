//! The file that is written first and then renamed, and sweeping up those that a kill left behind.

use std::fs::{self, DirEntry, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

/// The leading dot keeps a half-written file out of folder searches.
const PREFIX: &str = ".draft-replay2048-";
const RANDOM_CHARS: usize = 6;

/// Release 1.0 names its drafts like this, as a person might, and does not lock them.
const UNLOCKED_PREFIX: &str = ".draft";
/// No write takes this long.
const UNLOCKED_LIFETIME: Duration = Duration::from_secs(60 * 60);
/// How both binary replays and journals begin.
const OUR_SIGNATURE: &[u8] = b"\x89R2";

/// Writing many files to one folder must not list it for each of them.
const SWEEP_INTERVAL: Duration = Duration::from_secs(10);
static LAST_SWEEP: Mutex<Option<(PathBuf, Instant)>> = Mutex::new(None);

/// A new draft, which no sweep removes for as long as it is open.
pub(super) fn create(folder: &Path) -> io::Result<NamedTempFile> {
    loop {
        let mut draft = tempfile::Builder::new()
            .prefix(PREFIX)
            .rand_bytes(RANDOM_CHARS)
            .make_in(folder, |draft| File::create_new(draft))?;
        // Where the file system has no locks, a sweep gets none either, and leaves the draft.
        #[cfg(not(windows))]
        let _ = draft.as_file().lock();
        // A sweep may have come between its making and its locking.
        if draft.path().try_exists()? {
            return Ok(draft);
        }
        draft.disable_cleanup(true);
    }
}

/// Removes the abandoned drafts in any folder, as far as that is allowed.
pub(super) fn sweep(folder: &Path) {
    let mut last = LAST_SWEEP.lock().unwrap_or_else(PoisonError::into_inner);
    if last.as_ref().is_some_and(|(swept, at)| swept == folder && at.elapsed() < SWEEP_INTERVAL) {
        return;
    }
    *last = Some((folder.to_owned(), Instant::now()));
    drop(last);
    for file in fs::read_dir(folder).into_iter().flatten().flatten() {
        let _ = remove_if_abandoned(&file, false);
    }
}

/// An empty file shows no sign of whose it is, so one that is named as release 1.0 names its
/// drafts is removed only if it `is_in_library`.
pub(crate) fn remove_if_abandoned(file: &DirEntry, is_in_library: bool) -> io::Result<()> {
    let name = file.file_name();
    let is_named = |prefix: &str| {
        name.as_encoded_bytes().strip_prefix(prefix.as_bytes()).is_some_and(|rest| {
            rest.len() == RANDOM_CHARS && rest.iter().all(u8::is_ascii_alphanumeric)
        })
    };
    if !(is_named(PREFIX) || is_named(UNLOCKED_PREFIX)) || !file.file_type()?.is_file() {
        return Ok(());
    }
    let draft = open_unless_in_use(&file.path())?;
    if is_named(UNLOCKED_PREFIX) {
        let age = draft.metadata()?.modified()?.elapsed().unwrap_or_default();
        let mut start = Vec::new();
        (&draft).take(OUR_SIGNATURE.len() as u64).read_to_end(&mut start)?;
        let is_ours = start == OUR_SIGNATURE || start.is_empty() && is_in_library;
        if !is_ours || age < UNLOCKED_LIFETIME {
            return Ok(());
        }
    }
    fs::remove_file(file.path())
}

#[cfg(not(windows))]
fn open_unless_in_use(path: &Path) -> io::Result<File> {
    let draft = File::open(path)?;
    draft.try_lock_shared()?;
    Ok(draft)
}

/// A lock here would shut readers out of the finished file, and having it open says as much.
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
        let (live, killed) = (create(folder.path()).unwrap(), create(folder.path()).unwrap());
        let (file, killed) = killed.keep().unwrap();
        drop(file);
        sweep(folder.path());
        assert_eq!((live.path().exists(), killed.exists()), (true, false));
    }
}
