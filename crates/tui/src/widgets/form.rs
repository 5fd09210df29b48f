//! A column of settings, each a choice or a line of text.

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_core::Direction;

use super::bars;
use super::text_field::TextField;
use crate::draw::canvas::{Canvas, Tone};
use crate::input::keys;

const WIDTH: usize = 44;
const VALUE_COLUMN: usize = 16;

pub(crate) struct Field {
    label: &'static str,
    help: &'static str,
    value: Value,
}

enum Value {
    Choice { names: Vec<String>, chosen: usize },
    Text { field: TextField, placeholder: &'static str },
}

impl Field {
    pub(crate) fn choice<T: ToString>(
        label: &'static str,
        help: &'static str,
        names: impl IntoIterator<Item = T>,
        chosen: usize,
    ) -> Self {
        Self {
            label,
            help,
            value: Value::Choice {
                names: names.into_iter().map(|name| name.to_string()).collect(),
                chosen,
            },
        }
    }

    pub(crate) fn switch(label: &'static str, help: &'static str, is_on: bool) -> Self {
        Self::choice(label, help, ["off", "on"], is_on.into())
    }

    pub(crate) fn text(
        label: &'static str,
        help: &'static str,
        text: &str,
        placeholder: &'static str,
    ) -> Self {
        Self { label, help, value: Value::Text { field: TextField::new(text), placeholder } }
    }

    pub(crate) fn chosen(&self) -> usize {
        match self.value {
            Value::Choice { chosen, .. } => chosen,
            Value::Text { .. } => 0,
        }
    }

    pub(crate) fn is_on(&self) -> bool {
        self.chosen() == 1
    }

    pub(crate) fn typed(&self) -> String {
        match &self.value {
            Value::Choice { .. } => String::new(),
            Value::Text { field, .. } => field.text().trim().into(),
        }
    }
}

pub(crate) struct Form<const FIELDS: usize> {
    pub(crate) fields: [Field; FIELDS],
    selected: usize,
}

impl<const FIELDS: usize> Form<FIELDS> {
    pub(crate) const MIN_SIZE: Vec2 = Vec2 { x: WIDTH + 2, y: FIELDS + 6 };

    pub(crate) fn new(fields: [Field; FIELDS]) -> Self {
        Self { fields, selected: 0 }
    }

    pub(crate) fn is_typing(&self) -> bool {
        matches!(self.fields[self.selected].value, Value::Text { .. })
    }

    pub(crate) fn on_event(&mut self, event: &Event) {
        let is_text = self.is_typing() && matches!(event, Event::Char(_));
        let direction = if is_text { None } else { keys::navigation(event) };
        match (event, direction, &mut self.fields[self.selected].value) {
            (Event::Shift(Key::Tab), ..) | (_, Some(Direction::Up), _) => {
                self.selected = (self.selected + FIELDS - 1) % FIELDS
            }
            (Event::Key(Key::Tab), ..) | (_, Some(Direction::Down), _) => {
                self.selected = (self.selected + 1) % FIELDS
            }
            (_, _, Value::Text { field, .. }) => field.on_event(event),
            (_, Some(Direction::Left), Value::Choice { names, chosen }) => {
                *chosen = (*chosen + names.len() - 1) % names.len()
            }
            (Event::Char(' '), _, Value::Choice { names, chosen })
            | (_, Some(Direction::Right), Value::Choice { names, chosen }) => {
                *chosen = (*chosen + 1) % names.len();
            }
            _ => {}
        }
    }

    pub(crate) fn paste(&mut self, text: &str) {
        if let Value::Text { field, .. } = &mut self.fields[self.selected].value {
            field.paste(text);
        }
    }

    pub(crate) fn draw(&self, canvas: &Canvas, title: &str, enter_does: &str) {
        let pitch = if canvas.height() >= 2 * FIELDS + 8 { 2 } else { 1 };
        let page = canvas.part((0, 0), canvas.size() - (0, 2)).centre((WIDTH, FIELDS * pitch + 4));
        page.print(1, 0, Tone::Strong, title);
        page.print(0, 1, Tone::Muted, &"─".repeat(WIDTH));
        let area = page.part((0, 1 + pitch), page.size());
        for (index, field) in self.fields.iter().enumerate() {
            let (y, is_selected) = (index * pitch, index == self.selected);
            let (tone, pointer) =
                if is_selected { (Tone::Selected, '▶') } else { (Tone::Plain, ' ') };
            area.print(0, y, tone, &format!(" {pointer} {:<11}", field.label));
            match &field.value {
                Value::Choice { names, chosen } if is_selected => {
                    area.print(VALUE_COLUMN, y, Tone::Accent, &format!("‹ {} ›", names[*chosen]));
                }
                Value::Choice { names, chosen } => {
                    area.print(VALUE_COLUMN + 2, y, Tone::Strong, &names[*chosen]);
                }
                Value::Text { field, placeholder } if is_selected => {
                    field.draw(&area, VALUE_COLUMN + 2, y);
                    if field.text().is_empty() {
                        area.print(VALUE_COLUMN + 4, y, Tone::Muted, placeholder);
                    }
                }
                Value::Text { field, placeholder } if field.text().is_empty() => {
                    area.print(VALUE_COLUMN + 2, y, Tone::Muted, placeholder);
                }
                Value::Text { field, .. } => {
                    area.print(VALUE_COLUMN + 2, y, Tone::Strong, &field.text());
                }
            }
        }
        area.print(1, area.height() - 1, Tone::Muted, self.fields[self.selected].help);
        bars::legend(
            canvas,
            &[("enter", enter_does), ("↑↓", "choose"), ("←→", "change"), ("esc", "cancel")],
        );
    }
}
