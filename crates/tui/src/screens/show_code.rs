//! Showing a share code, and copying, saving or printing it.

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_record::text::counted;
use replay2048_record::{Id, Overwrite, Replay, write_file};

use crate::background::task::Task;
use crate::context::Context;
use crate::draw::canvas::{Canvas, Tone};
use crate::input::typed_path;
use crate::screen::{Action, Screen};
use crate::widgets::bars::{self, Message};
use crate::widgets::text_field::TextField;

pub(super) struct ShowCode {
    id: Id,
    encoding: Task<String>,
    code: Option<String>,
    /// The name of a file to save the code in, while that is being typed.
    file_name: Option<TextField>,
}

impl ShowCode {
    pub(super) fn new(replay: Replay, context: &Context) -> Self {
        let id = replay.id();
        let encoding = context.spawn(move || replay.to_share_code());
        Self { id, encoding, code: None, file_name: None }
    }
}

/// Writes the code to a new file, and returns whether that worked.
fn save(code: &str, name: &str, context: &mut Context) -> bool {
    let path = typed_path::with_home(name.trim(), context.host.home.as_deref());
    let written = write_file(&path, format!("{code}\n").as_bytes(), Overwrite::Refuse);
    let path = std::path::absolute(&path).unwrap_or(path);
    match &written {
        Ok(()) => {
            let note = format!("The share code is in {}", path.display());
            context.show_message(&note);
            context.summary.notes.push(note);
        }
        Err(error) => context.show_error(format!("Cannot write {}: {error}.", path.display())),
    }
    written.is_ok()
}

impl Screen for ShowCode {
    fn min_size(&self) -> Vec2 {
        Vec2::new(40, 8)
    }

    fn tick(&mut self, context: &mut Context) {
        if let Some(code) = self.encoding.take() {
            (context.clipboard, self.code) = (Some(code.clone()), Some(code));
        }
    }

    fn draw(&self, canvas: &Canvas, context: &Context) {
        let Some(code) = &self.code else {
            bars::header(canvas, "Share code", Tone::Muted, "coding…");
            return bars::legend(canvas, &[("esc", "back")]);
        };
        // The code runs from edge to edge, so that selecting it with the mouse picks up nothing
        // else.
        let area = canvas.part((0, 2), canvas.size() - (0, 6));
        for (y, start) in (0..code.len()).step_by(area.width()).take(area.height()).enumerate() {
            area.print(0, y, Tone::Plain, &code[start..code.len().min(start + area.width())]);
        }
        let length = counted(code.len(), "character");
        if code.len() > area.width() * area.height() {
            bars::header(canvas, "Share code", Tone::Warning, &format!("the start of {length}"));
        } else {
            bars::header(canvas, "Share code", Tone::Muted, &length);
        }
        if self.file_name.is_some() {
            return bars::legend(canvas, &[("enter", "save"), ("esc", "cancel")]);
        }
        // A terminal never reports whether it copied the text, so the message cannot promise that
        // it did.
        let advice = if context.host.is_in_tmux {
            "tmux copies it only with set-clipboard on. If nothing pastes, press s or p."
        } else {
            "Your terminal was asked to copy it. If nothing pastes, press s or p."
        };
        bars::message(canvas, Tone::Plain, advice);
        let keys =
            [("s", "save to a file"), ("p", "print on leaving"), ("c", "copy"), ("esc", "back")];
        bars::legend(canvas, &keys);
    }

    fn messages(&self) -> Vec<Message<'_>> {
        self.file_name.iter().map(|field| Message::Field("Save as: ", field)).collect()
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        match (event, &self.code, &mut self.file_name) {
            (Event::Key(Key::Esc), _, Some(_)) => self.file_name = None,
            (Event::Key(Key::Enter), Some(code), Some(_)) => {
                self.file_name.take_if(|name| save(code, &name.text(), context));
            }
            (_, _, Some(field)) => field.on_event(event),
            (Event::Key(Key::Esc | Key::Enter), ..) => return Action::Back,
            (Event::Char('c'), ..) => context.clipboard.clone_from(&self.code),
            (Event::Char('s'), Some(_), _) => {
                self.file_name = Some(TextField::new(format!("code-{}.txt", self.id)));
            }
            (Event::Char('p'), Some(code), _) => {
                if !context.summary.notes.contains(code) {
                    context.summary.notes.push(code.clone());
                }
                context.show_message("The whole code will be printed when you quit, with q.");
            }
            _ => {}
        }
        Action::Stay
    }

    fn paste(&mut self, text: &str, _: &mut Context) -> Action {
        if let Some(field) = &mut self.file_name {
            field.paste(text);
        }
        Action::Stay
    }

    fn is_typing(&self) -> bool {
        self.file_name.is_some()
    }
}
