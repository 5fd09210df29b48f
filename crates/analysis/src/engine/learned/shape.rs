//! What each size's network looks at. The trainer shares this file.
//!
//! A board's worth is the sum of one weight for each tuple of cells under each symmetry. The long
//! tuples see all large tiles as alike, so one set of weights serves every part of a game, and stays
//! small. The short ones see each tile, and keep the large ones in order.

use replay2048_core::PackedBoard;

/// A game's worth also has a term for its sum of tiles, which changes this often in each stage.
const TERMS_PER_STAGE: u32 = 32;

/// One size of board, with its network's design.
pub(crate) trait Shape {
    const ROWS: usize;
    const COLUMNS: usize;
    /// Six cells each, as hexadecimal digits: a 4x4 board's cells in reading order.
    const LONG_TUPLES: &[u32];
    /// Four cells each.
    const SHORT_TUPLES: &[u32];
    /// The largest exponent that the long tuples tell apart.
    const CAP: u8;
    /// A game is divided into stages by its sum of tiles. Each adds this much.
    const STAGE: u32;
    /// Those that are trained. The last few are after the hardest merge that play can hope for.
    const STAGES: usize;
    /// What the weights are rounded to, in units of the whole worth.
    const UNIT: f32;

    const SYMMETRIES: usize = if Self::ROWS == Self::COLUMNS { 8 } else { 4 };
    const LONG_TABLE: usize = (Self::CAP as usize + 1).pow(6);
    const SHORT_START: usize = Self::LONG_TUPLES.len() * Self::LONG_TABLE;
    const TERMS_START: usize = Self::SHORT_START + (Self::SHORT_TUPLES.len() << 16);
    const WEIGHTS: usize = Self::TERMS_START + TERMS_PER_STAGE as usize * (Self::STAGES + 1);
    /// Three cells, capped, as one number with no gaps in its range.
    const TRIPLES: &[u16; 1 << 12] = &triples(Self::CAP);

    /// The index of the weight for a sum of tiles.
    fn term(sum: u32) -> usize {
        (Self::TERMS_START + (sum * TERMS_PER_STAGE / Self::STAGE) as usize).min(Self::WEIGHTS - 1)
    }

    /// Calls `visit` with the index of each of a board's weights, but for its term.
    #[inline(always)]
    fn for_each_feature(board: PackedBoard, mut visit: impl FnMut(usize)) {
        for &view in &board.symmetries(Self::ROWS, Self::COLUMNS)[..Self::SYMMETRIES] {
            for (table, &cells) in Self::LONG_TUPLES.iter().enumerate() {
                let cells = gather::<6>(view, cells);
                let [first, last] = [cells & 0xfff, cells >> 12].map(|it| Self::TRIPLES[it]);
                let triples = usize::from(Self::CAP + 1).pow(3);
                visit(table * Self::LONG_TABLE + usize::from(first) * triples + usize::from(last));
            }
            for (table, &cells) in Self::SHORT_TUPLES.iter().enumerate() {
                visit(Self::SHORT_START + (table << 16) + gather::<4>(view, cells));
            }
        }
    }
}

/// Once inlined, this comes to a shift and a mask for each run of neighbouring cells.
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
