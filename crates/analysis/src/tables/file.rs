//! A table as bytes: a header, the blocks from the highest layer down, an index and a checksum.
//!
//! It is a cache, not a format for exchange. Numbers are little-endian, and checksums are CRC-32.
//!
//! - The header is `R2048TBL`, the version as a `u32`, and the file's name without `.table`, ending
//!   in a newline.
//! - A block covers 32,768 places. Its values are `f32` points, or `u16` chances with zeros left
//!   out.
//! - The index has each block's length and checksum, a `u32` each.
//! - The last checksum covers the header and the index.

use std::io::{self, Write};
use std::ops::Range;

use replay2048_core::PackedBoard;

use crate::tables::numbering::Numbering;
use crate::tables::storage::Storage;
use crate::tables::{Flaw, block, resources};

const MAGIC: &[u8; 8] = b"R2048TBL";

/// The format's version. Raise it when the layout, the numbering or the meaning of a value changes.
const VERSION: u32 = 1;

/// A block's length and its checksum.
const INDEX_ENTRY_BYTES: usize = 8;

fn header(name: &str) -> Vec<u8> {
    [MAGIC, &VERSION.to_le_bytes()[..], name.as_bytes(), b"\n"].concat()
}

fn checksum(header: &[u8], index: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(header);
    hasher.update(index);
    hasher.finalize().to_le_bytes()
}

pub(crate) struct Writer<W> {
    sink: W,
    header: Vec<u8>,
    index: Vec<u8>,
}

impl<W: Write> Writer<W> {
    pub(crate) fn new(mut sink: W, name: &str) -> io::Result<Self> {
        let header = header(name);
        sink.write_all(&header)?;
        Ok(Self { sink, header, index: Vec::new() })
    }

    pub(crate) fn push(&mut self, block: &[u8]) -> io::Result<()> {
        self.index.try_reserve(INDEX_ENTRY_BYTES)?;
        self.index.extend((block.len() as u32).to_le_bytes());
        self.index.extend(crc32fast::hash(block).to_le_bytes());
        self.sink.write_all(block)
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.sink.write_all(&self.index)?;
        self.sink.write_all(&checksum(&self.header, &self.index))?;
        self.sink.flush()
    }
}

/// Where a block is in the file, and its checksum.
pub(crate) struct Extent {
    bytes: Range<u64>,
    checksum: u32,
}

impl Extent {
    /// The extent of a block that is written at `start`.
    pub(crate) fn of(block: &[u8], start: u64) -> Self {
        Self { bytes: start..start + block.len() as u64, checksum: crc32fast::hash(block) }
    }

    pub(crate) fn read(&self, storage: &dyn Storage) -> Result<Vec<u8>, Flaw> {
        let block = storage.read_range(self.bytes.clone())?;
        if crc32fast::hash(&block) == self.checksum { Ok(block) } else { Err(Flaw::Damaged) }
    }
}

/// Finds the block that holds a board.
pub(crate) struct Index {
    numbering: Numbering,
    /// For each layer, the index in `extents` of its first block.
    first_blocks: Vec<usize>,
    pub(crate) extents: Vec<Extent>,
}

impl Index {
    /// Checks the header, the index and the file's length, but not the blocks.
    pub(crate) fn read(
        storage: &dyn Storage,
        name: &str,
        numbering: Numbering,
    ) -> Result<Self, Flaw> {
        let header = header(name);
        check_header(storage, &header)?;

        let mut first_blocks = vec![0; numbering.layers()];
        let mut blocks = 0;
        for (layer, first) in first_blocks.iter_mut().enumerate().rev() {
            *first = blocks;
            blocks += numbering.layer(layer).len.div_ceil(block::PLACES);
        }
        let file_bytes = storage.len()?;
        let index_bytes = blocks * INDEX_ENTRY_BYTES;
        let index_start = file_bytes.checked_sub(index_bytes as u64 + 4).ok_or(Flaw::Damaged)?;
        let tail = storage.read_range(index_start..file_bytes)?;
        let (index, stored_checksum) = tail.split_at(index_bytes);
        if stored_checksum != checksum(&header, index) {
            return Err(Flaw::Damaged);
        }

        let mut end = header.len() as u64;
        let mut extents = resources::reserve(blocks)?;
        for &[length, checksum] in index.as_chunks::<4>().0.as_chunks().0 {
            let (start, length) = (end, u32::from_le_bytes(length));
            if length as usize > block::MAX_BYTES {
                return Err(Flaw::Damaged);
            }
            end += u64::from(length);
            extents.push(Extent { bytes: start..end, checksum: u32::from_le_bytes(checksum) });
        }
        if end != index_start {
            return Err(Flaw::Damaged);
        }
        Ok(Self { numbering, first_blocks, extents })
    }

    /// The number of a board's block, and its place in it. Its exponents must be below the
    /// numbering's radix.
    pub(crate) fn locate(&self, board: PackedBoard) -> Option<(usize, usize)> {
        let (layer, place) = self.numbering.locate(board);
        Some((self.first_blocks.get(layer)? + place / block::PLACES, place % block::PLACES))
    }
}

fn check_header(storage: &dyn Storage, expected: &[u8]) -> Result<(), Flaw> {
    let found = storage.read_range(0..expected.len() as u64)?;
    match found.strip_prefix(MAGIC) {
        Some(rest) if !rest.starts_with(&VERSION.to_le_bytes()) => Err(Flaw::Outdated),
        _ if found != expected => Err(Flaw::Damaged),
        _ => Ok(()),
    }
}
