//! A screen that is one form, which Enter submits and Esc leaves.

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_library::Theme;

use crate::context::Context;
use crate::draw::canvas::Canvas;
use crate::screen::{Action, Screen};
use crate::widgets::form::{Field, Form};

pub(super) struct Settings<const FIELDS: usize> {
    pub(super) title: &'static str,
    /// What Enter does, for the legend.
    pub(super) enter_does: &'static str,
    pub(super) space_submits: bool,
    pub(super) form: Form<FIELDS>,
    /// Acts on the form. An error is a sentence for the user, and keeps the form open.
    pub(super) submit: fn(&[Field; FIELDS], &mut Context) -> Result<Action, String>,
    /// The theme to preview, if the form chooses one.
    pub(super) theme: fn(&[Field; FIELDS]) -> Option<Theme>,
}

impl<const FIELDS: usize> Screen for Settings<FIELDS> {
    fn min_size(&self) -> Vec2 {
        Form::<FIELDS>::MIN_SIZE
    }

    fn draw(&self, canvas: &Canvas, _: &Context) {
        self.form.draw(canvas, self.title, self.enter_does);
    }

    fn theme(&self, context: &Context) -> Theme {
        (self.theme)(&self.form.fields).unwrap_or(context.options.theme)
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        let submits =
            *event == Event::Key(Key::Enter) || (self.space_submits && *event == Event::Char(' '));
        if *event == Event::Key(Key::Esc) {
            return Action::Back;
        } else if !submits {
            self.form.on_event(event);
            return Action::Stay;
        }
        (self.submit)(&self.form.fields, context).unwrap_or_else(|error| {
            context.show_error(error);
            Action::Stay
        })
    }

    fn paste(&mut self, text: &str, _: &mut Context) -> Action {
        self.form.paste(text);
        Action::Stay
    }

    fn is_typing(&self) -> bool {
        self.form.is_typing()
    }
}
