//! The baseline for verification speed: the usual fast 2048 engine, with a 64-bit board and look-up
//! tables of rows.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use replay2048_core::{Board, Direction, Log, Size};

const LOW_BITS: u64 = 0x1111_1111_1111_1111;

/// How to extract the four lines of a board for one direction, and the result of sliding each
/// possible line.
struct DirectionTable {
    stride: u32,
    mask: u64,
    /// A multiplier that gathers a masked line into the top 16 bits.
    gather: u64,
    /// For each line, the line after the slide (placed as the board's first line) and the points
    /// scored.
    lines: Box<[(u64, u64); 1 << 16]>,
}

pub(crate) struct TableLoop([DirectionTable; 4]);

impl DirectionTable {
    fn new(direction: Direction) -> Self {
        let (stride, spacing, mask, gather) = match direction {
            Direction::Left | Direction::Right => (16, 4, 0xffff, 1 << 48),
            Direction::Up | Direction::Down => {
                (4, 16, 0x000f_000f_000f_000f, 1 << 48 | 1 << 36 | 1 << 24 | 1 << 12)
            }
        };
        let along_row = if matches!(direction, Direction::Left | Direction::Up) {
            Direction::Left
        } else {
            Direction::Right
        };
        let lines = (0..1u64 << 16).map(|line| {
            let tiles: Vec<u64> = (0..8).map(|cell| 1 << (line >> (4 * cell) & 15) & !1).collect();
            let before = Board::from_tiles(Size::new(2, 4).unwrap(), &tiles).unwrap();
            let (after, points) =
                before.slide(along_row).map_or((before, 0), |slide| (slide.board, slide.merged));
            (
                after.exponents()[..4]
                    .iter()
                    .rev()
                    .fold(0, |packed, &exponent| packed << spacing | u64::from(exponent & 15)),
                points,
            )
        });
        Self { stride, mask, gather, lines: lines.collect::<Vec<_>>().try_into().unwrap() }
    }
}

impl TableLoop {
    pub(crate) fn new() -> Self {
        Self(Direction::ALL.map(DirectionTable::new))
    }

    /// The score, or `None` at an illegal move. Tiles must stay below 65536.
    pub(crate) fn replay(&self, log: &Log) -> Option<u64> {
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(log.seed()?);
        let (mut board, mut score) =
            (spawn(spawn(0, generator.next_u64()), generator.next_u64()), 0);
        for direction in log.moves().iter() {
            // Indexing avoids a branch on the direction, which the processor could not predict.
            let table = &self.0[direction as usize];
            let mut slid = 0;
            for shift in (0..4).map(|line| line * table.stride) {
                let (line, points) = table.lines
                    [((board >> shift & table.mask).wrapping_mul(table.gather) >> 48) as usize];
                slid |= line << shift;
                score += points;
            }
            if slid == board {
                return None;
            }
            board = spawn(slid, generator.next_u64());
        }
        Some(score)
    }
}

/// Adds a tile. The empty cell is found without a loop, because one multiplication numbers all the
/// empty cells.
fn spawn(board: u64, draw: u64) -> u64 {
    let is_zero = |cells: u64| !(cells | cells >> 1 | cells >> 2 | cells >> 3) & LOW_BITS;
    let empties = is_zero(board);
    let count = if board == 0 { 16 } else { empties.wrapping_mul(LOW_BITS) >> 60 };
    let place = ((draw >> 32) * count) >> 32;
    let cell = is_zero(empties.wrapping_mul(LOW_BITS << 4) ^ (place * LOW_BITS)) & empties;
    board | cell << u32::from((draw as u32) < 429_496_730)
}
