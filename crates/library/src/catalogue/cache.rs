//! The catalogue's cache file: a header line with the release and a checksum, and then rows of
//! JSON.
//!
//! A file that is truncated, damaged or from another release is not used at all.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::io;
use std::time::SystemTime;

use replay2048_record::{Facts, Library, Overwrite, create_private_folder, write_file};
use serde::{Deserialize, Serialize};

use super::scan::{Details, ScanResult};
use crate::games::Entry;
use crate::paths;

/// The version of the cache's format. Raise it whenever a [`FileStamp`] or a [`Details`] changes in
/// shape or meaning.
const EDITION: u32 = 5;

/// The cache key of a game's file, which changes whenever the file does. It holds the file's name,
/// length, modification time and, on Unix, status change time.
#[derive(Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct FileStamp(String, u64, SystemTime, Option<(i64, i64)>);

impl FileStamp {
    /// Returns `None` for a journal, which is never cached: it is about to change, and reading it
    /// may fall back on the saved file beside it.
    pub(super) fn of(entry: &Entry) -> Option<Self> {
        if entry.is_journal() {
            return None;
        }
        let file = entry.path().metadata().ok()?;
        Some(Self(entry.name(), file.len(), file.modified().ok()?, status_changed(&file)))
    }

    /// The parts of `scan` to cache, or `None` if they could go stale while the stamp stays the
    /// same.
    pub(super) fn cacheable<'a>(&self, scan: &'a ScanResult) -> Option<(&'a Facts, &'a Details)> {
        let (Self(.., status_changed), facts) = (self, scan.facts.as_ref()?);
        // Marking an unfinished game `assisted` keeps its file's length and modification time, so
        // only the status change time shows that edit.
        let shows_edits = status_changed.is_some() || !facts.can_continue();
        // A file that could not be read may be readable next time.
        (shows_edits && scan.problems.is_empty()).then_some((facts, &scan.details))
    }
}

#[cfg(unix)]
fn status_changed(file: &Metadata) -> Option<(i64, i64)> {
    use std::os::unix::fs::MetadataExt;
    Some((file.ctime(), file.ctime_nsec()))
}

#[cfg(not(unix))]
fn status_changed(_: &Metadata) -> Option<(i64, i64)> {
    None
}

fn header(rows: &[u8]) -> String {
    let (release, checksum) = (env!("CARGO_PKG_VERSION"), crc32fast::hash(rows));
    format!("{release} {EDITION}.{} {checksum:08x}\n", Facts::EDITION)
}

pub(super) fn read(library: &Library) -> Option<HashMap<FileStamp, (Facts, Details)>> {
    let bytes = fs::read(paths::catalogue_cache(library)).ok()?;
    let (first_line, rows) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n')? + 1);
    if first_line != header(rows).as_bytes() {
        return None;
    }
    Some(serde_json::from_slice::<Vec<_>>(rows).ok()?.into_iter().collect())
}

pub(super) fn write(
    library: &Library,
    rows: &[(&FileStamp, (&Facts, &Details))],
) -> io::Result<()> {
    let (path, rows) = (paths::catalogue_cache(library), serde_json::to_vec(rows)?);
    path.parent().map(create_private_folder).transpose()?;
    write_file(path, &[header(&rows).as_bytes(), &rows].concat(), Overwrite::Replace)
}
