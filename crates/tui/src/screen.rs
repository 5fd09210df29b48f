//! What a screen is, and how it leads to another without knowing it.

use std::time::Duration;

use cursive::Vec2;
use cursive::event::Event;
use replay2048_core::Board;
use replay2048_library::{Entry, Goal, Theme};
use replay2048_record::Replay;
use replay2048_referee::client;

use crate::context::Context;
use crate::draw::canvas::Canvas;
use crate::start::joining::Joined;
use crate::start::{Contest, Play, Watch};
use crate::widgets::bars::Message;

/// A screen to go to. Only [`crate::screens::build`] knows which type stands for each.
pub(crate) enum Route {
    Menu,
    NewGame,
    Play(Box<Play>),
    Continue(Entry),
    /// A new, assisted game from the position after this many moves of a replay.
    TakeOver(Box<Replay>, usize),
    /// A new game beside this one, which plays as a ghost.
    Race(Box<Replay>),
    /// With no board, it shows the one that it was last left with.
    Editor(Option<Board>),
    Watch(Box<Watch>),
    /// The game just played, and its entry if it could be saved.
    Review(Box<Replay>, Option<Entry>),
    /// Two games side by side, after this many moves of the first.
    Compare(Box<[Replay; 2]>, usize),
    ShowCode(Box<Replay>),
    OpenCode,
    /// Fetches a game from its site, and then watches it.
    FetchGame(Box<client::GameLink>),
    /// Joins a contest, or first asks for its link.
    JoinContest(Option<Box<Contest>>),
    /// A contest with open entry has turned the player away, for want of a free name.
    AskName(Box<Contest>, Box<client::Error>),
    Contest(Box<Joined>),
    Drills,
    Progress,
    /// With no goal, it gets one that suits the board.
    Drill(Board, Option<Goal>),
    Puzzles,
    Library,
    Bests,
    Options,
    Help(Topic),
}

/// A page of the help.
#[derive(Clone, Copy)]
pub(crate) enum Topic {
    Playing,
    Contest,
    Watching,
    Comparing,
    Drills,
    Mistakes,
    Progress,
    Editor,
    Library,
}

pub(crate) enum Action {
    Stay,
    Open(Route),
    Replace(Route),
    Back,
    Quit,
}

pub(crate) trait Screen: Send + Sync {
    /// `draw` is called only with at least this much room.
    fn least_size(&self) -> Vec2;

    fn draw(&self, canvas: &Canvas, context: &Context);

    /// What no notice may cover, such as a question, from the legend upwards.
    fn messages(&self) -> Vec<Message<'_>> {
        Vec::new()
    }

    /// Unless the screen is typing, the event has been through [`crate::input::keys::command`].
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

    /// Where to go with no key, now that slow work is done. Called before each frame.
    fn lead_on(&mut self) -> Action {
        Action::Stay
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
