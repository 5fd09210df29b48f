//! A trained network's weights, and their file.

use std::io::Read;

use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};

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
        // A piece is inflated at a time, since fresh memory for all of it costs as much as the work.
        let (mut inflated, mut piece) = (DeflateDecoder::new(file), vec![0; 64 << 10]);
        let mut zigzags = vec![0u16; count];
        for shift in [0, 8] {
            for zigzags in zigzags.chunks_mut(piece.len()) {
                inflated.read_exact(&mut piece[..zigzags.len()]).expect("every weight is there");
                for (zigzag, &byte) in zigzags.iter_mut().zip(&piece) {
                    *zigzag |= u16::from(byte) << shift;
                }
            }
        }
        assert_eq!(inflated.read(&mut piece).ok(), Some(0), "the weights are of this shape");
        let decode = |zigzag: u16| (zigzag >> 1) as i16 ^ -((zigzag & 1) as i16);
        let mut rows: Vec<i16> = zigzags.into_iter().map(decode).collect();
        Self { dense: rows.split_off(count - DENSE), rows }
    }

    pub(crate) fn to_file(&self) -> Vec<u8> {
        let plane = |byte: usize| {
            let weights = self.rows.iter().chain(&self.dense);
            weights.map(move |weight| (weight << 1 ^ weight >> 15).to_le_bytes()[byte])
        };
        let (planes, mut file) = (Vec::from_iter(plane(0).chain(plane(1))), Vec::new());
        DeflateEncoder::new(&planes[..], Compression::best())
            .read_to_end(&mut file)
            .expect("memory can be read");
        file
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
