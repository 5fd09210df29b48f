//! The order in which puzzles are asked in one session.

use std::collections::VecDeque;

use replay2048_record::Timestamp;

use super::{Puzzle, Results};

/// A puzzle that was failed comes back after this many others.
const PUZZLES_BETWEEN: usize = 3;

/// A puzzle to ask, and where it comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QueuedPuzzle {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// Where the puzzle comes from.
    pub source: PuzzleSource,
}

/// Where a [`QueuedPuzzle`] comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PuzzleSource {
    /// The player failed the puzzle before.
    Missed,
    /// The puzzle is a mistake in one of the player's games.
    Game {
        /// The move's number, from 1.
        number: usize,
        /// When the game started.
        started: Option<Timestamp>,
    },
}

/// The puzzles that wait to be asked.
#[derive(Clone, Debug, Default)]
pub struct PuzzleQueue(VecDeque<QueuedPuzzle>);

impl PuzzleQueue {
    /// Starts with the puzzles that were failed before, and are due again.
    pub fn due(results: &Results, now: Timestamp) -> Self {
        let due = results.due_puzzles(now).into_iter();
        Self(due.map(|puzzle| QueuedPuzzle { puzzle, source: PuzzleSource::Missed }).collect())
    }

    /// Whether more puzzles are needed, so that a failed one can wait behind enough others.
    pub fn wants_more(&self) -> bool {
        self.0.len() <= PUZZLES_BETWEEN
    }

    /// Adds new puzzles at the end.
    pub fn add(&mut self, puzzles: Vec<QueuedPuzzle>) {
        self.0.extend(puzzles);
    }

    /// Puts back a puzzle that was just failed.
    pub fn ask_again(&mut self, puzzle: Puzzle) {
        let queued = QueuedPuzzle { puzzle, source: PuzzleSource::Missed };
        self.0.insert(PUZZLES_BETWEEN.min(self.0.len()), queued);
    }

    /// Takes the next puzzle to ask.
    pub fn pop(&mut self) -> Option<QueuedPuzzle> {
        self.0.pop_front()
    }
}
