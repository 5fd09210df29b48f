//! Asking for a contest's link, and for a name if it needs one.

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_referee::client::Error;

use crate::background::task::Task;
use crate::context::Context;
use crate::draw::canvas::{Canvas, Tone};
use crate::screen::{Action, Route, Screen};
use crate::start::Contest;
use crate::start::joining::{self, Joined};
use crate::widgets::bars::{self, Message};
use crate::widgets::text_field::TextField;

#[derive(Default)]
pub(super) struct JoinContest {
    field: TextField,
    /// The contest that is being joined, or that a name is being asked for.
    contest: Option<Contest>,
    is_asking_name: bool,
    joining: Option<Task<Result<Joined, Error>>>,
    error: Option<String>,
}

impl JoinContest {
    pub(super) fn joining(contest: Contest, context: &Context) -> Self {
        let mut screen = Self::default();
        screen.join(contest, context);
        screen
    }

    pub(super) fn asking_name(contest: Contest, cause: &Error) -> Self {
        let mut screen = Self { contest: Some(contest), ..Self::default() };
        screen.on_refusal(cause);
        screen
    }

    fn join(&mut self, contest: Contest, context: &Context) {
        let (name, library) = (context.player().to_owned(), context.library.clone());
        (self.contest, self.error) = (Some(contest.clone()), None);
        self.joining = Some(context.spawn(move || joining::join(&contest, &name, &library)));
    }

    fn on_refusal(&mut self, error: &Error) {
        if joining::wants_another_name(error) && !self.is_asking_name {
            (self.is_asking_name, self.field) = (true, TextField::default());
        }
        self.error = (*error != Error::NeedsName).then(|| format!("Cannot join: {error}."));
    }

    /// The contest that Enter joins if nothing is typed.
    fn default_contest<'a>(&'a self, context: &'a Context) -> Option<&'a Contest> {
        self.contest.as_ref().or(context.last_contest.as_ref())
    }

    fn submit(&mut self, context: &Context) -> Action {
        let text = self.field.text();
        match (self.default_contest(context).cloned(), text.trim()) {
            (_, "") if self.is_asking_name => {}
            (Some(contest), name) if self.is_asking_name => {
                self.join(contest.player(name), context)
            }
            (Some(contest), "") => self.join(contest, context),
            (_, link) => match Route::to_link(link) {
                Ok(route) => return Action::Replace(route),
                Err(error) => self.error = Some(format!("Cannot join: {error}.")),
            },
        }
        Action::Stay
    }
}

impl Screen for JoinContest {
    fn min_size(&self) -> Vec2 {
        Vec2::new(48, 10)
    }

    fn draw(&self, canvas: &Canvas, context: &Context) {
        bars::header(canvas, "Play in a contest", Tone::Muted, "");
        let area = canvas.centre((canvas.width().min(72) - 4, 4));
        let prompt = match self.default_contest(context).map(|contest| contest.link.contest()) {
            _ if self.joining.is_some() => {
                area.print(0, 0, Tone::Muted, "Calling the referee…");
                return bars::legend(canvas, &[("esc", "cancel")]);
            }
            Some(name) if self.is_asking_name => {
                format!("Type your name for the standings of {name}.")
            }
            Some(name) => format!("Paste a contest's link, or press Enter for {name}."),
            None => "Paste the contest's link, or your own as a member.".into(),
        };
        area.print(0, 0, Tone::Muted, &prompt);
        self.field.draw(&area, 0, 2);
        bars::legend(canvas, &[("enter", "see the terms"), ("ctrl-u", "clear"), ("esc", "cancel")]);
    }

    fn messages(&self) -> Vec<Message<'_>> {
        self.error.iter().map(|error| Message::Line(Tone::Bad, error.clone())).collect()
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        match event {
            Event::Key(Key::Esc) => return Action::Back,
            _ if self.joining.is_some() => {}
            Event::Key(Key::Enter) => return self.submit(context),
            _ => self.field.on_event(event),
        }
        Action::Stay
    }

    fn paste(&mut self, text: &str, _: &mut Context) -> Action {
        match Route::to_link(text) {
            _ if self.joining.is_some() => {}
            Ok(route) => return Action::Replace(route),
            Err(_) => self.field.paste(text),
        }
        Action::Stay
    }

    fn is_typing(&self) -> bool {
        true
    }

    fn poll_action(&mut self) -> Action {
        let Some(outcome) = self.joining.as_ref().and_then(Task::take) else { return Action::Stay };
        self.joining = None;
        match outcome {
            Ok(joined) => Action::Replace(Route::Contest(joined.into())),
            Err(error) => {
                self.on_refusal(&error);
                Action::Stay
            }
        }
    }
}
