//! A trained network's weights, and their file.

use miniz_oxide::inflate::decompress_to_vec_with_limit;

use super::features::LINES;
use super::shape::Shape;

/// The width of the first layer, which is the sum of an afterstate's rows.
pub(crate) const WIDTH: usize = 32;
/// The width of the second layer.
pub(crate) const HIDDEN: usize = 16;
/// The outputs are a board's value and its chance of making the next large tile, both as log odds.
pub(crate) const OUTPUTS: usize = 2;
/// This is added to each output, so that an untrained network is hopeful, and so explores.
pub(crate) const OUTPUT_BIAS: f32 = 3.0;
/// The length of [`Weights::dense`].
pub(crate) const DENSE: usize = (WIDTH + 1) * HIDDEN + OUTPUTS * (WIDTH + HIDDEN);
/// Weights are stored as whole multiples of one over this.
pub(crate) const SCALE: f32 = 1024.0;

/// The weights, in the order of the file.
///
/// The file is compressed with deflate. It holds the low bytes of all the weights and then their
/// high bytes, zigzag encoded, since most are at or near 0.
pub(crate) struct Weights {
    /// A row for each index of [`Rows`](super::features::Rows), and after them a row for each half
    /// of each line. A line's row is the sum of its own and its halves', so that a line that
    /// training seldom met is still valued like similar ones.
    pub(crate) rows: Vec<i16>,
    /// The second layer's weights for each input, and its biases. Then, for each output, its weights
    /// on the first layer and on the second.
    pub(crate) dense: Vec<i16>,
}

impl Shape {
    pub(crate) fn stored_rows(self) -> usize {
        self.all_rows() + 2 * LINES * self.pairs()
    }

    /// The rows for the two halves of a line, given the line's own row.
    #[inline(always)]
    pub(crate) fn halves(self, line: usize, row: usize) -> [usize; 2] {
        let (pairs, first) = (self.pairs(), self.all_rows() + 2 * line * self.pairs());
        [first + row / pairs % pairs, first + pairs + row % pairs]
    }
}

impl Weights {
    pub(crate) fn read(shape: Shape, file: &[u8]) -> Self {
        let count = shape.stored_rows() * WIDTH + DENSE;
        // With no limit, the buffer would double to twice what is needed.
        let bytes = decompress_to_vec_with_limit(file, 2 * count + 1).expect("the weights inflate");
        assert_eq!(bytes.len(), 2 * count, "the weights are of the network's shape");
        let (low, high) = bytes.split_at(count);
        let zigzags = low.iter().zip(high).map(|(&low, &high)| u16::from_le_bytes([low, high]));
        let mut rows: Vec<i16> =
            zigzags.map(|zigzag| (zigzag >> 1) as i16 ^ -((zigzag & 1) as i16)).collect();
        Self { dense: rows.split_off(count - DENSE), rows }
    }

    pub(crate) fn to_file(&self) -> Vec<u8> {
        let plane = |byte: usize| {
            let weights = self.rows.iter().chain(&self.dense);
            weights.map(move |weight| (weight << 1 ^ weight >> 15).to_le_bytes()[byte])
        };
        miniz_oxide::deflate::compress_to_vec(&plane(0).chain(plane(1)).collect::<Vec<_>>(), 7)
    }
}

/// The chance that has these log odds. It uses only arithmetic that is rounded alike everywhere,
/// which `f32::exp` is not.
#[inline(always)]
pub(crate) fn sigmoid(log_odds: f32) -> f32 {
    // This is the exponent field of 2 to the power of a whole number, plus a fraction.
    let power = 127.0 - log_odds.clamp(-16.0, 16.0) * std::f32::consts::LOG2_E;
    let (whole, fraction) = (power as u32, power - (power as u32) as f32);
    let rest = 1.0 + fraction * (0.695_976 + fraction * (0.224_94 + fraction * 0.079_083));
    1.0 / (1.0 + rest * f32::from_bits(whole << 23))
}
