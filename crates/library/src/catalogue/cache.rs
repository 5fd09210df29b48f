//! The catalogue's file: a line with the release and a checksum, and then rows of JSON.
//!
//! A file that is cut, damaged or from another release is not used at all.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::io;
use std::time::SystemTime;

use replay2048_record::{Facts, Library, Overwrite, create_private_folder, write_file};
use serde::{Deserialize, Serialize};

use super::reading::{Reading, Timing};
use crate::games::Entry;
use crate::paths;

/// It goes up whenever a [`Stamp`] or a [`Timing`] changes in shape or meaning.
const EDITION: u32 = 3;

/// What changes whenever a game's file does: its name, length, modification time and, on Unix, time
/// of status change.
#[derive(Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Stamp(String, u64, SystemTime, Option<(i64, i64)>);

impl Stamp {
    /// A journal has none: it is about to change, and may fall back on the file beside it.
    pub(super) fn of(entry: &Entry) -> Option<Self> {
        let file = entry.path().metadata().ok().filter(|_| !entry.is_journal())?;
        Some(Self(entry.name(), file.len(), file.modified().ok()?, status_changed(&file)))
    }

    /// What to cache, if it will hold for as long as the stamp does.
    pub(super) fn lasting<'a>(&self, reading: &'a Reading) -> Option<(&'a Facts, &'a Timing)> {
        let (Self(.., status_changed), facts) = (self, reading.facts.as_ref()?);
        // Marking an unfinished game `assisted` keeps its length and its modification time.
        let shows_edits = status_changed.is_some() || !facts.can_continue();
        // What could not be read may be readable next time.
        (shows_edits && reading.troubles.is_empty()).then_some((facts, &reading.timing))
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

fn heading(rows: &[u8]) -> String {
    let (release, checksum) = (env!("CARGO_PKG_VERSION"), crc32fast::hash(rows));
    format!("{release} {EDITION}.{} {checksum:08x}\n", Facts::EDITION)
}

pub(super) fn read(library: &Library) -> Option<HashMap<Stamp, (Facts, Timing)>> {
    let bytes = fs::read(paths::catalogue_cache(library)).ok()?;
    let (first_line, rows) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n')? + 1);
    if first_line != heading(rows).as_bytes() {
        return None;
    }
    Some(serde_json::from_slice::<Vec<_>>(rows).ok()?.into_iter().collect())
}

pub(super) fn write(library: &Library, rows: &[(&Stamp, (&Facts, &Timing))]) -> io::Result<()> {
    let (path, rows) = (paths::catalogue_cache(library), serde_json::to_vec(rows)?);
    path.parent().map(create_private_folder).transpose()?;
    write_file(path, &[heading(&rows).as_bytes(), &rows].concat(), Overwrite::Replace)
}
