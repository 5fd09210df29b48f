//! The terminal screens of replay2048: playing, contests, watching replays and the library.
//!
//! ```
//! use replay2048_core::{Log, Variant};
//! use replay2048_record::{Library, Replay};
//! use replay2048_tui::{Error, Play};
//!
//! fn play(game: Play) -> Result<(), Error> {
//!     let exit_summary = replay2048_tui::run(Library::at("my-games"), game.player("ada"))?;
//!     exit_summary.notes.iter().for_each(|note| println!("{note}"));
//!     Ok(())
//! }
//!
//! let ghost = Replay::new(Log::from_moves(Variant::default(), 42, "LDRU".parse()?))?;
//! let race = Play::race(ghost);
//!
//! // With no terminal, as under `cargo test`, nothing is drawn or stored.
//! # if std::io::IsTerminal::is_terminal(&std::io::stdout()) { return Ok(()); }
//! assert!(matches!(play(race), Err(Error::NoTerminal)));
//! assert!(!std::path::Path::new("my-games").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate holds no rule of the game, and stores nothing itself: `replay2048-library` does.
//!
//! Each module uses only the modules above it in this table.
//!
//! | Module | Holds |
//! |---|---|
//! | `start` | what to open first, such as a [`Play`] or a [`Contest`] |
//! | `draw`, `input`, `background` | the canvas, the meaning of keys, and work on other threads |
//! | `context` | what all screens share |
//! | `widgets` | pieces that several screens draw |
//! | `screen` | what a screen is, and the routes between screens |
//! | `screens` | each screen |
//! | `app` | the stack of open screens |
//! | `terminal` | the real terminal, and the event loop |

mod app;
mod background;
mod context;
mod draw;
mod input;
mod screen;
mod screens;
mod start;
mod terminal;
#[cfg(test)]
mod tests;
mod widgets;

use replay2048_record::Library;

pub use context::exit_summary::ExitSummary;
pub use start::{Compare, Contest, Play, Start, Watch};

/// Why the screens could not be shown.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Standard output is not a terminal that can be drawn on.
    #[error("this needs a terminal; for scripts, see `record`, `show` and `verify`")]
    NoTerminal,
    /// The terminal's modes could not be set.
    #[error("the terminal cannot be used: {0}")]
    Terminal(#[from] std::io::Error),
    /// The contest could not be joined.
    #[error(transparent)]
    Contest(replay2048_referee::client::Error),
}

/// Takes over the terminal until the user quits, and restores it however the screens end.
///
/// The process's keyboard input and termination signals are never handed back, so call this once,
/// shortly before the process ends. A contest is joined before anything is drawn, so that a refusal
/// is an ordinary error.
pub fn run(library: Library, start: impl Into<Start>) -> Result<ExitSummary, Error> {
    let routes = app::first_routes(start.into(), &library).map_err(Error::Contest)?;
    terminal::run(|host| app::App::start(context::Context::new(library, host), routes))
}
