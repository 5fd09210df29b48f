//! A one-line text field.
//!
//! cursive's `EditView` holds the text and the cursor, and does the editing. The field is drawn
//! here, through the [`Canvas`], which replaces control characters and knows the palette.

use std::sync::Arc;

use cursive::View;
use cursive::event::Event;
use cursive::utils::lines::simple::{simple_prefix, simple_suffix};
use cursive::views::EditView;
use replay2048_record::text::{is_unprintable, printable};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::draw::canvas::{Canvas, Tone};

#[derive(Default)]
pub(crate) struct TextField(EditView);

impl TextField {
    pub(crate) fn new(text: impl Into<String>) -> Self {
        Self(EditView::new().content(text))
    }

    pub(crate) fn text(&self) -> Arc<String> {
        self.0.get_content()
    }

    pub(crate) fn on_event(&mut self, event: &Event) {
        match event {
            Event::Char(symbol) if is_unprintable(*symbol) => {}
            Event::Mouse { .. } => {}
            Event::CtrlChar('u') => *self = Self::default(),
            _ => drop(self.0.on_event(event.clone())),
        }
    }

    /// Inserts text at the cursor, as one line.
    pub(crate) fn paste(&mut self, pasted: &str) {
        let pasted = pasted.trim().replace(is_unprintable, " ");
        let (mut text, cursor) = (self.text().to_string(), self.0.get_cursor());
        text.insert_str(cursor, &pasted);
        self.0.set_content(text);
        self.0.set_cursor(cursor + pasted.len());
    }

    /// Draws as much around the cursor as fits.
    pub(crate) fn draw(&self, canvas: &Canvas, x: usize, y: usize) {
        let (text, room) = (self.text(), canvas.width().saturating_sub(x));
        let (before, rest) = text.split_at(self.0.get_cursor());
        // The cursor covers a character and the marks that combine with it.
        let next = rest.char_indices().skip(1).find(|(_, symbol)| symbol.width() != Some(0));
        let (under, after) = rest.split_at(next.map_or(rest.len(), |(offset, _)| offset));
        let under = printable(if under.is_empty() { " " } else { under });
        let (before, after) = (printable(before), printable(after));

        let room = room.saturating_sub(under.width());
        let room_before = room - simple_prefix(&after, room / 2).width;
        let before = &before[before.len() - simple_suffix(&before, room_before).length..];
        let x = canvas.print(x, y, Tone::Strong, before);
        let x = canvas.print(x, y, Tone::Selected, &under);
        canvas.print(x, y, Tone::Strong, &after);
    }
}
