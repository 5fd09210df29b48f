//! Where the editor's parts are, for drawing them and for the mouse alike.

use cursive::{Rect, Vec2};
use replay2048_core::Size;

use super::sketch;
use crate::widgets::board::Grid;

pub(super) const PANEL: Vec2 = Vec2 { x: 28, y: 15 };
/// The panel's row at which each direction's worth starts.
pub(super) const ADVICE_ROW: usize = 10;
/// The rows of the header, the message and the legend.
const ROWS_AROUND: usize = 3;
const GAP: usize = 3;
/// A setting's value stands between its two arrows.
pub(super) const VALUE_COLUMN: usize = 12;
pub(super) const VALUE_WIDTH: usize = 7;
const CHIP_WIDTH: usize = 7;
const CHIPS: Vec2 = Vec2 { x: 4, y: 5 };
const FIRST_CHIP_ROW: usize = 4;

/// Something in the panel to click.
#[derive(Clone, Copy)]
pub(super) enum Button {
    /// Adds this many rows, which is 1 or -1.
    Rows(isize),
    Columns(isize),
    Rules(isize),
    /// Puts this tile in the cell. 0 empties the cell.
    Tile(u64),
}

/// Each button, and its place in the panel.
pub(super) fn buttons() -> impl Iterator<Item = (Button, Rect)> {
    let settings = [Button::Rows, Button::Columns, Button::Rules].into_iter().enumerate();
    let arrows = settings.flat_map(|(y, setting)| {
        [(-1, VALUE_COLUMN - 3), (1, VALUE_COLUMN + VALUE_WIDTH)]
            .map(|(step, x)| (setting(step), Rect::from_size((x, y), (3, 1))))
    });
    let values = [0].into_iter().chain(sketch::tiles()).take(CHIPS.x * CHIPS.y);
    let chips = values.enumerate().map(|(index, tile)| {
        let corner = (index % CHIPS.x * CHIP_WIDTH, FIRST_CHIP_ROW + index / CHIPS.x);
        (Button::Tile(tile), Rect::from_size(corner, (CHIP_WIDTH - 1, 1)))
    });
    arrows.chain(chips)
}

pub(super) struct Layout {
    pub(super) grid: Grid,
    pub(super) board_corner: Vec2,
    pub(super) panel_corner: Vec2,
}

impl Layout {
    pub(super) fn min_size(size: Size) -> Vec2 {
        let board = Grid::smallest(size).extent();
        Vec2::new(board.x + GAP + PANEL.x + 2, board.y.max(PANEL.y + 1) + ROWS_AROUND)
    }

    /// Lays out the editor. The panel does not move when the board's size changes, so that an arrow
    /// can be clicked again.
    pub(super) fn new(size: Size, screen: Vec2) -> Self {
        let height = screen.y.saturating_sub(ROWS_AROUND);
        let widest = Grid::smallest(Size::new(2, Size::MAX_SIDE).unwrap_or(size)).extent().x;
        let width = screen.x.saturating_sub(GAP + PANEL.x + 2).min(widest.max(height * 9 / 4));
        let (room, left) =
            (Vec2::new(width, height), screen.x.saturating_sub(width + GAP + PANEL.x) / 2);
        let grid = Grid::fitting(size, room);
        Self {
            grid,
            board_corner: room.saturating_sub(grid.extent()) / 2 + (left, 1),
            panel_corner: Vec2::new(left + width + GAP, 1 + height.saturating_sub(PANEL.y) / 2),
        }
    }

    pub(super) fn cell_at(&self, position: Vec2) -> Option<usize> {
        self.grid.cell_at(position.checked_sub(self.board_corner)?)
    }

    pub(super) fn button_at(&self, position: Vec2) -> Option<Button> {
        let position = position.checked_sub(self.panel_corner)?;
        buttons().find(|(_, area)| area.contains(position)).map(|(button, _)| button)
    }
}
