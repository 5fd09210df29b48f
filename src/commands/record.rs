use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use replay2048_core::Log;
use replay2048_record::text::{counted, grouped};
use replay2048_record::{Coding, Demands, ReadError, Replay, read_moves};

use crate::failure::{Exit, Failure, Outcome};
use crate::force::Force;
use crate::game_args::{GameArgs, parse_player};
use crate::output;

/// Make a replay from move letters on standard input
///
/// The moves are U, R, D and L in either case, with any white space or commas between. Nothing is
/// written if one is illegal.
#[derive(clap::Args)]
#[command(after_help = "Example:
  echo LDRU | replay2048 record --seed 42 -o tiny.r2048")]
pub(crate) struct Args {
    /// The name to record
    #[arg(long, value_name = "NAME", value_parser = parse_player)]
    player: Option<String>,

    /// The file to write, or - for standard output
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
        let name = Path::new("standard input");
        if io::stdin().is_terminal() {
            output::remark("Type the moves (U, R, D, L), then Enter and Ctrl-D.");
        }
        let moves =
            read_moves(io::stdin().lock()).map_err(|error| Failure::bad_replay(name, error))?;
        let seed = self.game.seed().unwrap_or_else(|| {
            let seed = rand::random();
            output::remark(format_args!(
                "note: no --seed was given, so these moves are played on seed {seed}"
            ));
            seed
        });
        let mut replay = Replay::new(Log::from_moves(self.game.variant(), seed, moves))
            .map_err(|limit| Failure::bad_replay(name, ReadError::from(limit)))?;
        let proof = replay
            .verify(&Demands::default())
            .map_err(|rejection| Failure::bad_replay(name, rejection))?;
        let end = proof.game();
        replay.set_claim(Some(end.score()));
        replay.set_player(&self.player.unwrap_or_default()).map_err(Failure::trouble)?;
        self.force.write(&self.output, &replay.to_binary(Coding::default()))?;
        let (score, moves) = (grouped(end.score()), counted(end.moves(), "move"));
        output::remark(format_args!("Saved {} (score {score}, {moves})", self.output.display()));
        Ok(Exit::Done)
    }
}
