//! A file as a table's storage.

use std::fs::File;
use std::io;
use std::path::Path;

use crate::tables::Flaw;
use crate::tables::storage::Storage;

pub(super) fn open(path: &Path) -> Result<Box<dyn Storage>, Flaw> {
    // Only a regular file is opened, since opening a named pipe would block for ever.
    if path.metadata()?.is_file() { Ok(Box::new(File::open(path)?)) } else { Err(Flaw::Damaged) }
}

impl Storage for File {
    fn len(&self) -> io::Result<u64> {
        Ok(self.metadata()?.len())
    }

    #[cfg(unix)]
    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        std::os::unix::fs::FileExt::read_exact_at(self, buffer, offset)
    }

    #[cfg(windows)]
    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        // A regular file gives a short read only at its end.
        let count = std::os::windows::fs::FileExt::seek_read(self, buffer, offset)?;
        if count == buffer.len() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
    }
}
