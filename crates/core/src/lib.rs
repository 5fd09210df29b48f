//! A deterministic 2048 engine: size, rule set, seed and moves decide a game,
//! on every platform and in every release.
//!
//! ```
//! use replay2048_core::{Direction, Game, Log, Variant};
//!
//! let mut game = Game::new(Variant::default(), 42);
//! let mut log = Log::seeded(Variant::default(), 42);
//! for direction in [Direction::Left, Direction::Down, Direction::Right, Direction::Up] {
//!     let turn = game.play(direction)?;
//!     log.push(direction, turn.spawn);
//! }
//! assert_eq!(game.score(), 12);
//! assert_eq!(game.board().rows()[0], [2, 0, 0, 4]);
//!
//! // The log alone is enough to play it all again.
//! assert_eq!(log.play_out().game, game);
//! # Ok::<(), replay2048_core::Blocked>(())
//! ```
//!
//! A [`Symmetry`] mirrors or turns a board, and a [`PackedBoard`] holds a small one in a `u64`. A
//! [`Batch`] steps thousands of games together, and [`afterstates()`] slides as many boards.
//!
//! This crate has no clock, file, thread or entropy.

mod afterstates;
mod batch;
mod board;
mod deal;
mod direction;
mod fast;
mod game;
mod log;
mod moves;
mod origin;
mod packed;
mod set_up;
mod slide;
mod spawn;
mod spawner;
mod symmetry;
mod variant;

pub use afterstates::{Afterstates, afterstates};
pub use batch::{Batch, Limits, Observation};
pub use board::{Board, InvalidBoard};
pub use deal::Deal;
pub use direction::Direction;
pub use game::{Blocked, Fault, Game, Turn};
pub use log::{InvalidLog, Log, PlayOut, Step, Steps, play_out_all};
pub use moves::{Moves, ParseMovesError};
pub use origin::Origin;
pub use packed::PackedBoard;
pub use set_up::InvalidSetUp;
pub use slide::{Motion, Slide};
pub use spawn::Spawn;
pub use symmetry::Symmetry;
pub use variant::{ParseRulesError, ParseSizeError, Rules, Size, Variant};
