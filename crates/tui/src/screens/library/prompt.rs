//! What the Library asks: a search, a title, tags, or whether to delete.

use cursive::event::{Event, Key};
use replay2048_library::{Change, Filter, ParseTagError};
use replay2048_record::text::counted;

use super::LibraryScreen;
use super::edits::Edit;
use super::rows::ChosenGames;
use crate::context::Context;
use crate::widgets::bars::Message;
use crate::widgets::text_field::TextField;

const MAX_TITLE_CHARS: usize = 100;

pub(super) enum Prompt {
    /// The search being typed, and the earlier search that Esc restores.
    Search(TextField, String),
    Title(TextField, ChosenGames),
    Tags(TextField, ChosenGames),
    Delete(ChosenGames),
}

impl Prompt {
    pub(super) fn message(&self, is_in_bin: bool) -> Message<'_> {
        match self {
            Self::Search(field, _) => Message::Field("Search: ", field),
            Self::Title(field, _) => Message::Field("Title: ", field),
            Self::Tags(field, _) => Message::Field("Tags: ", field),
            Self::Delete(chosen) => {
                let games = match chosen.games().len() {
                    1 => "this game".into(),
                    count => counted(count, "game"),
                };
                let how = if is_in_bin { "for good" } else { "into the bin" };
                Message::Question(format!("Delete {games} {how}?"))
            }
        }
    }

    pub(super) fn legend(&self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Search(..) => &[("enter", "done"), ("esc", "cancel")],
            Self::Title(..) => &[("enter", "save"), ("esc", "cancel")],
            Self::Tags(..) => &[
                ("word", "adds a tag"),
                ("-word", "removes it"),
                ("enter", "save"),
                ("esc", "cancel"),
            ],
            Self::Delete(_) => &[("y", "delete"), ("n", "keep")],
        }
    }

    fn field(&mut self) -> Option<&mut TextField> {
        match self {
            Self::Search(field, _) | Self::Title(field, _) | Self::Tags(field, _) => Some(field),
            Self::Delete(_) => None,
        }
    }
}

fn tag_changes(text: &str) -> Result<Vec<Change>, ParseTagError> {
    let change = |word: &str| {
        let change = if word.starts_with('-') { Change::Untag } else { Change::Tag };
        word.trim_start_matches('-').parse().map(change)
    };
    text.replace(',', " ").split_whitespace().map(change).collect()
}

impl LibraryScreen {
    pub(super) fn answer(&mut self, prompt: Prompt, event: &Event, context: &mut Context) {
        match (prompt, event) {
            (Prompt::Delete(chosen), Event::Char('y')) => {
                self.rows.remove(&chosen);
                let edit = if self.is_in_bin { Edit::DeleteForGood } else { Edit::Bin };
                self.edit(edit(chosen), context);
            }
            (Prompt::Search(_, earlier), Event::Key(Key::Esc)) => drop(self.search(&earlier)),
            (Prompt::Delete(_), _) | (_, Event::Key(Key::Esc)) => {}
            (prompt, Event::Key(Key::Enter)) => self.accept(prompt, context),
            (prompt, _) => {
                self.prompt = Some(prompt);
                self.type_with(|field| field.on_event(event));
            }
        }
    }

    /// Changes the answer being typed. The list follows a search as it is typed, but ignores a
    /// half-typed term.
    pub(super) fn type_with(&mut self, change: impl FnOnce(&mut TextField)) {
        if let Some(field) = self.prompt.as_mut().and_then(Prompt::field) {
            change(field);
        }
        if let Some(Prompt::Search(field, _)) = &self.prompt {
            let text = field.text();
            let (whole_terms, last) = text.rsplit_once(' ').unwrap_or(("", &text));
            let may_become_a_filter = Filter::KEYS.iter().any(|key| key.starts_with(last));
            if may_become_a_filter || self.search(&text).is_err() {
                let _ = self.search(whole_terms);
            }
        }
    }

    /// Acts on the answer. An invalid answer stays in the field, to be corrected.
    fn accept(&mut self, mut prompt: Prompt, context: &mut Context) {
        let text = prompt.field().map(|field| field.text()).unwrap_or_default();
        let changes = match prompt {
            Prompt::Title(..) if text.trim().chars().count() > MAX_TITLE_CHARS => {
                Err(format!("A title has at most {MAX_TITLE_CHARS} characters."))
            }
            Prompt::Title(..) => Ok(vec![Change::Title(text.trim().into())]),
            Prompt::Tags(..) => tag_changes(&text).map_err(|error| format!("Not saved: {error}.")),
            _ => self.search(&text).map(|()| Vec::new()).map_err(|error| format!("{error}.")),
        };
        match (changes, prompt) {
            (Ok(changes), Prompt::Title(_, chosen) | Prompt::Tags(_, chosen))
                if !changes.is_empty() =>
            {
                self.edit(Edit::Label(chosen, changes), context);
            }
            (Ok(_), _) => {}
            (Err(error), prompt) => {
                context.show_error(error);
                self.prompt = Some(prompt);
            }
        }
    }
}
