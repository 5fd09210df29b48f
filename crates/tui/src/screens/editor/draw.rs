//! What the editor shows.

use replay2048_core::InvalidSetUp;

use super::Editor;
use super::advice::Advice;
use super::layout::{self, ADVICE_ROW, Button, Layout, PANEL, VALUE_COLUMN, VALUE_WIDTH};
use crate::draw::canvas::{Canvas, Tone};
use crate::widgets::bars::{self, Message};
use crate::widgets::board::tile_chip;
use crate::widgets::directions;

impl Editor {
    pub(super) fn draw_all(&self, canvas: &Canvas) {
        bars::header(canvas, "Board editor", Tone::Muted, "the score starts at 0");
        let board = self.sketch.board();
        let Layout { grid, board_corner, panel_corner } = Layout::new(board.size(), canvas.size());
        let area = canvas.part(board_corner, grid.extent());
        grid.draw_with_cursor(&area, board, self.sketch.cursor());

        let panel = canvas.part(panel_corner, PANEL);
        self.draw_buttons(&panel);
        if let Some(adviser) = self.adviser.as_ref().filter(|_| board.check_set_up().is_ok()) {
            let area = panel.part((0, ADVICE_ROW), PANEL);
            match adviser.on(board) {
                Some(Advice { assessment, formation, .. }) => {
                    directions::draw_assessed(&area, assessment, formation.as_ref())
                }
                None => area.print_figure(0, "Thinking…", Tone::Muted, ""),
            }
        }
        let keys = [
            ("0-9 + -", "tile"),
            ("enter", "play"),
            ("d", "drill"),
            ("c", "copy"),
            ("x", "clear"),
            ("u", "undo"),
            ("esc", "back"),
            ("?", "help"),
        ];
        bars::legend(canvas, &keys);
    }

    fn draw_buttons(&self, panel: &Canvas) {
        let size = self.sketch.board().size();
        let settings = [
            ("Rows", size.rows().to_string(), "{ }"),
            ("Columns", size.columns().to_string(), "[ ]"),
            ("Rules", self.rules.to_string(), "m "),
        ];
        for (y, (label, value, keys)) in settings.into_iter().enumerate() {
            panel.print_figure(y, label, Tone::Muted, &format!("{keys} "));
            panel.print(VALUE_COLUMN, y, Tone::Strong, &format!("{value:^VALUE_WIDTH$}"));
        }
        for (button, area) in layout::buttons() {
            let (tone, label) = match button {
                Button::Tile(0) => (Tone::Plain, "empty".into()),
                Button::Tile(tile) => (Tone::Tile(tile.ilog2() as u8), tile_chip(tile)),
                Button::Rows(step) | Button::Columns(step) | Button::Rules(step) => {
                    (Tone::Accent, if step < 0 { " ‹" } else { " ›" }.into())
                }
            };
            panel.print(area.left(), area.top(), tone, &label);
        }
    }

    pub(super) fn status_message(&self) -> Option<Message<'_>> {
        let (tone, words) = match self.sketch.board().check_set_up() {
            Ok(()) => (Tone::Accent, self.adviser.as_ref()?.solving()?.to_string()),
            Err(InvalidSetUp::Empty) => (
                Tone::Plain,
                "Type a tile, such as 2 or 128, or click one, or paste a board.".into(),
            ),
            Err(invalid) => (Tone::Warning, format!("Not playable: {invalid}.")),
        };
        Some(Message::Line(tone, words))
    }
}
