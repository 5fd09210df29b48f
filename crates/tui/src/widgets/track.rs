//! The timeline bar: which column is which move, how it is drawn, and the ways to seek along it.

use cursive::Vec2;
use cursive::event::{Event, Key, MouseButton, MouseEvent};
use replay2048_core::Direction;
use replay2048_record::Timeline;

use super::board::{notable_milestones, tile_label};
use super::playback::Playback;
use crate::draw::canvas::{Canvas, Tone};
use crate::input::keys;

const LEFT_MARGIN: usize = 2;
/// The columns on the right that show the speed.
const RIGHT_MARGIN: usize = 11;
/// The rows above the bar, which hold the graph and the markers.
pub(crate) const ROWS_ABOVE: usize = 3;

#[derive(Clone, Copy)]
pub(crate) struct Track {
    pub(crate) y: usize,
    width: usize,
    moves: usize,
}

impl Track {
    pub(crate) fn on_screen(screen: Vec2, moves: usize) -> Self {
        Self {
            y: screen.y.saturating_sub(3),
            width: screen.x.saturating_sub(LEFT_MARGIN + RIGHT_MARGIN).max(2),
            moves,
        }
    }

    pub(crate) fn right(self) -> usize {
        LEFT_MARGIN + self.width
    }

    pub(crate) fn column_of(self, at: usize) -> usize {
        LEFT_MARGIN
            + (at.min(self.moves) as f64 / self.moves.max(1) as f64 * (self.width - 1) as f64)
                .round() as usize
    }

    fn move_at(self, column: usize) -> usize {
        let share =
            column.saturating_sub(LEFT_MARGIN).min(self.width - 1) as f64 / (self.width - 1) as f64;
        (share * self.moves as f64).round() as usize
    }

    fn is_near(self, position: Vec2) -> bool {
        (self.y.saturating_sub(ROWS_ABOVE)..=self.y + 1).contains(&position.y)
            && position.x <= self.right()
    }

    pub(crate) fn draw_progress(self, canvas: &Canvas, at: usize) {
        let head = self.column_of(at);
        canvas.print(LEFT_MARGIN, self.y, Tone::Accent, &"━".repeat(head - LEFT_MARGIN));
        canvas.print(head, self.y, Tone::Muted, &"─".repeat(self.right() - head));
    }

    /// Draws the milestones and the bookmarks.
    pub(crate) fn draw_markers(self, canvas: &Canvas, timeline: &Timeline) {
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
    }

    pub(crate) fn draw_head(self, canvas: &Canvas, at: usize, playback: &Playback) {
        canvas.print(self.column_of(at), self.y - 1, Tone::Strong, "▼");
        canvas.print(self.right() + 2, self.y, Tone::Strong, &playback.describe());
    }
}

/// Turns keys and the mouse into positions on a track.
#[derive(Default)]
pub(crate) struct Seeker {
    is_dragging: bool,
}

impl Seeker {
    /// The position, from 0 to `last`, that an event asks for.
    pub(crate) fn target(
        &mut self,
        event: &Event,
        at: usize,
        last: usize,
        screen: Vec2,
    ) -> Option<usize> {
        let by = |moves: isize| at.saturating_add_signed(moves).min(last);
        Some(match (event, keys::navigation(event)) {
            (_, Some(Direction::Left)) | (Event::Mouse { event: MouseEvent::WheelUp, .. }, _) => {
                by(-1)
            }
            (_, Some(Direction::Right))
            | (Event::Mouse { event: MouseEvent::WheelDown, .. }, _) => by(1),
            (_, Some(Direction::Up)) => by(-10),
            (_, Some(Direction::Down)) => by(10),
            (Event::Key(Key::PageUp), _) => by(-100),
            (Event::Key(Key::PageDown), _) => by(100),
            (Event::Key(Key::Home), _) => 0,
            (Event::Key(Key::End), _) => last,
            (Event::Char(digit), _) => last * digit.to_digit(10)? as usize / 10,
            (&Event::Mouse { event, position, .. }, _) => {
                let track = Track::on_screen(screen, last);
                match event {
                    MouseEvent::Press(MouseButton::Left) => {
                        self.is_dragging = track.is_near(position)
                    }
                    MouseEvent::Hold(_) => {}
                    _ => return None,
                }
                if !self.is_dragging {
                    return None;
                }
                track.move_at(position.x)
            }
            _ => return None,
        })
    }
}
