//! The storage that holds a table's bytes. Storage in memory is here, and storage in a file is in
//! `cache`.

use std::io::{self, Write};
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};

use crate::tables::resources;

/// Bytes that any number of threads read at once.
///
/// Writing appends. All writing must come before any reading, because reading moves a file's cursor
/// on Windows.
pub(crate) trait Storage: Write + Send + Sync + UnwindSafe + RefUnwindSafe {
    fn len(&self) -> io::Result<u64>;

    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()>;

    fn read_range(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let mut buffer = resources::zeros((range.end - range.start) as usize)?;
        self.read_exact_at(&mut buffer, range.start)?;
        Ok(buffer)
    }
}

/// Storage in memory. Unlike a plain `Vec`, it gives an error if the system refuses memory.
pub(crate) struct MemoryStorage(Vec<u8>);

impl MemoryStorage {
    pub(crate) fn with_capacity(bytes: u64) -> io::Result<Self> {
        resources::reserve(bytes as usize).map(Self)
    }
}

impl Storage for MemoryStorage {
    fn len(&self) -> io::Result<u64> {
        Ok(self.0.len() as u64)
    }

    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        let part = self.0.get(offset as usize..offset as usize + buffer.len());
        buffer.copy_from_slice(part.ok_or(io::ErrorKind::UnexpectedEof)?);
        Ok(())
    }
}

impl Write for MemoryStorage {
    fn write(&mut self, added: &[u8]) -> io::Result<usize> {
        self.0.try_reserve(added.len())?;
        self.0.write(added)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
