//! Practice: drills, puzzles from the player's own mistakes, their stored results, and the cached
//! reviews that find those mistakes.

mod drill;
mod par;
mod puzzle;
mod puzzle_queue;
mod puzzle_search;
mod results;
mod review_files;
mod reviews;

pub use self::drill::{Drill, Goal, InvalidDrill, Outcome, Try};
pub use self::par::{Par, Tally};
pub use self::puzzle::{Puzzle, Solution};
pub use self::puzzle_queue::{PuzzleQueue, PuzzleSource, QueuedPuzzle};
pub use self::puzzle_search::PuzzleSearch;
pub use self::results::{DrillResults, PuzzleResults, Results, latest_first};
pub use self::review_files::cached_review;
pub use self::reviews::{ReviewSummary, Reviews};
