//! Everything in the player's folder, which a [`Library`](replay2048_record::Library) locates.
//!
//! | Module | Holds |
//! |---|---|
//! | [`paths`] | the name of every file and folder. A new file starts here |
//! | `games` | the stored [`Games`]: recording, importing, editing and the bin |
//! | `catalogue` | cached facts about every game, with labels, searching and personal bests |
//! | `study` | drills, puzzles, their results, and the cache of reviews |
//! | `progress` | statistics of the player's games over time |
//!
//! This crate knows no terminal, and never prints.

mod catalogue;
mod games;
mod json_lines;
pub mod paths;
mod progress;
mod study;

pub use catalogue::{
    Bests, Catalogue, Change, Facts, Filter, InvalidFilter, Kind, Label, Labels, Listing, Order,
    ParseTagError, SealFacts, Tag,
};
pub use games::{Entry, Games, Importer, LibraryError, Recording};
pub use progress::{Exclusion, Figures, Group, Progress, Stage};
pub use study::{
    Drill, DrillResults, Goal, InvalidDrill, Outcome, Par, Puzzle, PuzzleResults, Results,
    ReviewSummary, Reviews, Solution, Tally, Try,
};
