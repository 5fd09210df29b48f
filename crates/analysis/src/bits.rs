//! A board of up to 4x4 in 64 bits, for searching. The trainer shares this file.

use replay2048_core::Spawn;

/// What a move adds to the sum of the tiles, on average.
pub(crate) const MEAN_SPAWN: f32 = {
    let [(low, low_odds), (high, high_odds)] = Spawn::ODDS;
    (low as f32 * low_odds as f32 + high as f32 * high_odds as f32) / (low_odds + high_odds) as f32
};

/// The largest exponent that four bits hold. Two of them merge into one more of the same.
pub(crate) const TOP: u8 = 15;

/// Four bits for each cell's exponent, the first cell lowest. A smaller board is at the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Bits(pub(crate) u64);

impl Bits {
    pub(crate) fn pack(exponents: &[u8]) -> Self {
        Self(exponents.iter().rev().fold(0, |bits, &it| bits << 4 | u64::from(it.min(TOP))))
    }

    /// The tile in each cell, or 0.
    pub(crate) fn tiles(self) -> [u32; 16] {
        std::array::from_fn(|cell| 1 << (self.0 >> (4 * cell) & 15) & !1)
    }

    pub(crate) fn sum(self) -> u32 {
        self.tiles().into_iter().sum()
    }

    /// The lowest bit of each empty cell.
    #[inline]
    pub(crate) fn empties(self) -> u64 {
        let halves = self.0 | self.0 >> 2;
        !(halves | halves >> 1) & 0x1111_1111_1111_1111
    }

    #[inline]
    fn swapped(self, distance: u32, mask: u64) -> Self {
        let differs = (self.0 ^ self.0 >> distance) & mask;
        Self(self.0 ^ differs ^ differs << distance)
    }

    #[inline]
    pub(crate) fn transposed(self) -> Self {
        self.swapped(12, 0x0000_f0f0_0000_f0f0).swapped(24, 0x0000_0000_ff00_ff00)
    }

    /// A board of this size under its four reflections, and then, for a square, its other turns.
    #[inline(always)]
    pub(crate) fn symmetries(self, rows: usize, columns: usize) -> [Self; 8] {
        let mirrored = |board: Self| {
            let whole = board.swapped(4, 0x0f0f_0f0f_0f0f_0f0f).swapped(8, 0x00ff_00ff_00ff_00ff);
            Self(whole.0 >> (4 * (4 - columns)))
        };
        let upturned = |board: Self| {
            let whole = Self(board.0.rotate_left(32)).swapped(16, 0x0000_ffff_0000_ffff);
            Self(whole.0 >> (16 * (4 - rows)))
        };
        let [a, e] = [self, self.transposed()];
        let [b, f] = [mirrored(a), mirrored(e)];
        [a, b, upturned(a), upturned(b), e, f, upturned(e), upturned(f)]
    }
}
