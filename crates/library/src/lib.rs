//! Getting better at 2048: drills, puzzles from one's own mistakes, their results, and the
//! catalogue of games that progress is measured on.
//!
//! This crate knows no terminal and no clock.

mod catalogue;
mod drill;
mod filter;
mod labels;
mod lines;
mod par;
mod progress;
mod puzzle;
mod results;
mod reviews;

pub use catalogue::{Catalogue, Facts, Kind, Listing, SealFacts};
pub use drill::{Drill, Goal, InvalidDrill, Outcome, Try};
pub use filter::{Filter, InvalidFilter, Order};
pub use labels::{Change, Label, Labels, ParseTagError, Tag};
pub use par::{Par, Tally};
pub use progress::{Exclusion, Figures, Group, Progress, Stage};
pub use puzzle::{Puzzle, Solution};
pub use results::{DrillResults, PuzzleResults, Results};
pub use reviews::{ReviewSummary, Reviews};
