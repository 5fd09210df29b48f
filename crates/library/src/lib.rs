//! Everything in the player's folder, which a [`Library`](replay2048_record::Library) locates.
//!
//! | Module | Holds |
//! |---|---|
//! | [`paths`] | the name of every file and folder. To add a file to the library, start here |
//! | `games` | the stored [`Games`]: recording, importing, bookmarks, output files and the bin |
//! | `catalogue` | cached facts about every game, with labels, searching and personal bests |
//! | `study` | drills, puzzles, their results, and the cache of reviews |
//! | `progress` | statistics of the player's games, as figures, words and charts |
//! | `options` | the player's [`Options`], and their TOML file |
//! | `contests` | what a referee's client keeps between connections: tokens, attempts and evidence |
//! | `clubs` | the library's [`SignIn`] to each club, and the tokens of its uploads |
//!
//! This crate does not use the terminal, and never prints.

mod catalogue;
mod clubs;
mod contests;
mod games;
mod json_lines;
mod options;
pub mod paths;
mod private_json;
mod progress;
mod study;

pub use catalogue::{
    Bests, Catalogue, Change, Filter, InvalidFilter, Kind, Label, Labels, Listing, Order,
    ParseTagError, Tag,
};
pub use clubs::{SignIn, UploadToken};
pub use contests::{ContestFolder, Evidence, PlayerFiles};
pub use games::{BookmarkStore, Entry, Games, Importer, LibraryError, OutputFile, Recording};
pub use options::{MoveKeys, Options, Theme};
pub use private_json::ClientFileError;
pub use progress::{
    Chart, EIGHTHS, Exclusion, Figures, Group, Progress, Stage, progress_as_text, words,
};
pub use study::{
    Drill, DrillResults, Goal, InvalidDrill, Outcome, Par, Puzzle, PuzzleQueue, PuzzleResults,
    PuzzleSearch, PuzzleSource, QueuedPuzzle, Results, ReviewSummary, Reviews, Solution, Tally,
    Try, cached_review, latest_first,
};
