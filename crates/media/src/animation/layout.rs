//! Where things go in a GIF, in pixels.

use replay2048_core::Size;

pub(super) const MARGIN: usize = 20;
pub(super) const LABEL_TOP: usize = 18;
pub(super) const FIGURE_TOP: usize = 35;
pub(super) const TRACK_HEIGHT: usize = 6;
const BOARD_TOP: usize = 84;
const FOOTER: usize = 46;
/// This width leaves room for the largest score beside the largest move number.
const MIN_WIDTH: usize = 400;

pub(super) struct Layout {
    size: Size,
    pub(super) tile: usize,
    gap: usize,
}

impl Layout {
    pub(super) fn new(size: Size) -> Self {
        let (tile, gap) = match size.rows().max(size.columns()) {
            ..=3 => (116, 12),
            4 => (92, 10),
            5 => (76, 8),
            6 => (66, 8),
            _ => (58, 6),
        };
        Self { size, tile, gap }
    }

    pub(super) fn width(&self) -> usize {
        MIN_WIDTH.max(self.board_width() + 2 * MARGIN)
    }

    pub(super) fn height(&self) -> usize {
        BOARD_TOP + self.board_height() + FOOTER
    }

    pub(super) fn board_width(&self) -> usize {
        self.size.columns() * (self.tile + self.gap) + self.gap
    }

    pub(super) fn board_height(&self) -> usize {
        self.size.rows() * (self.tile + self.gap) + self.gap
    }

    pub(super) fn board_corner(&self) -> (usize, usize) {
        ((self.width() - self.board_width()) / 2, BOARD_TOP)
    }

    pub(super) fn tile_radius(&self) -> f32 {
        self.tile as f32 * 0.11
    }

    pub(super) fn board_radius(&self) -> f32 {
        self.tile_radius() + self.gap as f32 * 0.7
    }

    pub(super) fn centre(&self, cell: usize) -> (usize, usize) {
        let ((left, top), (row, column)) = (self.board_corner(), self.size.locate(cell));
        let offset = |index: usize| self.gap + index * (self.tile + self.gap) + self.tile / 2;
        (left + offset(column), top + offset(row))
    }

    pub(super) fn track_width(&self) -> usize {
        self.width() - 2 * MARGIN
    }

    pub(super) fn track_corner(&self) -> (usize, usize) {
        (MARGIN, self.height() - (FOOTER + TRACK_HEIGHT) / 2)
    }
}
