//! Bots for 2048: the built-in engine or an outside [`Program`], and [`Series`] of their games.
//! [`summary`] sums up a player's games, [`compare`] tells whether one plays better than another, and
//! [`contest`] plays before a referee. Agents learn in an [`env`](mod@env), and [`audit`] checks the games of
//! other environments.
//!
//! A [`Player`] is only ever shown a [`Position`], so it does not matter who deals the tiles.
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//!
//! use replay2048_analysis::Engine;
//! use replay2048_bot::{Ending, Player, Position};
//! use replay2048_core::{Game, Variant};
//!
//! let (mut engine, stop) = (Engine::default(), AtomicBool::new(false));
//!
//! // One move, wherever the board came from.
//! let position = Position::from(&Game::new(Variant::default(), 42));
//! let direction = engine.choose(&position, &stop)?;
//! assert!(position.legal().any(|legal| legal == direction));
//!
//! // A game on a seed.
//! let played = replay2048_bot::play(&mut engine, Variant::default(), 42, 20, &stop);
//! assert_eq!((played.game.moves(), &played.ending), (20, &Ending::MaxMoves));
//! assert!(played.to_replay("my engine").unwrap().is_bot());
//! # Ok::<(), Ending>(())
//! ```
//!
//! This crate picks no exit code, writes no file but a recorder's and those of a contest's session, and prints
//! only a [`Program`]'s own log.

pub mod audit;
pub mod compare;
pub mod contest;
mod ending;
pub mod env;
mod game;
mod player;
mod program;
mod results;
mod row;
mod series;
mod statistics;
pub mod summary;
mod tally;

pub use ending::Ending;
pub use game::{Played, play};
pub use player::{Player, Position};
pub use program::{Launcher, Program, Shutdown};
pub use row::Row;
pub use series::Series;
pub use tally::{Tally, Totals};
