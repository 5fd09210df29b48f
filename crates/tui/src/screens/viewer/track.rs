//! The timeline bar: which column is which move, and how it is drawn.

use cursive::Vec2;
use replay2048_record::Timeline;

use crate::canvas::{Canvas, Tone};
use crate::widgets::board::{notable_milestones, tile_label};

const LEFT: usize = 2;
/// Room on the right for the speed.
const RIGHT: usize = 11;
/// The rows above the bar, for what is drawn along it.
pub(super) const ROWS_ABOVE: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Track {
    pub(super) y: usize,
    width: usize,
    moves: usize,
}

impl Track {
    pub(super) fn on_screen(screen: Vec2, moves: usize) -> Self {
        Self {
            y: screen.y.saturating_sub(3),
            width: screen.x.saturating_sub(LEFT + RIGHT).max(2),
            moves,
        }
    }

    pub(super) fn right(self) -> usize {
        LEFT + self.width
    }

    pub(super) fn column_of(self, at: usize) -> usize {
        LEFT + (at.min(self.moves) as f64 / self.moves.max(1) as f64 * (self.width - 1) as f64)
            .round() as usize
    }

    pub(super) fn move_at(self, column: usize) -> usize {
        let share =
            column.saturating_sub(LEFT).min(self.width - 1) as f64 / (self.width - 1) as f64;
        (share * self.moves as f64).round() as usize
    }

    pub(super) fn is_near(self, position: Vec2) -> bool {
        (self.y.saturating_sub(ROWS_ABOVE)..=self.y + 1).contains(&position.y)
            && position.x <= self.right()
    }

    pub(super) fn draw(self, canvas: &Canvas, timeline: &Timeline, at: usize) {
        let head = self.column_of(at);
        canvas.print(LEFT, self.y, Tone::Accent, &"━".repeat(head - LEFT));
        canvas.print(head, self.y, Tone::Muted, &"─".repeat(self.right() - head));
        // The largest tiles get their labels first.
        let mut free = self.right() + 1;
        for milestone in notable_milestones(timeline).iter().rev() {
            let (x, exponent) = (self.column_of(milestone.at), milestone.tile.ilog2() as u8);
            let label = tile_label(exponent, 5);
            let start = x.min(self.right().saturating_sub(label.len()));
            if start + label.len() < free {
                canvas.print(start, self.y, Tone::Tile(exponent), &label);
                free = start;
            }
        }
        for bookmark in timeline.replay().bookmarks() {
            canvas.print(self.column_of(bookmark.at), self.y - 1, Tone::Good, "◆");
        }
        canvas.print(head, self.y - 1, Tone::Strong, "▼");
    }
}
