//! A table as bytes: a header, the blocks from the highest layer down, an index and a checksum.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use crate::numbering::Numbering;
use crate::packed::Packed;
use crate::{Flaw, block};

const MAGIC: &[u8; 8] = b"R2048TBL";

/// Raise it when the layout, the numbering or the meaning of a value changes.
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

/// Where a block is in the file, and what it must add up to.
pub(crate) struct Extent {
    pub(crate) bytes: Range<u64>,
    checksum: u32,
}

impl Extent {
    pub(crate) fn check(&self, block: &[u8]) -> Result<(), Flaw> {
        if crc32fast::hash(block) == self.checksum { Ok(()) } else { Err(Flaw::Damaged) }
    }

    pub(crate) fn read(&self, source: &mut (impl Read + Seek)) -> Result<Vec<u8>, Flaw> {
        let mut block = vec![0; (self.bytes.end - self.bytes.start) as usize];
        source.seek(SeekFrom::Start(self.bytes.start))?;
        source.read_exact(&mut block)?;
        self.check(&block).map(|()| block)
    }
}

/// Finds the block that holds a board.
pub(crate) struct Index {
    pub(crate) numbering: Numbering,
    /// By layer, where its blocks start among the extents.
    first_blocks: Vec<usize>,
    pub(crate) extents: Vec<Extent>,
    pub(crate) file_bytes: u64,
}

impl Index {
    /// Checks the header, the index and the file's length, but not the blocks.
    pub(crate) fn read(
        source: &mut (impl Read + Seek),
        name: &str,
        numbering: Numbering,
    ) -> Result<Self, Flaw> {
        let header = header(name);
        check_header(source, &header)?;

        let mut first_blocks = vec![0; numbering.layers()];
        let mut blocks = 0;
        for (layer, first) in first_blocks.iter_mut().enumerate().rev() {
            *first = blocks;
            blocks += numbering.layer(layer).len.div_ceil(block::PLACES);
        }
        let file_bytes = source.seek(SeekFrom::End(0))?;
        let index_bytes = blocks * INDEX_ENTRY_BYTES;
        let index_start = file_bytes.checked_sub(index_bytes as u64 + 4).ok_or(Flaw::Damaged)?;
        let mut tail = vec![0; index_bytes + 4];
        source.seek(SeekFrom::Start(index_start))?;
        source.read_exact(&mut tail)?;
        let (index, stored_checksum) = tail.split_at(index_bytes);
        if stored_checksum != checksum(&header, index) {
            return Err(Flaw::Damaged);
        }

        let mut end = header.len() as u64;
        let mut extents = Vec::with_capacity(blocks);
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
        Ok(Self { numbering, first_blocks, extents, file_bytes })
    }

    /// A board's block and its place in it. Its exponents must be below the numbering's radix.
    pub(crate) fn locate(&self, board: Packed) -> Option<(&Extent, usize)> {
        let layer = self.numbering.layer_of(board);
        let first_block = self.first_blocks.get(layer)?;
        let place = self.numbering.layer(layer).place(board);
        Some((&self.extents[first_block + place / block::PLACES], place % block::PLACES))
    }

    /// Reads and checks every block.
    pub(crate) fn check_blocks(&self, source: &mut (impl Read + Seek)) -> Result<(), Flaw> {
        self.extents.iter().try_for_each(|extent| extent.read(source).map(drop))
    }
}

fn check_header(source: &mut impl Read, expected: &[u8]) -> Result<(), Flaw> {
    let mut found = vec![0; expected.len()];
    source.read_exact(&mut found)?;
    match found.strip_prefix(MAGIC) {
        Some(rest) if !rest.starts_with(&VERSION.to_le_bytes()) => Err(Flaw::Outdated),
        _ if found != expected => Err(Flaw::Damaged),
        _ => Ok(()),
    }
}
