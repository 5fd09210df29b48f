//! Reads and writes a network's file. The trainer includes this file too.

use miniz_oxide::inflate::decompress_to_vec_with_limit;

use super::shape::Shape;

/// A trained network.
///
/// Its file is compressed with deflate. It holds the scales in little-endian order, then the low
/// bytes of all the weights, then their high bytes. The weights are zigzag encoded, since most are
/// at or near 0.
pub(crate) struct Weights {
    /// The weights, as multiples of [`Shape::UNIT`].
    pub(crate) weights: Vec<i16>,
    /// For the start of each stage, the expected points for each unit of value.
    pub(crate) scales: Vec<f32>,
}

impl Weights {
    #[allow(dead_code, reason = "the trainer only writes")]
    pub(crate) fn read<S: Shape>(file: &[u8]) -> Self {
        let scale_bytes = size_of::<f32>() * S::STAGES;
        // With no limit, the buffer would double to twice what is needed.
        let bytes = decompress_to_vec_with_limit(file, scale_bytes + 2 * S::WEIGHTS + 1);
        let bytes = bytes.expect("the weights inflate");
        let (scales, planes) = bytes.split_at(scale_bytes);
        assert_eq!(planes.len(), 2 * S::WEIGHTS, "the weights are of the network's shape");
        let (low, high) = planes.split_at(S::WEIGHTS);
        let zigzags = low.iter().zip(high).map(|(&low, &high)| u16::from_le_bytes([low, high]));
        Self {
            weights: zigzags.map(|zigzag| (zigzag >> 1) as i16 ^ -((zigzag & 1) as i16)).collect(),
            scales: scales.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect(),
        }
    }

    #[allow(dead_code, reason = "only the trainer writes")]
    pub(crate) fn to_file(&self) -> Vec<u8> {
        let plane = |byte: usize| {
            self.weights.iter().map(move |weight| (weight << 1 ^ weight >> 15).to_le_bytes()[byte])
        };
        let scales = self.scales.iter().flat_map(|scale| scale.to_le_bytes());
        let bytes: Vec<u8> = scales.chain(plane(0)).chain(plane(1)).collect();
        miniz_oxide::deflate::compress_to_vec(&bytes, 7)
    }
}
