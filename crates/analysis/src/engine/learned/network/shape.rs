//! What differs between the networks for each size, and how a game is divided into stages.

use replay2048_core::{PackedBoard, Spawn};

/// One size of board that has a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    /// The exponent of the smallest *large* tile. Making one more such tile is a *stage* of a game.
    pub(crate) large: u8,
    /// How many stages are trained.
    pub(crate) stages: usize,
}

/// A board's value looks about this many stages ahead.
const HORIZON_STAGES: f32 = 3.0;

impl Shape {
    pub(crate) const ALL: [Self; 3] = [
        Self { rows: 4, columns: 4, large: 9, stages: 128 },
        Self { rows: 3, columns: 4, large: 7, stages: 64 },
        Self { rows: 3, columns: 3, large: 6, stages: 32 },
    ];

    /// The shape with a name such as `4x4`.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|shape| format!("{}x{}", shape.rows, shape.columns) == name)
    }

    /// The sum of tiles at which a stage starts. The tile that the stage before it was building has
    /// been merged by then.
    pub(crate) fn start_of(self, stage: usize) -> u32 {
        (4 * stage as u32 + 1) << (self.large - 2)
    }

    /// Values a board from the mean value of the boards that come `moves` later.
    ///
    /// Every game ends, so the plain chance of surviving for good would be 0 everywhere. This lets
    /// distant dangers fade.
    pub(crate) fn discounted(self, later: f32, moves: f32) -> f32 {
        let horizon = HORIZON_STAGES * (1 << self.large) as f32 / Spawn::MEAN_TILE;
        later + moves / horizon * (1.0 - later)
    }

    /// The exponent of the next large tile, which is the smallest that is not on the board. If two
    /// large tiles are equal, it is the first missing one that merging them leads to.
    pub(crate) fn next_large(self, exponents: impl IntoIterator<Item = u8>) -> u8 {
        let (mut seen, mut lowest) = (0u64, self.large);
        for exponent in exponents {
            if seen >> exponent & 1 == 1 {
                lowest = lowest.max(exponent);
            }
            seen |= 1 << exponent;
        }
        lowest + (seen >> lowest).trailing_ones() as u8
    }

    /// How many of these large tiles are out of place. The largest belongs in a corner, and each of the
    /// others beside the one before. On 3x4, the three largest belong along a short side, which leaves a
    /// whole 3x3 board for the rest.
    pub(crate) fn disorder(self, large_tiles: PackedBoard) -> u8 {
        let cells: Vec<_> =
            descending(large_tiles).iter().map(|(_, cell)| (cell / 4, cell % 4)).collect();
        let Some(&(row, column)) = cells.first() else { return 0 };
        let is_off_corner = row % (self.rows - 1) != 0 || column % (self.columns - 1) != 0;
        let strays = if self.rows < self.columns {
            let side = if column >= 2 { 3 } else { 0 };
            cells.iter().take(3).filter(|&&(_, column)| column != side).count()
        } else {
            let is_break = |two: &&[(usize, usize)]| {
                two[0].0.abs_diff(two[1].0) + two[0].1.abs_diff(two[1].1) != 1
            };
            cells.windows(2).filter(is_break).count()
        };
        u8::from(is_off_corner) + strays as u8
    }

    /// The board with every tile that is not large removed.
    #[inline(always)]
    pub(crate) fn large_tiles(self, board: PackedBoard) -> PackedBoard {
        const LOW_CELLS: u64 = 0x0f0f_0f0f_0f0f_0f0f;
        const ONES: u64 = 0x0101_0101_0101_0101;
        // With a byte for each cell, adding this carries into the fifth bit if the tile is large.
        let carry = |cells: u64| ((cells & LOW_CELLS) + ONES * u64::from(16 - self.large)) >> 4;
        let large = carry(board.0) & ONES | (carry(board.0 >> 4) & ONES) << 4;
        PackedBoard(board.0 & (large * 15))
    }
}

/// The exponent in each cell.
pub(crate) fn exponents(board: PackedBoard) -> [u8; 16] {
    std::array::from_fn(|cell| (board.0 >> (4 * cell)) as u8 & 15)
}

/// A board's tiles as exponents and cells, the largest first.
pub(crate) fn descending(board: PackedBoard) -> Vec<(u8, usize)> {
    let mut tiles: Vec<_> = exponents(board).into_iter().zip(0..).collect();
    tiles.retain(|&(exponent, _)| exponent > 0);
    tiles.sort_unstable_by(|one, other| other.cmp(one));
    tiles
}
