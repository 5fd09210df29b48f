//! The [`Screen`] trait, and the routes by which one screen opens another without importing it.

use std::time::Duration;

use cursive::Vec2;
use cursive::event::Event;
use replay2048_analysis::{Judgement, Review};
use replay2048_contest::{MemberLink, ParseLinkError};
use replay2048_core::{Board, Log};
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
    /// The board editor. With no board, it shows the last board that was edited.
    Editor(Option<Board>),
    Watch(Box<Watch>),
    /// The game just played, and its entry if it could be saved.
    Review(Box<Replay>, Option<Entry>),
    /// Two games side by side, opened after this many moves of the first.
    Compare(Box<[Replay; 2]>, usize),
    Why(Box<WhySubject>),
    ShowCode(Box<Replay>),
    OpenCode,
    /// Fetches a game from its site, and then watches it.
    FetchGame(Box<client::GameLink>),
    /// Joins a contest, or first asks for its link.
    JoinContest(Option<Box<Contest>>),
    /// Asks for a name, after a contest with open entry refused a missing or taken one.
    AskName(Box<Contest>, Box<client::Error>),
    Contest(Box<Joined>),
    /// The contests of a club. With a link, it first signs in.
    Club(Option<Box<MemberLink>>),
    Drills,
    Progress,
    /// A drill from this board. With no goal, one is chosen to suit the board.
    Drill(Board, Option<Goal>),
    Puzzles,
    Library,
    Bests,
    Options,
    Help(Topic),
}

impl Route {
    /// Where a member's link or a contest's leads.
    pub(crate) fn to_link(text: &str) -> Result<Self, ParseLinkError> {
        match text.parse::<MemberLink>() {
            Ok(link) => Ok(Self::Club(Some(link.into()))),
            Err(_) => Ok(Self::JoinContest(Some(Contest::new(text.parse()?).into()))),
        }
    }
}

/// What a player wants explained.
pub(crate) enum WhySubject {
    /// A move that was not the best: its number, its board and its judgement.
    Move(usize, Board, Judgement),
    /// The end of a game that is over, with the game's whole review.
    Ending(Log, Review),
}

/// A page of the help.
#[derive(Clone, Copy)]
pub(crate) enum Topic {
    Playing,
    Contest,
    Watching,
    Reviews,
    Comparing,
    Drills,
    Mistakes,
    Progress,
    Editor,
    Library,
}

/// What a screen asks the app to do with the stack of screens.
pub(crate) enum Action {
    Stay,
    Open(Route),
    Replace(Route),
    Back,
    Quit,
}

/// One full-screen view. Only the top screen of the stack is drawn and gets events.
pub(crate) trait Screen: Send + Sync {
    /// The smallest window that the screen can be drawn in. `draw` is never called with less.
    fn min_size(&self) -> Vec2;

    fn draw(&self, canvas: &Canvas, context: &Context);

    /// Messages that a notice must not cover, such as a question. The first is drawn lowest.
    fn messages(&self) -> Vec<Message<'_>> {
        Vec::new()
    }

    /// Handles a key or the mouse. Unless [`Screen::is_typing`] is true, the event has been through
    /// [`crate::input::keys::command`].
    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action;

    fn paste(&mut self, _text: &str, _context: &mut Context) -> Action {
        Action::Stay
    }

    /// Whether letters go to a text field at the moment, instead of being commands.
    fn is_typing(&self) -> bool {
        false
    }

    fn wants_mouse(&self) -> bool {
        false
    }

    fn theme(&self, context: &Context) -> Theme {
        context.options.theme
    }

    /// An action that no key asked for, such as opening a game that has just been fetched. It is
    /// called before each frame.
    fn poll_action(&mut self) -> Action {
        Action::Stay
    }

    /// Collects finished background work and follows the clock. It is called before each frame.
    fn tick(&mut self, _context: &mut Context) {}

    /// When the next frame is due, if no key is pressed first.
    fn next_frame(&self, _context: &Context) -> Option<Duration> {
        None
    }

    /// Called when the screen comes into view.
    fn show(&mut self, _context: &mut Context) {}

    /// Called when the screen is covered, the process is suspended, or the window gets too small.
    fn hide(&mut self, _context: &mut Context) {}

    /// Called once, when the screen is removed from the stack.
    fn close(&mut self, _context: &mut Context) {}
}
