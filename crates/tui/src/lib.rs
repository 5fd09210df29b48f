//! The terminal screens of replay2048: playing, scrubbing and the library.
//!
//! ```
//! use replay2048_core::Variant;
//! use replay2048_record::Library;
//! use replay2048_tui::{Error, Play};
//!
//! let start = Play::new(Variant::default(), Some(42)).practice();
//! # // Where the tests run on a terminal, a real game would wait for keys.
//! # if std::io::IsTerminal::is_terminal(&std::io::stdout()) { return; }
//! match replay2048_tui::run(Library::at("my-games"), start) {
//!     Ok(farewell) => farewell.notes.iter().for_each(|note| println!("{note}")),
//!     Err(error) => assert!(matches!(error, Error::NoTerminal)),
//! }
//! ```
//!
//! This crate holds no rule of the game.

mod app;
mod canvas;
mod colours;
mod context;
mod keys;
mod options;
mod screens;
mod start;
mod task;
mod terminal;
#[cfg(test)]
mod tests;
mod widgets;

use replay2048_record::Library;

pub use context::Farewell;
pub use start::{Play, Start, Watch};

/// Why the screens could not be shown.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Standard output is not a terminal that can be drawn on.
    #[error("this needs a terminal; for scripts, see `record`, `show` and `verify`")]
    NoTerminal,
    /// The terminal refused to be set up.
    #[error("the terminal cannot be used: {0}")]
    Terminal(#[from] std::io::Error),
}

/// Takes over the terminal until the user quits, and restores it on every way out.
///
/// It takes over the process's keyboard input and termination signals for good, so call it once,
/// shortly before the process ends.
pub fn run(library: Library, start: impl Into<Start>) -> Result<Farewell, Error> {
    let start = start.into();
    terminal::run(|host| app::App::start(context::Context::new(library, host), start))
}
