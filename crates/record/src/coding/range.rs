//! A range coder. A symbol is `size` slots from `start`, out of a `total` of at most 65,536.

/// A byte is shifted out whenever the range falls below this.
const MIN_RANGE: u32 = 1 << 24;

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
        self.add_to_low(slot * start);
        self.range = slot * size;
        while self.range < MIN_RANGE {
            self.bytes.push((self.low >> 24) as u8);
            self.low <<= 8;
            self.range <<= 8;
        }
    }

    /// Adds to `low`, and carries any overflow into the bytes already written.
    fn add_to_low(&mut self, amount: u32) {
        let mut carry;
        (self.low, carry) = self.low.overflowing_add(amount);
        for byte in self.bytes.iter_mut().rev() {
            if !carry {
                break;
            }
            (*byte, carry) = byte.overflowing_add(1);
        }
    }

    /// Encodes one of `total` equally likely values.
    pub(super) fn put_uniform(&mut self, value: u32, total: u32) {
        self.put(value, 1, total);
    }

    /// Encodes an index into `weights`. The weight at that index must not be 0.
    pub(super) fn put_weighted(&mut self, index: usize, weights: &[u32]) {
        self.put(weights[..index].iter().sum(), weights[index], weights.iter().sum());
    }

    /// Ends the stream. One more byte is enough, since the decoder reads zeros past the end.
    pub(super) fn finish(mut self) -> Vec<u8> {
        self.add_to_low(MIN_RANGE - 1);
        self.bytes.push((self.low >> 24) as u8);
        self.bytes
    }
}

/// A range decoder. It never fails: any bytes decode to some symbols.
pub(super) struct Decoder<'a> {
    bytes: &'a [u8],
    read: usize,
    offset: u32,
    range: u32,
}

impl<'a> Decoder<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        let mut decoder = Self { bytes, read: 0, offset: 0, range: u32::MAX };
        (0..4).for_each(|_| decoder.shift_in_byte());
        decoder
    }

    /// The number of bytes that are still to be decoded. Returns `None` once more symbols have been
    /// read than the stream can hold.
    pub(super) fn unread(&self) -> Option<usize> {
        (self.bytes.len() + 3).checked_sub(self.read)
    }

    #[inline]
    fn shift_in_byte(&mut self) {
        self.offset = self.offset << 8 | u32::from(self.bytes.get(self.read).copied().unwrap_or(0));
        self.read += 1;
    }

    #[inline]
    fn consume(&mut self, slot: u32, start: u32, size: u32) {
        self.offset -= slot * start;
        self.range = slot * size;
        while self.range < MIN_RANGE {
            self.shift_in_byte();
            self.range <<= 8;
        }
    }

    #[inline]
    pub(super) fn get_uniform(&mut self, total: u32) -> u32 {
        let slot = self.range / total;
        let value = (self.offset / slot).min(total - 1);
        self.consume(slot, value, 1);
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
        self.consume(slot, start, weights[index]);
        index
    }
}
