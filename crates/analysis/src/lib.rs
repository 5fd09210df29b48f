//! A 2048 engine, reviews of games, tables of perfect play, and the flags that suggest cheating.
//!
//! ```
//! use replay2048_analysis::{Engine, Review};
//! use replay2048_core::{Game, Log, Variant};
//!
//! let (mut game, mut log) = (Game::new(Variant::default(), 42), Log::seeded(Variant::default(), 42));
//! let mut engine = Engine::default();
//! for _ in 0..50 {
//!     // The engine is given a board, and a board holds no seed.
//!     let best = engine.best_move(game.board()).expect("the game is young");
//!     log.push(best, game.play(best)?.spawn);
//! }
//!
//! let review = Review::of(&log, &engine, || ());
//! assert_eq!((review.accuracy(), review.marks().count()), (Some(100.0), 0));
//! assert!(replay2048_analysis::luck(&log).abs() < replay2048_analysis::SUSPICIOUS_LUCK);
//! # Ok::<(), replay2048_core::Blocked>(())
//! ```
//!
//! | Module | Holds |
//! |---|---|
//! | `engine` | the [`Engine`], and the [`EngineLoader`] that gives it the table for a size |
//! | `review` | a [`Judgement`] of each move, and a game's [`Review`] |
//! | `explain` | the [`Explanation`] of a bad move, and the [`LossAccount`] of a lost game |
//! | `figures` | [`Points`] and [`Percent`], which show no more digits than are known |
//! | `flags` | the [`Flags`] that one game can earn: by its [`luck`], or by an engine's help |
//! | [`tables`] | perfect play on small boards and in formations |
//! | [`json`] | reviews and positions as JSON |
//! | `in_order` | [`InOrder`], which reports parallel work as it is done |
//!
//! The default feature `cache` keeps tables on disk. Without it, this crate does no I/O.

mod engine;
mod explain;
mod figures;
mod flags;
mod in_order;
pub mod json;
mod review;
pub mod tables;

#[cfg(feature = "cache")]
pub use engine::loader::EngineLoader;
pub use engine::{Assessment, Engine, Outlook};
pub use explain::{BadSpawn, Explanation, LossAccount, SpawnOutcome, Variation, VariationMove};
pub use figures::{Percent, Points};
pub use flags::{EngineEvidence, Flag, Flags, SUSPICIOUS_LUCK, luck, suspicious_luck};
pub use in_order::InOrder;
pub use review::{Caveat, Cost, Grade, Judgement, Review, Split};
