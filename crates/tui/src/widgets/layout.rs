//! Fitting boards and a side panel into the window.

use cursive::Vec2;
use replay2048_core::Size;

use super::board::Grid;
use crate::draw::canvas::Canvas;

const GAP: usize = 2;

/// Boards side by side, with a panel on their right.
#[derive(Clone, Copy)]
pub(crate) struct Stage {
    pub(crate) size: Size,
    pub(crate) boards: usize,
    /// The panel's width, and its least height.
    pub(crate) panel: Vec2,
}

/// Where a [`Stage`]'s parts are drawn.
pub(crate) struct StageAreas<'a> {
    pub(crate) grid: Grid,
    /// The area of each board. It includes the row below, for a caption, where there is room.
    pub(crate) boards: Vec<Canvas<'a>>,
    pub(crate) panel: Canvas<'a>,
}

impl Stage {
    pub(crate) fn min_size(self) -> Vec2 {
        self.extent(Grid::smallest(self.size))
    }

    fn extent(self, grid: Grid) -> Vec2 {
        Vec2::new(
            self.boards * (grid.extent().x + GAP) + self.panel.x + 1,
            grid.extent().y.max(self.panel.y),
        )
    }

    pub(crate) fn place<'a>(self, area: &Canvas<'a>) -> StageAreas<'a> {
        const FULL_PANEL: usize = 17;
        let board_width =
            (area.width().saturating_sub(self.panel.x + 1) / self.boards).saturating_sub(GAP);
        let grid = Grid::fitting(self.size, Vec2::new(board_width, area.height()));
        let captions = usize::from(self.boards > 1);
        let used = (self.extent(grid) + (0, captions)).or_max((0, FULL_PANEL)).or_min(area.size());
        let gap = GAP + ((area.width().saturating_sub(used.x)) / 4 / self.boards).min(4);
        let stage = area.centre(used + (self.boards * (gap - GAP), 0));
        let pitch = grid.extent().x + gap;
        StageAreas {
            grid,
            boards: (0..self.boards)
                .map(|index| stage.part((index * pitch, 0), grid.extent() + (0, 1)))
                .collect(),
            panel: stage.part((self.boards * pitch, 1), (self.panel.x, used.y - 1)),
        }
    }
}
