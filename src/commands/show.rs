//! `show`: prints one position of a game.

use std::path::PathBuf;

use replay2048_record::Rejection;
use replay2048_record::text::grouped;
use serde::Serialize;

use crate::failure::{Exit, Failure, Outcome};
use crate::{input, output};

/// Print a game's board at its end, or after any move
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 show last --at 10 --json")]
pub(crate) struct Args {
    #[arg(help = input::REPLAY_HELP)]
    replay: PathBuf,

    /// Show the board after this move, or 0 for the start [default: the move in the link, or else
    /// the last move]
    #[arg(long, value_name = "N")]
    at: Option<usize>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct PositionRow {
    #[serde(rename = "move")]
    at: usize,
    board: Vec<Vec<u64>>,
    score: u64,
    max_tile: u64,
    over: bool,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let (name, opened) = input::open(&self.replay)?;
        let log = opened.replay.log();
        let at = self.at.or_else(|| input::linked_move(&self.replay)).unwrap_or(log.moves().len());
        input::check_move(&name, &opened, at)?;
        let mut game = log.start();
        log.advance(&mut game, at)
            .map_err(|fault| Failure::bad_replay(&name, Rejection::from(fault)))?;
        input::note_if_rejected(&name, &opened.replay);

        let (board, score, over) = (game.board(), game.score(), game.is_over());
        if self.json {
            output::line(output::json(&PositionRow {
                at,
                board: board.rows(),
                score,
                max_tile: board.max_tile(),
                over,
            }))?;
        } else {
            let [at, moves, score] = [at as u64, log.moves().len() as u64, score].map(grouped);
            let ending = match (over, opened.replay.is_finished(&game)) {
                (true, _) => ", game over",
                (false, true) => ", target reached",
                (false, false) => "",
            };
            output::line(format_args!("{board}\n\nMove {at} of {moves}, score {score}{ending}"))?;
        }
        Ok(Exit::Success)
    }
}
