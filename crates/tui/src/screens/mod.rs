//! The screens. Each is plain state and a `draw`, so tests run it with no terminal and no clock.

mod bests;
mod help;
mod library;
mod menu;
mod new_game;
mod options;
mod play;
mod share;
mod viewer;

use std::time::Duration;

use cursive::Vec2;
use cursive::event::Event;

use crate::Start;
use crate::canvas::Canvas;
use crate::context::Context;
use crate::options::Theme;

pub(crate) enum Action {
    Stay,
    Open(Box<dyn Screen>),
    Replace(Box<dyn Screen>),
    Back,
    Quit,
}

impl Action {
    fn open(screen: impl Screen + 'static) -> Self {
        Self::Open(Box::new(screen))
    }
}

pub(crate) trait Screen: Send + Sync {
    /// `draw` is called only with at least this much room.
    fn least_size(&self) -> Vec2;

    fn draw(&self, canvas: &Canvas, context: &Context);

    /// Unless the screen is typing, the event has been through [`crate::keys::command`].
    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action;

    fn paste(&mut self, _text: &str, _context: &mut Context) -> Action {
        Action::Stay
    }

    /// Whether letters are text just now, and not commands.
    fn is_typing(&self) -> bool {
        false
    }

    fn wants_mouse(&self) -> bool {
        false
    }

    fn theme(&self, context: &Context) -> Theme {
        context.options.theme
    }

    /// Called before each frame.
    fn tick(&mut self, _context: &mut Context) {}

    /// When the picture next changes without a key.
    fn next_frame(&self, _context: &Context) -> Option<Duration> {
        None
    }

    /// The screen has come into view.
    fn show(&mut self, _context: &mut Context) {}

    /// The screen is covered, suspended or too small.
    fn hide(&mut self, _context: &mut Context) {}

    /// The screen is going for good.
    fn close(&mut self, _context: &mut Context) {}
}

/// The stack to start with, from the bottom up.
pub(crate) fn first(start: Start, context: &mut Context) -> Vec<Box<dyn Screen>> {
    match start {
        Start::Menu => vec![Box::new(menu::Menu::default())],
        Start::Play(play) => {
            vec![Box::new(menu::Menu::default()), Box::new(play::PlayScreen::begin(*play, context))]
        }
        Start::Watch(watch) => vec![Box::new(viewer::Viewer::watch(*watch, context))],
    }
}
