//! Looks boards up in a table, reading only the blocks that hold them.

use std::sync::{Mutex, PoisonError};

use replay2048_core::PackedBoard;

use crate::tables::file::Index;
use crate::tables::numbering::Numbering;
use crate::tables::storage::Storage;
use crate::tables::{Flaw, block};

/// How many blocks are cached. Even at [`block::MAX_BYTES`] each, they take under 18 MB.
const CACHED_BLOCKS: usize = 128;

pub(crate) struct Reader {
    storage: Box<dyn Storage>,
    index: Index,
    /// A block can be only in the slot that its number picks, so threads seldom wait for one lock.
    cache: Vec<Mutex<Option<CachedBlock>>>,
}

struct CachedBlock {
    number: usize,
    bytes: Vec<u8>,
}

impl Reader {
    /// Checks the header, the index and the table's length. A block is checked whenever it is read.
    pub(crate) fn new(
        storage: Box<dyn Storage>,
        name: &str,
        numbering: Numbering,
    ) -> Result<Self, Flaw> {
        let index = Index::read(&*storage, name, numbering)?;
        Ok(Self { storage, index, cache: (0..CACHED_BLOCKS).map(|_| Mutex::default()).collect() })
    }

    /// Checks every block, and keeps none.
    pub(crate) fn check(&self) -> Result<(), Flaw> {
        self.index.extents.iter().try_for_each(|extent| extent.read(&*self.storage).map(drop))
    }

    /// A board's value, if it has one. Its exponents must be below the numbering's radix.
    pub(crate) fn find<const WIDTH: usize>(
        &self,
        board: PackedBoard,
    ) -> Result<Option<[u8; WIDTH]>, Flaw> {
        let Some((number, place)) = self.index.locate(board) else { return Ok(None) };
        let slot = &self.cache[number % CACHED_BLOCKS];
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        let cached = match slot.take() {
            Some(cached) if cached.number == number => cached,
            _ => CachedBlock { number, bytes: self.index.extents[number].read(&*self.storage)? },
        };
        Ok(block::find(&slot.insert(cached).bytes, place))
    }
}
