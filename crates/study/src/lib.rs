//! Getting better at 2048: drills, puzzles from one's own mistakes, and their results.
//!
//! This crate knows no terminal and no clock.

mod drill;
mod par;
mod puzzle;
mod results;

pub use drill::{Drill, Goal, InvalidDrill, Outcome, Try};
pub use par::{Par, Tally};
pub use puzzle::{Puzzle, Solution};
pub use results::{DrillResults, PuzzleResults, Results};
