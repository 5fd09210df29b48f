//! A 4x4 board in 64 bits, for searching. The trainer shares this file.

use std::sync::LazyLock;

use replay2048_core::{Board, Direction, Size};

/// The largest exponent that four bits hold. Two of them merge into one more of the same.
pub(crate) const TOP: u8 = 15;

/// Four bits for each cell's exponent, the first cell lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Bits(pub(crate) u64);

#[derive(Clone, Copy, Default)]
struct Row {
    left: u16,
    right: u16,
    /// The same either way.
    points: f32,
}

/// What becomes of every possible row, worked out by the plain rule.
pub(crate) struct Slides(Box<[Row; 1 << 16]>);

impl Slides {
    pub(crate) fn get() -> &'static Self {
        static SLIDES: LazyLock<Slides> = LazyLock::new(|| {
            let rows: Vec<Row> = (0..=u16::MAX).map(Row::new).collect();
            Slides(rows.try_into().unwrap_or_else(|_| unreachable!("there is a row for each u16")))
        });
        &SLIDES
    }

    /// The board after each direction's slide, with its points. A blocked one is unchanged.
    #[inline]
    pub(crate) fn all(&self, board: Bits) -> [(Bits, f32); 4] {
        let both_ways = |board: Bits| {
            let (mut left, mut right, mut points) = (0, 0, 0.0);
            for shift in [0, 16, 32, 48] {
                let row = self.0[usize::from((board.0 >> shift) as u16)];
                left |= u64::from(row.left) << shift;
                right |= u64::from(row.right) << shift;
                points += row.points;
            }
            (Bits(left), Bits(right), points)
        };
        let ((left, right, sideways), (up, down, upright)) =
            (both_ways(board), both_ways(board.transposed()));
        [
            (up.transposed(), upright),
            (right, sideways),
            (down.transposed(), upright),
            (left, sideways),
        ]
    }
}

impl Row {
    fn new(row: u16) -> Self {
        let tiles: [u64; 8] =
            std::array::from_fn(|cell| 1 << (u32::from(row) >> (4 * cell) & 15) & !1);
        let board = Size::new(2, 4)
            .and_then(|size| Board::from_tiles(size, &tiles).ok())
            .expect("these are tiles");
        let slid = |direction: Direction| match board.slide(direction) {
            Some(slide) => {
                (Bits::pack(&slide.board.exponents()[..4]).0 as u16, slide.merged as f32)
            }
            None => (row, 0.0),
        };
        let ((left, points), (right, _)) = (slid(Direction::Left), slid(Direction::Right));
        Self { left, right, points }
    }
}

impl Bits {
    pub(crate) fn pack(exponents: &[u8]) -> Self {
        Self(
            exponents
                .iter()
                .rev()
                .fold(0, |bits, &exponent| bits << 4 | u64::from(exponent.min(TOP))),
        )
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
    fn transposed(self) -> Self {
        self.swapped(12, 0x0000_f0f0_0000_f0f0).swapped(24, 0x0000_0000_ff00_ff00)
    }

    /// The board under all eight turns and reflections.
    #[inline]
    pub(crate) fn symmetries(self) -> [Self; 8] {
        let [a, b] = [self, self.transposed()];
        let [c, d] = [a, b]
            .map(|board| board.swapped(4, 0x0f0f_0f0f_0f0f_0f0f).swapped(8, 0x00ff_00ff_00ff_00ff));
        let [e, f, g, h] = [a, b, c, d]
            .map(|board| Self(board.0.rotate_left(32)).swapped(16, 0x0000_ffff_0000_ffff));
        [a, b, c, d, e, f, g, h]
    }
}
