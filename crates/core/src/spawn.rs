//! New tiles, and their odds.

use crate::variant::MAX_CELLS;

/// A new tile: a 2 or a 4, and its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spawn {
    cell: u8,
    exponent: u8,
}

impl Spawn {
    /// Each tile that spawns, with its odds: nine 2s to one 4. Every rule set has the same.
    pub const ODDS: [(u64, u32); 2] = [(2, 9), (4, 1)];

    /// [`Spawn::ODDS`] for searches: each tile's exponent, and its chance from 0 to 1.
    pub const CHANCES: [(u8, f32); 2] = {
        let [(_, two), (_, four)] = Self::ODDS;
        [(1, two as f32 / (two + four) as f32), (2, four as f32 / (two + four) as f32)]
    };

    /// What a spawn adds to the sum of the tiles, on average.
    pub const MEAN_TILE: f32 = {
        let [(_, two), (_, four)] = Self::ODDS;
        (2 * two + 4 * four) as f32 / (two + four) as f32
    };

    /// Makes a spawn. `None` unless the tile is a 2 or a 4 and the cell exists on the largest
    /// board.
    #[inline]
    pub fn new(cell: usize, tile: u64) -> Option<Self> {
        (cell < MAX_CELLS && matches!(tile, 2 | 4))
            .then_some(Self { cell: cell as u8, exponent: (tile / 2) as u8 })
    }

    /// The cell, counted row by row from 0.
    #[inline]
    pub fn cell(self) -> usize {
        self.cell.into()
    }

    /// The tile's value: 2 or 4.
    #[inline]
    pub fn tile(self) -> u64 {
        1 << self.exponent
    }

    #[inline]
    pub(crate) fn exponent(self) -> u8 {
        self.exponent
    }

    #[inline]
    pub(crate) fn at(cell: u8, exponent: u8) -> Self {
        Self { cell, exponent }
    }

    pub(crate) fn as_two(self) -> Self {
        Self { exponent: 1, ..self }
    }
}
