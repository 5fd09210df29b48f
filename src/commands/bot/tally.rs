//! Printing each game in order as it ends, and the totals.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

use indicatif::ProgressBar;
use replay2048_core::{Direction, Game};
use replay2048_record::text::{counted, grouped, printable};
use serde::Serialize;

use crate::failure::{Exit, Outcome};
use crate::output;

pub(super) enum Ending {
    Over,
    MaxMoves,
    Interrupted,
    Stalled(Duration),
    Died(Option<ExitStatus>),
    Flooded,
    Gibberish(String),
    IllegalMove(Direction),
}

impl Ending {
    /// Its name in JSON, its reason in words, and what it means for the exit code.
    fn describe(&self) -> (&'static str, String, Exit) {
        let fault =
            |name: &'static str, reason: &str| (name, format!("the bot {reason}"), Exit::Rejected);
        match self {
            Self::Over => ("over", "game over".into(), Exit::Done),
            Self::MaxMoves => ("max_moves", "stopped at the most moves allowed".into(), Exit::Done),
            Self::Interrupted => ("interrupted", "interrupted".into(), Exit::Trouble),
            Self::Stalled(timeout) => fault(
                "stalled",
                &format!("gave no answer within {timeout:?}; does it flush its output?"),
            ),
            Self::Died(Some(status)) => {
                fault("died", &format!("exited before the game was over ({status})"))
            }
            Self::Died(None) => fault("died", "closed its output before the game was over"),
            Self::Flooded => {
                fault("flooded", "flooded its output with more than one short line for a board")
            }
            Self::Gibberish(answer) => {
                fault("bad_answer", &format!("answered {answer:?}, which is not a move"))
            }
            Self::IllegalMove(way) => {
                fault("illegal_move", &format!("played an illegal move: {way} changes nothing"))
            }
        }
    }
}

pub(super) struct Played {
    pub(super) seed: u64,
    pub(super) game: Game,
    pub(super) time: Duration,
    pub(super) ending: Ending,
    pub(super) file: Option<PathBuf>,
}

#[derive(Serialize)]
struct GameRow {
    seed: String,
    score: u64,
    moves: usize,
    max_tile: u64,
    seconds: f64,
    ending: &'static str,
    reason: String,
    file: Option<String>,
}

pub(super) struct Tally {
    is_json: bool,
    progress: ProgressBar,
    /// Games that ended before an earlier one did.
    waiting: BTreeMap<u32, Played>,
    rows: Vec<GameRow>,
    exit: Exit,
}

impl Tally {
    pub(super) fn new(games: u32, is_json: bool) -> Self {
        let progress = output::progress(games as usize, "games");
        Self { is_json, progress, waiting: BTreeMap::new(), rows: Vec::new(), exit: Exit::Done }
    }

    pub(super) fn add(&mut self, index: u32, played: Played) -> Outcome<()> {
        self.progress.inc(1);
        self.waiting.insert(index, played);
        while let Some(Played { seed, game, time, ending, file }) =
            self.waiting.remove(&(self.rows.len() as u32))
        {
            let (ending, reason, exit) = ending.describe();
            let (score, moves, max_tile) = (game.score(), game.moves(), game.board().max_tile());
            let file = file.map(|file| file.display().to_string());
            let row = GameRow {
                seed: seed.to_string(),
                score,
                moves,
                max_tile,
                seconds: time.as_secs_f64(),
                ending,
                reason,
                file,
            };
            let words = || {
                format!(
                    "seed {seed}: score {}, tile {max_tile}, {}, {}",
                    grouped(score),
                    counted(moves, "move"),
                    printable(&row.reason)
                )
            };
            self.progress.suspend(|| {
                output::line(if self.is_json { output::json(&row) } else { words() })
            })?;
            self.exit = self.exit.max(exit);
            self.rows.push(row);
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Outcome {
        self.progress.finish_and_clear();
        if self.rows.len() > 1 {
            for line in totals(&self.rows) {
                if self.is_json { output::remark(line) } else { output::line(line)? }
            }
        }
        Ok(self.exit)
    }
}

fn totals(rows: &[GameRow]) -> [String; 3] {
    const RATES_SHOWN: usize = 5;
    let games = rows.len() as f64;
    let sum = |figure: &dyn Fn(&GameRow) -> f64| rows.iter().map(figure).sum::<f64>();
    let mean = sum(&|row| row.score as f64) / games;
    let error = (sum(&|row| (row.score as f64 - mean).powi(2)) / (games - 1.0) / games).sqrt();
    let speed = sum(&|row| row.moves as f64) / sum(&|row| row.seconds);
    let largest = rows.iter().map(|row| row.max_tile).max().unwrap_or(0);
    let smallest = rows.iter().map(|row| row.max_tile).min().unwrap_or(0);
    let tiles =
        (0..RATES_SHOWN).rev().map(|halvings| largest >> halvings).filter(|&tile| tile >= smallest);
    let rates = tiles.map(|tile| {
        format!("{tile} in {:.1}%", 100.0 * sum(&|row| f64::from(row.max_tile >= tile)) / games)
    });
    let [mean, error, speed] = [mean, error, speed].map(|figure| grouped(figure.round() as u64));
    [
        format!("{}: mean {mean} ± {error} (standard error)", counted(rows.len(), "game")),
        format!("reached {}", rates.collect::<Vec<_>>().join(", ")),
        format!("{speed} moves a second on each thread"),
    ]
}
