//! The screen that is shown while a linked game is fetched from its site.

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_record::Library;
use replay2048_record::text::grouped;
use replay2048_referee::client::{GameLink, SiteError};

use crate::background::task::Task;
use crate::context::Context;
use crate::draw::canvas::{Canvas, Tone};
use crate::screen::{Action, Route, Screen};
use crate::start::Watch;
use crate::widgets::bars::{self, Message};

pub(super) struct FetchGame {
    link: GameLink,
    fetching: Task<Result<Watch, SiteError>>,
    error: Option<SiteError>,
}

impl FetchGame {
    pub(super) fn new(link: GameLink, context: &Context) -> Self {
        let (wanted, library) = (link.clone(), context.library.clone());
        Self { link, fetching: context.spawn(move || fetch(&wanted, &library)), error: None }
    }
}

fn fetch(link: &GameLink, library: &Library) -> Result<Watch, SiteError> {
    let (mut opened, at) = (link.fetch_as_member(library)?.opened, link.at().unwrap_or(0));
    if at > opened.replay.log().moves().len() {
        opened.notices.push(format!("the game ends before move {}", grouped(at as u64)));
    }
    Ok(Watch::new(opened).at(at))
}

impl Screen for FetchGame {
    fn min_size(&self) -> Vec2 {
        Vec2::new(48, 10)
    }

    fn draw(&self, canvas: &Canvas, _: &Context) {
        bars::header(canvas, "Open a link", Tone::Muted, "");
        let (words, keys): (_, &[_]) = match self.error {
            None => ("Fetching the game from", &[("esc", "cancel")]),
            Some(_) => ("No game came from", &[("enter", "try again"), ("esc", "back")]),
        };
        let area = canvas.centre((canvas.width().min(72) - 4, 2));
        area.print(0, 0, Tone::Muted, words);
        area.print(0, 1, Tone::Plain, &self.link.site().to_string());
        bars::legend(canvas, keys);
    }

    fn messages(&self) -> Vec<Message<'_>> {
        let line = |error| Message::Line(Tone::Bad, format!("Cannot open that: {error}."));
        self.error.iter().map(line).collect()
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        match event {
            Event::Key(Key::Esc) => return Action::Back,
            Event::Key(Key::Enter) if self.error.is_some() => {
                *self = Self::new(self.link.clone(), context);
            }
            _ => {}
        }
        Action::Stay
    }

    fn poll_action(&mut self) -> Action {
        match self.fetching.take() {
            Some(Ok(watch)) => return Action::Replace(Route::Watch(watch.into())),
            Some(Err(error)) => self.error = Some(error),
            None => {}
        }
        Action::Stay
    }
}
