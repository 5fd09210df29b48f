//! Each game in a line, and the totals of many.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::time::Duration;

use replay2048_core::Game;
use replay2048_record::text::{counted, grouped, printable};
use serde::Serialize;

use crate::{Ending, Played};

/// The most tile values that [`Totals`] gives a rate for.
const RATES: usize = 5;

/// One game in brief. It serialises as a row of `bot --json`, and displays as a line of `bot`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Row {
    /// A string, since JavaScript's numbers cannot hold every seed.
    seed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    attempt: Option<u32>,
    score: u64,
    moves: usize,
    max_tile: u64,
    seconds: f64,
    ending: &'static str,
    reason: String,
    file: Option<String>,
}

impl Row {
    /// `file` is where the game's replay was kept, if it was.
    pub fn new(played: &Played, file: Option<&Path>) -> Self {
        let row = Self::of_attempt(0, &played.game, played.time, &played.ending, file);
        Self { seed: Some(played.seed.to_string()), attempt: None, ..row }
    }

    /// For an attempt in a contest, which has a number in place of a seed.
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
            ending: ending.name(),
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

/// Games added up as they end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    scores: Vec<u64>,
    games_by_max_tile: BTreeMap<u64, usize>,
    moves: u64,
    seconds: f64,
}

/// What a [`Tally`] comes to. It displays as three lines.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Totals {
    /// How many games there were.
    pub games: usize,
    /// The mean score.
    pub mean: f64,
    /// The standard error of the mean.
    pub standard_error: f64,
    /// The largest few tile values, rising, each with the percentage of games that reached it.
    pub reached: Vec<(u64, f64)>,
    /// The speed of play, on one thread.
    pub moves_per_second: f64,
}

impl Tally {
    /// Takes in one more game.
    pub fn add(&mut self, row: &Row) {
        self.scores.push(row.score);
        *self.games_by_max_tile.entry(row.max_tile).or_default() += 1;
        self.moves += row.moves as u64;
        self.seconds += row.seconds;
    }

    /// `None` for fewer than two games, which have no standard error.
    pub fn totals(&self) -> Option<Totals> {
        let games = Some(self.scores.len()).filter(|&games| games > 1)? as f64;
        let scores = || self.scores.iter().map(|&score| score as f64);
        let mean = scores().sum::<f64>() / games;
        let variance = scores().map(|score| (score - mean).powi(2)).sum::<f64>() / (games - 1.0);
        let (&smallest, _) = self.games_by_max_tile.first_key_value()?;
        let (&largest, _) = self.games_by_max_tile.last_key_value()?;
        let tiles = (0..RATES).rev().map(|halvings| largest >> halvings);
        let reached = tiles.filter(|&tile| tile >= smallest).map(|tile| {
            let count: usize = self.games_by_max_tile.range(tile..).map(|(_, games)| games).sum();
            (tile, 100.0 * count as f64 / games)
        });
        Some(Totals {
            games: self.scores.len(),
            mean,
            standard_error: (variance / games).sqrt(),
            reached: reached.collect(),
            moves_per_second: self.moves as f64 / self.seconds,
        })
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [mean, error, speed] = [self.mean, self.standard_error, self.moves_per_second]
            .map(|figure| grouped(figure.round() as u64));
        let rates: Vec<String> =
            self.reached.iter().map(|(tile, rate)| format!("{tile} in {rate:.1}%")).collect();
        writeln!(f, "{}: mean {mean} ± {error} (standard error)", counted(self.games, "game"))?;
        writeln!(f, "reached {}", rates.join(", "))?;
        write!(f, "{speed} moves a second on each thread")
    }
}
