//! The design of each size's n-tuple network. The trainer includes this file too.
//!
//! An afterstate's value is the sum of one weight for each tuple of cells under each symmetry, plus
//! a bias for its sum of tiles. The long tuples treat all large tiles as equal, so one small set of
//! weights serves every part of a game. The short tuples tell all tiles apart, and so learn to keep
//! the large ones in order.

use replay2048_core::PackedBoard;

/// How many bias weights each stage has. Each covers an equal range of sums of tiles.
const BIASES_PER_STAGE: u32 = 32;

/// One size of board, with its network's design.
pub(crate) trait Shape {
    const ROWS: usize;
    const COLUMNS: usize;
    /// The tuples of six cells. Each hexadecimal digit is a cell of a 4x4 board, numbered in
    /// reading order.
    const LONG_TUPLES: &[u32];
    /// The tuples of four cells.
    const SHORT_TUPLES: &[u32];
    /// The largest exponent that the long tuples tell apart.
    const CAP: u8;
    /// A game is divided into stages by its sum of tiles. This is the length of a stage.
    const STAGE: u32;
    /// How many stages are trained. The last few come after the hardest merge that the engine can
    /// hope to make.
    const STAGES: usize;
    /// The value of one step of a stored weight, on the scale of 0 to 1.
    const UNIT: f32;

    const SYMMETRIES: usize = if Self::ROWS == Self::COLUMNS { 8 } else { 4 };
    const LONG_TABLE: usize = (Self::CAP as usize + 1).pow(6);
    const SHORT_START: usize = Self::LONG_TUPLES.len() * Self::LONG_TABLE;
    const BIASES_START: usize = Self::SHORT_START + (Self::SHORT_TUPLES.len() << 16);
    const WEIGHTS: usize = Self::BIASES_START + BIASES_PER_STAGE as usize * (Self::STAGES + 1);
    /// Maps three packed cells to a dense index, after capping each at `CAP`.
    const TRIPLES: &[u16; 1 << 12] = &triples(Self::CAP);

    /// The index of the bias weight for a sum of tiles.
    fn bias(sum: u32) -> usize {
        (Self::BIASES_START + (sum * BIASES_PER_STAGE / Self::STAGE) as usize)
            .min(Self::WEIGHTS - 1)
    }

    /// Calls `visit` with the index of each of a board's weights, except its bias.
    #[inline(always)]
    fn for_each_feature(board: PackedBoard, mut visit: impl FnMut(usize)) {
        for &image in &board.symmetries(Self::ROWS, Self::COLUMNS)[..Self::SYMMETRIES] {
            for (table, &cells) in Self::LONG_TUPLES.iter().enumerate() {
                let cells = gather::<6>(image, cells);
                let [first, last] =
                    [cells & 0xfff, cells >> 12].map(|triple| Self::TRIPLES[triple]);
                let triples = usize::from(Self::CAP + 1).pow(3);
                visit(table * Self::LONG_TABLE + usize::from(first) * triples + usize::from(last));
            }
            for (table, &cells) in Self::SHORT_TUPLES.iter().enumerate() {
                visit(Self::SHORT_START + (table << 16) + gather::<4>(image, cells));
            }
        }
    }
}

/// Packs the cells of a tuple side by side. Once inlined, this is a shift and a mask for each run
/// of neighbouring cells.
#[inline(always)]
fn gather<const COUNT: usize>(board: PackedBoard, cells: u32) -> usize {
    let mut gathered = 0;
    for place in 0..COUNT {
        let cell = (cells >> (4 * (COUNT - 1 - place)) & 15) as usize;
        gathered |= board.0 >> (4 * (cell - place)) & 15 << (4 * place);
    }
    gathered as usize
}

const fn triples(cap: u8) -> [u16; 1 << 12] {
    let (mut triples, mut cells) = ([0; 1 << 12], 0);
    while cells < triples.len() {
        let mut place = 3;
        while place > 0 {
            place -= 1;
            let exponent = (cells >> (4 * place)) as u8 & 15;
            let capped = if exponent < cap { exponent } else { cap };
            triples[cells] = triples[cells] * (cap as u16 + 1) + capped as u16;
        }
        cells += 1;
    }
    triples
}

pub(crate) struct FourByFour;

impl Shape for FourByFour {
    const ROWS: usize = 4;
    const COLUMNS: usize = 4;
    const LONG_TUPLES: &[u32] = &[0x012345, 0x456789, 0x012456, 0x45689a];
    const SHORT_TUPLES: &[u32] = &[0x0123, 0x0145];
    const CAP: u8 = 10;
    const STAGE: u32 = 512;
    const STAGES: usize = 66;
    const UNIT: f32 = 1.0 / 1024.0;
}

pub(crate) struct ThreeByFour;

impl Shape for ThreeByFour {
    const ROWS: usize = 3;
    const COLUMNS: usize = 4;
    const LONG_TUPLES: &[u32] = &[0x012456, 0x014589, 0x12569a, 0x012345, 0x014567];
    const SHORT_TUPLES: &[u32] = &[0x0123, 0x0145, 0x1256, 0x0148];
    const CAP: u8 = 8;
    const STAGE: u32 = 128;
    const STAGES: usize = 34;
    const UNIT: f32 = 1.0 / 256.0;
}

pub(crate) struct ThreeByThree;

impl Shape for ThreeByThree {
    const ROWS: usize = 3;
    const COLUMNS: usize = 3;
    const LONG_TUPLES: &[u32] = &[0x012456, 0x012458];
    const SHORT_TUPLES: &[u32] = &[0x0124, 0x0145];
    const CAP: u8 = 7;
    const STAGE: u32 = 32;
    const STAGES: usize = 34;
    const UNIT: f32 = 1.0 / 512.0;
}
