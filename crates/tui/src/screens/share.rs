//! Showing a share code, and opening one.

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_record::text::counted;
use replay2048_record::{ErrorKind, ReadError, Replay};

use super::viewer::Viewer;
use super::{Action, Screen};
use crate::Watch;
use crate::canvas::{Canvas, Tone};
use crate::context::Context;
use crate::task::Task;
use crate::widgets::bars;
use crate::widgets::text_field::TextField;

const LEAST_SIZE: Vec2 = Vec2 { x: 40, y: 8 };

pub(super) struct ShowCode {
    coding: Task<String>,
    code: Option<String>,
}

impl ShowCode {
    pub(super) fn new(replay: Replay, context: &Context) -> Self {
        Self { coding: context.spawn(move || replay.to_share_code()), code: None }
    }
}

impl Screen for ShowCode {
    fn least_size(&self) -> Vec2 {
        LEAST_SIZE
    }

    fn tick(&mut self, context: &mut Context) {
        if let Some(code) = self.coding.take() {
            (context.clipboard, self.code) = (Some(code.clone()), Some(code));
        }
    }

    fn draw(&self, canvas: &Canvas, _: &Context) {
        bars::legend(canvas, &[("c", "copy again"), ("esc", "back")]);
        let Some(code) = &self.code else {
            return bars::header(canvas, "Share code", Tone::Muted, "coding…");
        };
        bars::header(canvas, "Share code", Tone::Muted, &counted(code.len(), "character"));
        // Edge to edge, so that selecting it by hand picks up nothing else.
        let area = canvas.part((0, 2), canvas.size() - (0, 5));
        for (y, start) in (0..code.len()).step_by(area.width()).take(area.height()).enumerate() {
            area.print(0, y, Tone::Plain, &code[start..code.len().min(start + area.width())]);
        }
        if code.len() > area.width() * area.height() {
            bars::message(
                canvas,
                Tone::Warning,
                "Only its start fits here. All of it was sent to the clipboard.",
            );
        } else {
            bars::message(
                canvas,
                Tone::Good,
                "Sent to the clipboard, if your terminal allows that.",
            );
        }
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        match event {
            Event::Key(Key::Esc | Key::Enter) => return Action::Back,
            Event::Char('c') => context.clipboard.clone_from(&self.code),
            _ => {}
        }
        Action::Stay
    }
}

/// Opens pasted text in the viewer, whatever form it is in.
pub(super) fn viewer_of(text: &str, context: &mut Context) -> Result<Box<dyn Screen>, ReadError> {
    let opened = replay2048_record::decode(text.as_bytes())?;
    Ok(Box::new(Viewer::watch(Watch::new(opened), context)))
}

#[derive(Default)]
pub(super) struct OpenCode(TextField);

impl OpenCode {
    fn open(&mut self, context: &mut Context) -> Action {
        viewer_of(&self.0.text, context).map(Action::Replace).unwrap_or_else(|error| {
            context.complain(format!("Cannot open that: {error}."));
            // The rest of a wrapped code may be on its way.
            if error.kind() != ErrorKind::Truncated {
                self.0.text.clear();
            }
            Action::Stay
        })
    }
}

impl Screen for OpenCode {
    fn least_size(&self) -> Vec2 {
        LEAST_SIZE
    }

    fn draw(&self, canvas: &Canvas, _: &Context) {
        bars::header(canvas, "Open a share code", Tone::Muted, "");
        let area = canvas.centre((canvas.width().min(72) - 4, 3));
        area.print(0, 0, Tone::Muted, "Paste a code that starts with r2048.");
        self.0.draw(&area, 0, 2);
        bars::legend(canvas, &[("enter", "open"), ("ctrl-u", "clear"), ("esc", "cancel")]);
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        match event {
            Event::Key(Key::Esc) => return Action::Back,
            Event::Key(Key::Enter) => return self.open(context),
            _ => self.0.on_event(event),
        }
        Action::Stay
    }

    fn paste(&mut self, text: &str, context: &mut Context) -> Action {
        self.0.text.push_str(text);
        self.open(context)
    }

    fn is_typing(&self) -> bool {
        true
    }
}
