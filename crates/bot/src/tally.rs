//! The totals of many games.

use std::collections::BTreeMap;
use std::fmt;

use replay2048_record::text::{counted, grouped};

use crate::statistics::Sample;
use crate::{Ending, Row};

/// The most tile values that [`Totals`] gives a rate for.
const MAX_RATES: usize = 5;

/// Running totals, to which each game is added as it ends.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    faults: BTreeMap<&'static str, usize>,
    interrupted: usize,
    scores: Vec<u64>,
    games_by_max_tile: BTreeMap<u64, usize>,
    moves: u64,
    seconds: f64,
}

/// The summary of a [`Tally`]. It displays as the last lines of `bot`.
///
/// The mean and the rates include every game, at the score and tile where it stopped, as in
/// [`compare`](crate::compare). Leaving out the faults would flatter a bot that crashes when it is
/// losing.
#[derive(Clone, Debug, PartialEq)]
pub struct Totals {
    /// How many games there were in all.
    pub games: usize,
    /// How many ended in each kind of fault, by its [name](Ending::name).
    pub faults: BTreeMap<&'static str, usize>,
    /// How many were interrupted.
    pub interrupted: usize,
    /// How many ended with no fault or interruption, including those stopped at the move limit.
    pub completed: usize,
    /// The mean score, if there was a game.
    pub mean: Option<f64>,
    /// The standard error of the mean, if there were at least two games.
    pub standard_error: Option<f64>,
    /// The largest few tile values in ascending order, each with the share of games that reached
    /// it, from 0 to 1.
    pub reached: Vec<(u64, f64)>,
    /// The speed of play in the completed games, on one thread.
    pub moves_per_second: f64,
}

impl Tally {
    /// Adds a game.
    pub fn add(&mut self, row: &Row) {
        self.scores.push(row.score);
        *self.games_by_max_tile.entry(row.max_tile).or_default() += 1;
        match &row.ending {
            Ending::Interrupted => self.interrupted += 1,
            ending if ending.is_fault() => *self.faults.entry(ending.name()).or_default() += 1,
            _ => {
                self.moves += row.moves as u64;
                self.seconds += row.seconds;
            }
        }
    }

    /// The totals so far.
    pub fn totals(&self) -> Totals {
        let games = self.scores.len();
        let scores = Sample::of(self.scores.iter().map(|&score| score as f64));
        Totals {
            games,
            faults: self.faults.clone(),
            interrupted: self.interrupted,
            completed: games - self.interrupted - self.faults.values().sum::<usize>(),
            mean: scores.map(|scores| scores.mean),
            standard_error: scores.and_then(Sample::standard_error),
            reached: self.reached().unwrap_or_default(),
            moves_per_second: if self.moves == 0 { 0.0 } else { self.moves as f64 / self.seconds },
        }
    }

    fn reached(&self) -> Option<Vec<(u64, f64)>> {
        let (&smallest, _) = self.games_by_max_tile.first_key_value()?;
        let (&largest, _) = self.games_by_max_tile.last_key_value()?;
        let tiles = (0..MAX_RATES).rev().map(|halvings| largest >> halvings);
        let reached = tiles.filter(|&tile| tile >= smallest).map(|tile| {
            let count: usize = self.games_by_max_tile.range(tile..).map(|(_, games)| games).sum();
            (tile, count as f64 / self.scores.len() as f64)
        });
        Some(reached.collect())
    }
}

impl Totals {
    /// Describes the games that were cut short, as in `3 faults (2 died, 1 stalled), 1
    /// interrupted`.
    fn cut_short(&self) -> String {
        let of_kind = |kind, count: usize| format!("{} {kind}", grouped(count as u64));
        let kinds: Vec<_> =
            self.faults.iter().map(|(kind, &count)| of_kind(*kind, count)).collect();
        let mut parts = Vec::new();
        if !kinds.is_empty() {
            let faults = counted(self.faults.values().sum(), "fault");
            parts.push(format!("{faults} ({})", kinds.join(", ")));
        }
        if self.interrupted > 0 {
            parts.push(of_kind("interrupted", self.interrupted));
        }
        parts.join(", ")
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = |figure: f64| grouped(figure.round() as u64);
        let games = counted(self.games, "game");
        write!(f, "{games}")?;
        if self.completed < self.games {
            write!(f, ": {}", self.cut_short())?;
            if self.games > 1 {
                write!(f, "\nall {games}")?;
            }
        }
        let Some(mean) = self.mean else { return Ok(()) };
        let Some(error) = self.standard_error else { return write!(f, ": score {}", whole(mean)) };
        let rate = |(tile, share): &(u64, f64)| format!("{tile} in {:.1}%", 100.0 * share);
        writeln!(f, ": mean {} ± {} (standard error)", whole(mean), whole(error))?;
        write!(f, "reached {}", self.reached.iter().map(rate).collect::<Vec<_>>().join(", "))?;
        if self.completed > 0 {
            write!(f, "\n{} moves a second on each thread", whole(self.moves_per_second))?;
        }
        Ok(())
    }
}
