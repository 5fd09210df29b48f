//! Reading a file from disk: its start first, since that may be all that is needed.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::formats::foreign::open_fun;
use crate::formats::{HEAD_BYTES, envelope, read_limited};
use crate::limits::{self, LimitError};
use crate::{Opened, ReadError};

/// Most replays fit in a first read of this size.
const FIRST_READ_BYTES: usize = 8 << 10;

/// Each thread may hold a file of up to this size. Larger ones take turns.
const LARGE_BYTES: u64 = 8 << 20;

/// The right to hold a large file in memory, if it is needed.
pub(super) type Turn = Option<MutexGuard<'static, ()>>;

/// Waits until a file of this size may be read, so that memory does not grow with the number of threads.
pub(super) fn wait_for_room(bytes: u64) -> Turn {
    static LARGE_FILE: Mutex<()> = Mutex::new(());
    (bytes > LARGE_BYTES).then(|| LARGE_FILE.lock().unwrap_or_else(PoisonError::into_inner))
}

pub(super) enum FileStart {
    Whole(Vec<u8>),
    Large(LargeFile),
}

/// A file of which only the first [`HEAD_BYTES`] have been read.
pub(super) struct LargeFile {
    pub(super) head: Vec<u8>,
    rest: File,
    pub(super) length: u64,
}

/// Reads a small file whole, or the start of a large one. `is_regular` means that the file is known
/// not to be a pipe or a device.
pub(super) fn start(path: &Path, is_regular: bool) -> Result<FileStart, ReadError> {
    let (mut file, mut buffer) = (File::open(path)?, [0; FIRST_READ_BYTES]);
    let count = file.read(&mut buffer)?;
    let mut head = buffer[..count].to_vec();
    // A good checksum shows that a short read reached the end, which saves a system call.
    if is_regular && count < FIRST_READ_BYTES && envelope::has_valid_checksum(&head) {
        return Ok(FileStart::Whole(head));
    }
    let length = file.metadata()?.len();
    LimitError::Input.fail_unless(length <= limits::INPUT_BYTES as u64)?;
    if count as u64 != length {
        head.reserve(HEAD_BYTES.min(length as usize + 1).saturating_sub(count));
        (&file).take((HEAD_BYTES - count) as u64).read_to_end(&mut head)?;
    }
    if head.len() < HEAD_BYTES {
        Ok(FileStart::Whole(head))
    } else {
        Ok(FileStart::Large(LargeFile { head, rest: file, length }))
    }
}

impl LargeFile {
    /// The head as text, without any last character that was cut in two. It is empty if the head is
    /// not UTF-8.
    pub(super) fn text(&self) -> &str {
        let valid = self.head.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        if self.head.len() - valid.len() < 4 { valid } else { "" }
    }

    /// Open Fun Game's files are large, and are the only ones that are decoded as a stream.
    pub(super) fn read_open_fun(&self) -> Result<Opened, ReadError> {
        let whole = self.head.as_slice().chain(&self.rest).take(limits::INPUT_BYTES as u64);
        open_fun::read(whole, self.text())
    }

    pub(super) fn read_to_end(self) -> Result<Vec<u8>, ReadError> {
        read_limited(self.head.as_slice().chain(self.rest), self.length)
    }
}
