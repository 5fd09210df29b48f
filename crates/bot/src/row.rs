//! One game's line in the output of `bot`.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use replay2048_core::Game;
use replay2048_record::text::{counted, grouped, printable};
use serde::{Serialize, Serializer};

use crate::{Ending, Played};

/// A summary of one game. It serialises as a row of `bot --json`, and displays as a line of `bot`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Row {
    /// The seed is a string, since JavaScript's numbers cannot hold every seed.
    seed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    attempt: Option<u32>,
    pub(crate) score: u64,
    pub(crate) moves: usize,
    pub(crate) max_tile: u64,
    pub(crate) seconds: f64,
    #[serde(serialize_with = "by_name")]
    pub(crate) ending: Ending,
    reason: String,
    file: Option<String>,
}

impl Row {
    /// Summarises a seeded game. `file` is where its replay was saved, if it was.
    pub fn new(played: &Played, file: Option<&Path>) -> Self {
        let row = Self::of_attempt(0, &played.game, played.time, &played.ending, file);
        Self { seed: Some(played.seed.to_string()), attempt: None, ..row }
    }

    /// Summarises an attempt in a contest, which has a number instead of a seed.
    pub fn of_attempt(
        attempt: u32,
        game: &Game,
        time: Duration,
        ending: &Ending,
        file: Option<&Path>,
    ) -> Self {
        Self {
            seed: None,
            attempt: Some(attempt),
            score: game.score(),
            moves: game.moves(),
            max_tile: game.board().max_tile(),
            seconds: time.as_secs_f64(),
            ending: ending.clone(),
            reason: ending.to_string(),
            file: file.map(|file| file.display().to_string()),
        }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (score, moves) = (grouped(self.score), counted(self.moves, "move"));
        let (tile, reason) = (self.max_tile, printable(&self.reason));
        match &self.seed {
            Some(seed) => write!(f, "seed {seed}")?,
            None => write!(f, "attempt {}", self.attempt.unwrap_or_default())?,
        }
        write!(f, ": score {score}, tile {tile}, {moves}, {reason}")
    }
}

fn by_name<S: Serializer>(ending: &Ending, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(ending.name())
}
