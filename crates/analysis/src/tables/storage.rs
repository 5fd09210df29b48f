//! Bytes in a file or in memory, which any number of threads read at once.

use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use crate::tables::{Flaw, room};

pub(crate) enum Storage {
    File(File),
    Memory(Vec<u8>),
}

impl Storage {
    pub(crate) fn open(path: &Path) -> Result<Self, Flaw> {
        // Opening a pipe would wait for ever.
        if path.metadata()?.is_file() {
            Ok(Self::File(File::open(path)?))
        } else {
            Err(Flaw::Damaged)
        }
    }

    /// Empty, with memory for this many bytes.
    pub(crate) fn in_memory(capacity: u64) -> io::Result<Self> {
        room::reserve(capacity as usize).map(Self::Memory)
    }

    pub(crate) fn len(&self) -> io::Result<u64> {
        match self {
            Self::File(file) => Ok(file.metadata()?.len()),
            Self::Memory(bytes) => Ok(bytes.len() as u64),
        }
    }

    pub(crate) fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let mut buffer = room::zeros((range.end - range.start) as usize)?;
        match self {
            Self::File(file) => read_exact_at(file, &mut buffer, range.start)?,
            Self::Memory(bytes) => {
                let part = bytes.get(range.start as usize..range.end as usize);
                buffer.copy_from_slice(part.ok_or(io::ErrorKind::UnexpectedEof)?);
            }
        }
        Ok(buffer)
    }
}

/// Appends. All writing must come before any reading, which moves a file's cursor on Windows.
impl Write for Storage {
    fn write(&mut self, added: &[u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.write(added),
            Self::Memory(bytes) => {
                bytes.try_reserve(added.len())?;
                bytes.write(added)
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(unix)]
fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

#[cfg(windows)]
fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    // A regular file gives a short read only at its end.
    let count = std::os::windows::fs::FileExt::seek_read(file, buffer, offset)?;
    if count == buffer.len() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}
