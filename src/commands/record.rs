//! `record`: makes a replay from move letters.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use replay2048_core::Log;
use replay2048_media::encode_for_file;
use replay2048_record::text::{counted, grouped};
use replay2048_record::{Demands, ReadError, Replay, read_moves};

use crate::args::{Force, GameArgs, board, parse_player};
use crate::failure::{Exit, Failure, Outcome};
use crate::output;

/// Make a replay from move letters on standard input
///
/// The moves are U, R, D and L, in upper or lower case. White space and commas between them are
/// ignored. If any move is illegal, nothing is written.
#[derive(clap::Args)]
#[command(after_help = "Example:
  echo LDRU | replay2048 record --seed 42 -o tiny.r2048")]
pub(crate) struct Args {
    /// The player's name to save in the replay
    #[arg(long, value_name = "NAME", value_parser = parse_player)]
    player: Option<String>,

    #[arg(long, value_name = "BOARD", help = board::HELP)]
    board: Option<PathBuf>,

    /// The file to write, or - for standard output. The extension picks the format, as in
    /// `convert`; an unknown extension gives the .r2048 format
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,

    #[command(flatten)]
    force: Force,

    #[command(flatten)]
    game: GameArgs,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        self.force.check(&self.output)?;
        if self.board.as_deref() == Some(Path::new("-")) {
            return Err(Failure::error("--board cannot be - here: standard input has the moves"));
        }
        let board = self.game.board(self.board.as_deref())?;
        let name = Path::new("standard input");
        if io::stdin().is_terminal() {
            output::message("Type the moves (U, R, D, L), then Enter and Ctrl-D.");
        }
        let moves =
            read_moves(io::stdin().lock()).map_err(|error| Failure::bad_replay(name, error))?;
        let seed = self.game.seed().unwrap_or_else(|| {
            let seed = rand::random();
            output::message(format_args!(
                "note: no --seed was given, so these moves are played on seed {seed}"
            ));
            seed
        });
        let variant = self.game.variant();
        let start = match board {
            Some(board) => Log::set_up(board, variant.rules(), seed)?,
            None => Log::seeded(variant, seed),
        };
        let mut replay =
            Replay::new(start.with_moves(moves).expect("a log with a seed needs no listed spawns"))
                .map_err(|limit| Failure::bad_replay(name, ReadError::from(limit)))?;
        let proof = replay
            .verify(&Demands::default())
            .map_err(|rejection| Failure::bad_replay(name, rejection))?;
        let end = proof.game();
        replay.set_claim(Some(end.score()));
        replay.set_player(self.player.as_deref().unwrap_or_default()).map_err(Failure::error)?;
        self.write(&replay)?;
        let (score, moves) = (grouped(end.score()), counted(end.moves(), "move"));
        output::message(format_args!("Saved {} (score {score}, {moves})", self.output.display()));
        Ok(Exit::Success)
    }

    fn write(&self, replay: &Replay) -> Outcome<()> {
        let file = &self.output;
        let encoded =
            encode_for_file(replay, file).map_err(|error| Failure::at_path(file, error))?;
        self.force.write(file, &encoded.bytes)?;
        encoded.notices.iter().for_each(|notice| output::message(format_args!("note: {notice}")));
        Ok(())
    }
}
