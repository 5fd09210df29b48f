//! The import log, through which concurrent imports take turns and learn what the others have
//! added.

use std::ffi::OsStr;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use replay2048_record::Library;

use super::lock::Lock;
use crate::paths;

/// A locked file of the names of imported games, one on each line. An importer needs only the lines
/// that are added while it runs, so the file is not an index, and can safely be removed.
pub(super) struct ImportLog(Lock);

impl ImportLog {
    /// The offset at which the next line will start.
    pub(super) fn end(library: &Library) -> u64 {
        paths::import_log(library).metadata().map_or(0, |log| log.len())
    }

    /// Waits for the lock on the log, which is held until the result is dropped.
    pub(super) fn lock(library: &Library) -> io::Result<Self> {
        library.create_root()?;
        Lock::wait_for(&paths::import_log(library)).map(Self)
    }

    /// Reads the names from `offset` on, and moves `offset` to the end of the log.
    pub(super) fn names_since(&self, offset: &mut u64) -> io::Result<Vec<PathBuf>> {
        let (mut file, mut lines) = (self.0.file(), Vec::new());
        file.seek(SeekFrom::Start(*offset))?;
        file.read_to_end(&mut lines)?;
        *offset = file.seek(SeekFrom::End(0))?;
        let lines = String::from_utf8_lossy(&lines);
        Ok(lines.lines().filter_map(|line| Path::new(line).file_name()).map(Into::into).collect())
    }

    /// Appends a name, and returns the offset of the log's new end.
    pub(super) fn add(&self, name: &OsStr) -> io::Result<u64> {
        let mut file = self.0.file();
        file.seek(SeekFrom::End(0))?;
        file.write_all(&[name.as_encoded_bytes(), b"\n"].concat())?;
        file.stream_position()
    }
}
