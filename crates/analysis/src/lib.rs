//! A 2048 engine that needs no set-up, reviews of games by it, luck, and signs of an engine's help.
//!
//! ```
//! use replay2048_analysis::{Engine, Review};
//! use replay2048_core::{Game, Log, Variant};
//!
//! let (mut game, mut log) = (Game::new(Variant::default(), 42), Log::seeded(Variant::default(), 42));
//! let mut engine = Engine::default();
//! for _ in 0..50 {
//!     // The engine is given a board, and a board holds no seed.
//!     let best = engine.assess(game.board()).best().expect("the game is young");
//!     log.push(best, game.play(best)?.spawn);
//! }
//!
//! let review = Review::of(&log, &engine, || ());
//! assert_eq!((review.accuracy(), review.marks().count()), (Some(100.0), 0));
//! assert!(replay2048_analysis::luck(&log).abs() < replay2048_analysis::SUSPICIOUS_LUCK);
//! # Ok::<(), replay2048_core::Blocked>(())
//! ```

mod assistance;
mod confirm;
mod engine;
mod exact;
mod flags;
mod frozen;
mod heuristic;
pub mod json;
mod judgement;
mod learned;
mod luck;
mod review;
mod search;
mod split;
pub mod tables;

pub use assistance::EngineEvidence;
pub use engine::{Assessment, Engine, Outlook};
pub use flags::{Flag, Flags};
pub use judgement::{Cost, Grade, Judgement};
pub use luck::{SUSPICIOUS_LUCK, luck, suspicious_luck};
pub use review::Review;
pub use split::Split;
