//! Slides on 4x4 with their points, which the frozen network adds to its estimates.

use std::sync::LazyLock;

use replay2048_core::{Board, Direction, PackedBoard, Size};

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
    #[inline(always)]
    pub(crate) fn all(&self, board: PackedBoard) -> [(PackedBoard, f32); 4] {
        let both_ways = |board: PackedBoard| {
            let (mut left, mut right, mut points) = (0, 0, 0.0);
            for shift in [0, 16, 32, 48] {
                let row = self.0[usize::from((board.0 >> shift) as u16)];
                left |= u64::from(row.left) << shift;
                right |= u64::from(row.right) << shift;
                points += row.points;
            }
            (PackedBoard(left), PackedBoard(right), points)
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
                (PackedBoard::pack(&slide.board.exponents()[..4]).0 as u16, slide.merged as f32)
            }
            None => (row, 0.0),
        };
        let ((left, points), (right, _)) = (slid(Direction::Left), slid(Direction::Right));
        Self { left, right, points }
    }
}
