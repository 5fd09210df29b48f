//! The coding of move times. Each time is range-coded in three parts: its length in bits, the two
//! bits after its leading 1, and the remaining bits.
//!
//! The weights of the first two parts adapt to the player's pace. The remaining bits are noise, so
//! they are not compressed.

use super::range::{Decoder, Encoder};

/// Class 0 is an unknown time. The others are the bit lengths 0 to 32.
const CLASSES: usize = 34;
const LEARNED_BITS: u32 = 2;
const MAX_PIECE_BITS: u32 = 16;
const UNITS: [u32; 4] = [1, 10, 100, 1000];

struct Model {
    classes: [u32; CLASSES],
    next_bits: [[u32; 1 << LEARNED_BITS]; CLASSES],
}

impl Model {
    fn new() -> Self {
        // People mostly take from 64 ms to 2 s, which is 7 to 11 bits.
        let classes = std::array::from_fn(|class| if (8..=12).contains(&class) { 32 } else { 1 });
        Self { classes, next_bits: [[64; 1 << LEARNED_BITS]; CLASSES] }
    }
}

#[inline]
fn learn(weights: &mut [u32], index: usize) {
    weights[index] += 16;
    if weights[index] > 1800 {
        weights.iter_mut().for_each(|weight| *weight = weight.div_ceil(2));
    }
}

/// Splits the bits below a value's leading 1: how many have adaptive weights, and how many are
/// left.
fn widths(class: usize) -> (u32, u32) {
    let below = (class as u32).saturating_sub(2);
    let learned = below.min(LEARNED_BITS);
    (learned, below - learned)
}

pub(crate) fn encode(times: impl Iterator<Item = Option<u32>> + Clone) -> Vec<u8> {
    let divides_all = |unit: &u32| times.clone().flatten().all(|time| time % unit == 0);
    let unit = UNITS.iter().rposition(divides_all).unwrap_or(0);
    let (mut coder, mut model) = (Encoder::new(), Model::new());
    coder.put_uniform(unit as u32, UNITS.len() as u32);
    for time in times {
        let value = time.map(|time| time / UNITS[unit]);
        let class = value.map_or(0, |value| 33 - value.leading_zeros() as usize);
        coder.put_weighted(class, &model.classes);
        learn(&mut model.classes, class);
        let (value, (learned, mut left)) = (value.unwrap_or(0), widths(class));
        if learned > 0 {
            let weights = &mut model.next_bits[class][..1 << learned];
            let bits = (value >> left) as usize % weights.len();
            coder.put_weighted(bits, weights);
            learn(weights, bits);
        }
        while left > 0 {
            let width = left.min(MAX_PIECE_BITS);
            left -= width;
            coder.put_uniform((value >> left) % (1 << width), 1 << width);
        }
    }
    coder.finish()
}

pub(crate) fn decode(bytes: &[u8], count: usize) -> Vec<Option<u32>> {
    let (mut coder, mut model) = (Decoder::new(bytes), Model::new());
    let unit = UNITS[coder.get_uniform(UNITS.len() as u32) as usize];
    let next = |_| {
        let class = coder.get_weighted(&model.classes);
        learn(&mut model.classes, class);
        let (mut value, (learned, mut left)) = (u32::from(class > 1), widths(class));
        if learned > 0 {
            let weights = &mut model.next_bits[class][..1 << learned];
            let bits = coder.get_weighted(weights);
            learn(weights, bits);
            value = value << learned | bits as u32;
        }
        while left > 0 {
            let width = left.min(MAX_PIECE_BITS);
            left -= width;
            value = value << width | coder.get_uniform(1 << width);
        }
        (class > 0).then(|| value.saturating_mul(unit))
    };
    (0..count).map(next).collect()
}
