//! The stack of screens, as one cursive view.

use std::time::Duration;

use cursive::event::{Event, EventResult};
use cursive::{Printer, Vec2, View};
use replay2048_library::Options;
use replay2048_record::Library;
use replay2048_referee::client;

use crate::context::Context;
use crate::draw::canvas::{Canvas, Tone, wrapped};
use crate::input::keys;
use crate::screen::{Action, Route, Screen};
use crate::screens;
use crate::start::{Contest, Start, joining};
use crate::widgets::bars::{self, Message};

pub(crate) struct App {
    screens: Vec<Box<dyn Screen>>,
    /// Whether the top screen has had [`Screen::show`] called, and not [`Screen::hide`] since.
    is_shown: bool,
    pub(crate) context: Context,
}

/// The screens to open, the top one last. A contest is joined here, which waits for the network.
pub(crate) fn first_routes(start: Start, library: &Library) -> Result<Vec<Route>, client::Error> {
    Ok(match start {
        Start::Menu => vec![Route::Menu],
        Start::Play(play) => vec![Route::Menu, Route::Play(play)],
        Start::Watch(watch) => vec![Route::Watch(watch)],
        Start::Compare(compare) => vec![Route::Compare(compare.games.into(), compare.at)],
        Start::Drills => vec![Route::Drills],
        Start::Drill(board, goal) => vec![Route::Drills, Route::Drill(*board, goal)],
        Start::Mistakes => vec![Route::Drills, Route::Puzzles],
        Start::Club(link) => vec![Route::Menu, Route::Club(Some(link))],
        Start::Contest(contest) => vec![Route::Menu, join(contest, library)?],
    })
}

fn join(contest: Box<Contest>, library: &Library) -> Result<Route, client::Error> {
    // A mistake in the options is reported once the screens are open.
    let options = Options::load(library).unwrap_or_default();
    match joining::join(&contest, &options.player, library) {
        Ok(joined) => Ok(Route::Contest(joined.into())),
        Err(error) if contest.player.is_none() && joining::wants_another_name(&error) => {
            Ok(Route::AskName(contest, error.into()))
        }
        Err(error) => Err(error),
    }
}

impl App {
    pub(crate) fn start(mut context: Context, routes: Vec<Route>) -> Self {
        let screens =
            routes.into_iter().filter_map(|route| screens::build(route, &mut context)).collect();
        Self::with_screens(context, screens)
    }

    pub(crate) fn with_screens(context: Context, screens: Vec<Box<dyn Screen>>) -> Self {
        Self { screens, is_shown: false, context }
    }

    pub(crate) fn is_running(&self) -> bool {
        !self.screens.is_empty()
    }

    /// Brings the notice and the top screen up to date. It is called before each frame.
    pub(crate) fn tick(&mut self) {
        let now = self.context.now;
        self.context.notice.take_if(|notice| notice.until <= now);
        if let Some(action) = self.screens.last_mut().map(|screen| screen.poll_action()) {
            self.act(action);
        }
        self.set_shown(self.fits());
        if let Some(screen) = self.screens.last_mut().filter(|_| self.is_shown) {
            screen.tick(&mut self.context);
        }
        // The tick may have changed how much room the screen needs.
        self.set_shown(self.fits());
    }

    /// When the next frame is due, if no key is pressed first.
    pub(crate) fn next_frame(&self) -> Option<Duration> {
        let screen = self
            .screens
            .last()
            .filter(|_| self.is_shown)
            .and_then(|screen| screen.next_frame(&self.context));
        screen.into_iter().chain(self.context.notice.as_ref().map(|notice| notice.until)).min()
    }

    pub(crate) fn wants_mouse(&self) -> bool {
        self.screens.last().is_some_and(|screen| screen.wants_mouse())
    }

    pub(crate) fn paste(&mut self, text: &str) {
        if let Some(screen) = self.screens.last_mut() {
            self.context.age_notice();
            let action = screen.paste(text, &mut self.context);
            self.act(action);
        }
    }

    pub(crate) fn set_shown(&mut self, is_shown: bool) {
        if let Some(screen) = self.screens.last_mut().filter(|_| is_shown != self.is_shown) {
            if is_shown { screen.show(&mut self.context) } else { screen.hide(&mut self.context) }
        }
        self.is_shown = is_shown;
    }

    pub(crate) fn quit(&mut self) {
        while self.is_running() {
            self.pop();
        }
    }

    fn fits(&self) -> bool {
        self.screens.last().is_some_and(|screen| self.context.size.fits(screen.min_size()))
    }

    fn pop(&mut self) {
        self.set_shown(false);
        if let Some(mut screen) = self.screens.pop() {
            screen.close(&mut self.context);
        }
    }

    fn act(&mut self, action: Action) {
        if !matches!(action, Action::Stay) {
            self.context.end_earlier_notice();
        }
        match action {
            Action::Stay => {}
            Action::Open(route) => {
                if let Some(screen) = screens::build(route, &mut self.context) {
                    self.set_shown(false);
                    self.screens.push(screen);
                }
            }
            Action::Replace(route) => {
                if let Some(screen) = screens::build(route, &mut self.context) {
                    self.pop();
                    self.screens.push(screen);
                }
            }
            Action::Back => self.pop(),
            Action::Quit => self.quit(),
        }
    }
}

impl View for App {
    fn draw(&self, printer: &Printer) {
        let Some(screen) = self.screens.last() else { return };
        let canvas = Canvas::new(
            printer.clone(),
            screen.theme(&self.context).palette(),
            self.context.host.depth,
        );
        canvas.erase_screen();
        if self.fits() {
            screen.draw(&canvas, &self.context);
            let notice = self.context.notice.as_ref();
            let notice = notice.map(|notice| Message::Line(notice.tone, notice.text.clone()));
            bars::stack(&canvas, screen.messages().into_iter().chain(notice));
        } else {
            let Vec2 { x, y } = screen.min_size();
            let sentence = format!("Too small: this needs {x}x{y}");
            let lines = wrapped(&sentence, canvas.width());
            let lines =
                if lines.len() <= canvas.height() { lines } else { vec![format!("{x}x{y}")] };
            let middle = canvas.centre((canvas.width(), lines.len()));
            lines
                .iter()
                .enumerate()
                .for_each(|(y, line)| middle.print_centred(y, Tone::Warning, line));
        }
    }

    fn required_size(&mut self, available: Vec2) -> Vec2 {
        available
    }

    fn on_event(&mut self, event: Event) -> EventResult {
        // In a burst of keys, one key may open a screen and the next arrive before its first frame.
        if !self.is_shown {
            self.tick();
        }
        self.context.age_notice();
        let action = match self.screens.last_mut() {
            Some(screen) if screen.is_typing() => screen.on_event(&event, &mut self.context),
            Some(screen) => match keys::command(&event) {
                Event::Char('q') => Action::Quit,
                command if self.is_shown => screen.on_event(&command, &mut self.context),
                // The window is too small to show the board, so moves are ignored.
                _ => Action::Stay,
            },
            None => Action::Stay,
        };
        self.act(action);
        EventResult::consumed()
    }
}
