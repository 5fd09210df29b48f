use cursive::event::{Event, Key};
use replay2048_record::text::is_unprintable;
use unicode_width::UnicodeWidthChar;

use crate::canvas::{Canvas, Tone};

/// A line being typed.
#[derive(Clone, Default)]
pub(crate) struct TextField {
    pub(crate) text: String,
}

impl TextField {
    pub(crate) fn new(text: impl Into<String>) -> Self {
        Self { text: text.into() }
    }

    pub(crate) fn on_event(&mut self, event: &Event) {
        match event {
            Event::Char(symbol) if !is_unprintable(*symbol) => self.text.push(*symbol),
            Event::Key(Key::Backspace) => {
                self.text.pop();
            }
            Event::CtrlChar('u') => self.text.clear(),
            _ => {}
        }
    }

    pub(crate) fn paste(&mut self, text: &str) {
        self.text.push_str(text.trim().replace(is_unprintable, " ").as_str());
    }

    /// Draws as much of the end as fits, and a cursor.
    pub(crate) fn draw(&self, canvas: &Canvas, x: usize, y: usize) {
        let mut used = x + 1;
        let shown = self.text.char_indices().rev().take_while(|(_, symbol)| {
            used += symbol.width().unwrap_or(1);
            used <= canvas.width()
        });
        let start = shown.last().map_or(self.text.len(), |(offset, _)| offset);
        let end = canvas.print(x, y, Tone::Strong, &self.text[start..]);
        canvas.print(end, y, Tone::Accent, "▏");
    }
}
