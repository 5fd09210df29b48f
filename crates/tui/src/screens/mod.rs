//! The screens. Each is plain state and a `draw`, so tests run it with no terminal and no clock.
//!
//! No screen imports another: each names a [`Route`], and [`build`] makes the screen for it.

mod bests;
mod club;
mod compare;
mod contest;
mod drill;
mod drills;
mod editor;
mod fetch_game;
mod help;
mod join_contest;
mod library;
mod menu;
mod new_game;
mod open_code;
mod options;
mod pasted;
mod play;
mod progress;
mod puzzles;
mod settings;
mod show_code;
mod viewer;
mod why;

use self::join_contest::JoinContest;
use self::play::PlayScreen;
use self::viewer::Viewer;
use crate::context::Context;
use crate::screen::{Route, Screen};
use crate::start::Play;

/// Makes the screen for a route. It returns `None` if the screen cannot be opened, and a notice
/// then says why.
pub(crate) fn build(route: Route, context: &mut Context) -> Option<Box<dyn Screen>> {
    Some(match route {
        Route::Menu => Box::new(menu::Menu::default()),
        Route::NewGame => Box::new(new_game::screen()),
        Route::Play(play) => Box::new(PlayScreen::begin(*play, context)?),
        Route::Continue(entry) => Box::new(PlayScreen::resume(&entry, context)?),
        Route::TakeOver(replay, at) => Box::new(PlayScreen::take_over(&replay, at, context)),
        Route::Race(ghost) => Box::new(PlayScreen::begin(Play::race(*ghost), context)?),
        Route::Editor(board) => Box::new(editor::Editor::new(board, context)),
        Route::Watch(watch) => Box::new(Viewer::watch(*watch, context)),
        Route::Review(replay, entry) => Box::new(Viewer::review(*replay, entry, context)),
        Route::Compare(games, at) => Box::new(compare::Compare::new(*games, at, context)),
        Route::Why(subject) => Box::new(why::Why::new(subject)),
        Route::ShowCode(replay) => Box::new(show_code::ShowCode::new(*replay, context)),
        Route::OpenCode => Box::new(open_code::OpenCode::default()),
        Route::FetchGame(link) => Box::new(fetch_game::FetchGame::new(*link, context)),
        Route::JoinContest(None) => Box::new(JoinContest::default()),
        Route::JoinContest(Some(contest)) => Box::new(JoinContest::joining(*contest, context)),
        Route::AskName(contest, cause) => Box::new(JoinContest::asking_name(*contest, &cause)),
        Route::Club(link) => Box::new(club::ClubScreen::new(link.map(|link| *link), context)),
        Route::Contest(joined) => Box::new(contest::ContestScreen::new(*joined, context)),
        Route::Drills => Box::new(drills::DrillList::default()),
        Route::Drill(board, goal) => Box::new(drill::DrillScreen::new(board, goal, context)?),
        Route::Puzzles => Box::new(puzzles::Puzzles::new(context)),
        Route::Library => Box::new(library::LibraryScreen::default()),
        Route::Progress => Box::new(progress::ProgressScreen::default()),
        Route::Bests => Box::new(bests::BestsScreen::default()),
        Route::Options => Box::new(options::screen(&context.options)),
        Route::Help(topic) => Box::new(help::Help::new(topic)),
    })
}
