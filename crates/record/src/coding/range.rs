//! A range coder. A symbol is `size` slots from `start`, out of a `total` of at most 65,536.

const NARROWEST: u32 = 1 << 24;

pub(super) struct Encoder {
    low: u32,
    range: u32,
    bytes: Vec<u8>,
}

impl Encoder {
    pub(super) fn new() -> Self {
        Self { low: 0, range: u32::MAX, bytes: Vec::new() }
    }

    fn put(&mut self, start: u32, size: u32, total: u32) {
        let slot = self.range / total;
        self.raise(slot * start);
        self.range = slot * size;
        while self.range < NARROWEST {
            self.bytes.push((self.low >> 24) as u8);
            self.low <<= 8;
            self.range <<= 8;
        }
    }

    fn raise(&mut self, amount: u32) {
        let mut carry;
        (self.low, carry) = self.low.overflowing_add(amount);
        for byte in self.bytes.iter_mut().rev() {
            if !carry {
                break;
            }
            (*byte, carry) = byte.overflowing_add(1);
        }
    }

    /// Codes one of `total` equally likely values.
    pub(super) fn put_uniform(&mut self, value: u32, total: u32) {
        self.put(value, 1, total);
    }

    /// Codes an index into `weights`, whose weight is not 0.
    pub(super) fn put_weighted(&mut self, index: usize, weights: &[u32]) {
        self.put(weights[..index].iter().sum(), weights[index], weights.iter().sum());
    }

    /// One more byte is enough, since the decoder reads zeros past the end.
    pub(super) fn finish(mut self) -> Vec<u8> {
        self.raise(NARROWEST - 1);
        self.bytes.push((self.low >> 24) as u8);
        self.bytes
    }
}

/// Decodes any bytes to something, and never fails.
pub(super) struct Decoder<'a> {
    bytes: &'a [u8],
    read: usize,
    offset: u32,
    range: u32,
}

impl<'a> Decoder<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        let mut decoder = Self { bytes, read: 0, offset: 0, range: u32::MAX };
        (0..4).for_each(|_| decoder.pull());
        decoder
    }

    /// How many bytes the encoder wrote beyond what has been decoded. `None` if it cannot have
    /// coded this much.
    pub(super) fn unread(&self) -> Option<usize> {
        (self.bytes.len() + 3).checked_sub(self.read)
    }

    #[inline]
    fn pull(&mut self) {
        self.offset = self.offset << 8 | u32::from(self.bytes.get(self.read).copied().unwrap_or(0));
        self.read += 1;
    }

    #[inline]
    fn take(&mut self, slot: u32, start: u32, size: u32) {
        self.offset -= slot * start;
        self.range = slot * size;
        while self.range < NARROWEST {
            self.pull();
            self.range <<= 8;
        }
    }

    #[inline]
    pub(super) fn get_uniform(&mut self, total: u32) -> u32 {
        let slot = self.range / total;
        let value = (self.offset / slot).min(total - 1);
        self.take(slot, value, 1);
        value
    }

    #[inline]
    pub(super) fn get_weighted(&mut self, weights: &[u32]) -> usize {
        let total: u32 = weights.iter().sum();
        let slot = self.range / total;
        let target = (self.offset / slot).min(total - 1);
        let (mut index, mut start) = (0, 0);
        while start + weights[index] <= target {
            start += weights[index];
            index += 1;
        }
        self.take(slot, start, weights[index]);
        index
    }
}
