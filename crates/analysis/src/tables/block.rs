//! A block: a sparse encoding of the values of consecutive places in a layer.
//!
//! Most places have no value. A block starts with a summary, which has a bit for each group of
//! eight places, set if any of them has a value. Next comes a byte for each such group, with a bit
//! for each place, and then the values. A block with no values is empty.

use std::io;

use crate::tables::resources;

pub(crate) const PLACES: usize = 1 << 15;
const SUMMARY_BYTES: usize = PLACES / 64;
pub(crate) const MAX_BYTES: usize = SUMMARY_BYTES + PLACES / 8 + PLACES * size_of::<f32>();

pub(crate) struct Builder {
    groups: Vec<u8>,
    values: Vec<u8>,
}

impl Builder {
    pub(crate) fn new() -> io::Result<Self> {
        let values = resources::reserve(PLACES * size_of::<f32>())?;
        Ok(Self { groups: resources::zeros(PLACES / 8)?, values })
    }

    /// Adds a value. Places must come in ascending order.
    #[inline]
    pub(crate) fn push(&mut self, place: usize, value: &[u8]) {
        self.groups[place / 8] |= 1 << (place % 8);
        self.values.extend_from_slice(value);
    }

    pub(crate) fn finish(self) -> io::Result<Vec<u8>> {
        if self.values.is_empty() {
            return Ok(Vec::new());
        }
        let mut block = resources::reserve(SUMMARY_BYTES + PLACES / 8 + self.values.len())?;
        block.resize(SUMMARY_BYTES, 0);
        for (group, &places) in self.groups.iter().enumerate().filter(|&(_, &places)| places != 0) {
            block[group / 8] |= 1 << (group % 8);
            block.push(places);
        }
        block.extend(self.values);
        Ok(block)
    }
}

/// The value at a place, if it has one.
pub(crate) fn find<const WIDTH: usize>(block: &[u8], place: usize) -> Option<[u8; WIDTH]> {
    let (summary, rest) = block.split_at_checked(SUMMARY_BYTES)?;
    let (groups, values) = rest.split_at_checked(count_ones(summary))?;
    let group = rank(summary, place / 8)?;
    let value = rank(groups, 8 * group + place % 8)?;
    values.as_chunks().0.get(value).copied()
}

/// How many bits are set before this one, if it is set itself.
fn rank(bits: &[u8], bit: usize) -> Option<usize> {
    let (byte, mask) = (*bits.get(bit / 8)?, 1 << (bit % 8));
    (byte & mask != 0).then(|| count_ones(&bits[..bit / 8]) + count_ones(&[byte & (mask - 1)]))
}

fn count_ones(bytes: &[u8]) -> usize {
    let (words, rest) = bytes.as_chunks();
    let in_words = words.iter().map(|&word| u64::from_le_bytes(word).count_ones());
    in_words.chain(rest.iter().map(|byte| byte.count_ones())).sum::<u32>() as usize
}
