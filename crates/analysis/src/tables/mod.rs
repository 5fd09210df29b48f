//! Perfect play at 2048, from tables that hold the value of every board.
//!
//! An [`Exact`] table solves a whole game of up to nine cells. A [`FormationTable`] solves a part
//! of a 4x4 game: making one tile while the large ones stay where they are. A [`Cache`] keeps both
//! kinds in a folder, and is the only part that touches files.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use replay2048_core::{Board, Direction};
//! use replay2048_analysis::tables::Exact;
//!
//! let size = "2x2".parse()?;
//! let exact = Exact::build(size, |_done| ControlFlow::Continue(()))?;
//! assert_eq!(exact.mean().round(), 67.0);
//!
//! let values = exact.move_values(&Board::from_tiles(size, &[2, 2, 8, 4])?).unwrap();
//! assert_eq!(values[Direction::Up as usize], None);
//! assert!(values[Direction::Right as usize] > values[Direction::Left as usize]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Progress
//!
//! Building runs on the current rayon pool. It calls `progress` now and then with the share that is
//! done, from 0 to 1. If that returns `Break`, it ends with [`Error::Stopped`] and keeps nothing.

#![cfg_attr(not(feature = "cache"), allow(dead_code, reason = "only the cache builds formations"))]

mod backward;
mod block;
#[cfg(feature = "cache")]
pub(crate) mod cache;
mod error;
mod exact;
mod file;
mod formation;
mod grid;
mod numbering;
mod reader;
mod resources;
mod storage;

#[cfg(feature = "cache")]
pub use cache::{Cache, Entry, Subject};
pub use error::{Error, Flaw, Notice};
pub use exact::Exact;
#[cfg(feature = "cache")]
pub use formation::Needs;
pub use formation::{Formation, FormationTable, ParsePatternError, Pattern};
pub use resources::{Shortage, in_units};
