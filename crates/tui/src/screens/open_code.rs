//! Opening a share code, a game's link or a file.

use cursive::Vec2;
use cursive::event::{Event, Key};

use crate::context::Context;
use crate::draw::canvas::{Canvas, Tone};
use crate::screen::{Action, Route, Screen};
use crate::screens::pasted::{self, NotOpened};
use crate::widgets::bars;
use crate::widgets::text_field::TextField;

#[derive(Default)]
pub(super) struct OpenCode(TextField);

impl OpenCode {
    fn open_field(&self, context: &Context) -> Result<Route, NotOpened> {
        pasted::open(&self.0.text(), context.host.home.as_deref())
    }

    fn open_or_report(
        &mut self,
        opened: Result<Route, NotOpened>,
        context: &mut Context,
    ) -> Action {
        match opened {
            Ok(route) => Action::Replace(route),
            Err(error) => {
                context.show_error(format!("Cannot open that: {error}."));
                if !error.is_worth_editing() {
                    self.0 = TextField::default();
                }
                Action::Stay
            }
        }
    }
}

impl Screen for OpenCode {
    fn min_size(&self) -> Vec2 {
        Vec2::new(48, 8)
    }

    fn draw(&self, canvas: &Canvas, _: &Context) {
        bars::header(canvas, "Open a code, a link or a file", Tone::Muted, "");
        let area = canvas.centre((canvas.width().min(72) - 4, 3));
        area.print(0, 0, Tone::Muted, "Paste a code, link or path, or drag a file.");
        self.0.draw(&area, 0, 2);
        bars::legend(canvas, &[("enter", "open"), ("ctrl-u", "clear"), ("esc", "cancel")]);
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        match event {
            Event::Key(Key::Esc) => return Action::Back,
            Event::Key(Key::Enter) => {
                return self.open_or_report(self.open_field(context), context);
            }
            _ => self.0.on_event(event),
        }
        Action::Stay
    }

    /// The pasted text is first tried by itself, with its line breaks, and then joined to what the
    /// field already holds.
    fn paste(&mut self, text: &str, context: &mut Context) -> Action {
        let is_alone = self.0.text().is_empty();
        self.0.paste(text);
        let opened = pasted::open(text, context.host.home.as_deref())
            .or_else(|error| if is_alone { Err(error) } else { self.open_field(context) });
        self.open_or_report(opened, context)
    }

    fn is_typing(&self) -> bool {
        true
    }
}
