//! `drill`: opens a drill, the list of drills, or the puzzles.

use std::path::{Path, PathBuf};

use replay2048_core::Board;
use replay2048_library::{Drill, Goal};
use replay2048_record::Rejection;
use replay2048_tui::{Start, Watch};

use crate::args::board;
use crate::failure::{Failure, Outcome};
use crate::input;

/// Practise a position again and again, or solve puzzles made from your mistakes
///
/// A drill is a position with a goal. With no arguments, this lists your drills. With a replay, it
/// starts a drill from the position before that game's worst move.
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("position").args(["replay", "board"]),
    after_help = "Example:
  replay2048 drill last
  replay2048 drill --board '256 128 64 32/2 4 8 16/0 0 0 0/0 0 0 0' --target 512
  replay2048 drill --mistakes"
)]
pub(crate) struct Args {
    #[arg(help = input::REPLAY_HELP)]
    replay: Option<PathBuf>,

    /// Start from the position after this move [default: the move in the link, or else just before
    /// the worst move]
    #[arg(long, value_name = "N", requires = "replay", conflicts_with = "board")]
    at: Option<usize>,

    #[arg(long, value_name = "BOARD", help = board::HELP)]
    board: Option<PathBuf>,

    /// The goal is to make this tile [default: a goal that suits the board]
    #[arg(long, value_name = "TILE", requires = "position")]
    target: Option<u64>,

    /// The goal is to survive this many moves
    #[arg(long, value_name = "N", requires = "position", conflicts_with = "target")]
    survive: Option<usize>,

    /// Solve puzzles made from the bad moves that reviews found in your own games
    #[arg(long, conflicts_with_all = ["position", "at", "target", "survive"])]
    mistakes: bool,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let goal = self.target.map(Goal::Tile).or(self.survive.map(Goal::Survive));
        let start = match (&self.replay, &self.board) {
            (Some(replay), _) => self.watch(replay, goal)?.into(),
            (_, Some(board)) => {
                let board = board::read(board, None)?;
                check(board, goal)?;
                Start::Drill(board.into(), goal)
            }
            _ if self.mistakes => Start::Mistakes,
            _ => Start::Drills,
        };
        super::open_screens(start)
    }

    /// Prepares to start the drill from the viewer, which finds the worst move, and asks before it
    /// marks an unfinished game as assisted.
    fn watch(&self, replay: &Path, goal: Option<Goal>) -> Outcome<Watch> {
        let (name, opened) = input::open(replay)?;
        let at = self.at.or_else(|| input::linked_move(replay));
        input::check_move(&name, &opened, at.unwrap_or(0))?;
        let log = opened.replay.log();
        let mut game = log.start();
        log.advance(&mut game, at.unwrap_or(0))
            .map_err(|fault| Failure::bad_replay(&name, Rejection::IllegalMove(fault)))?;
        check(*game.board(), goal)?;
        let mut watch = Watch::new(opened).file(name);
        if let Some(at) = at {
            watch = watch.at(at);
        }
        Ok(watch.drill(goal))
    }
}

fn check(board: Board, goal: Option<Goal>) -> Outcome<Drill> {
    goal.map_or_else(|| Drill::suggested(board, &[]), |goal| Drill::new(board, goal))
        .map_err(Failure::error)
}
