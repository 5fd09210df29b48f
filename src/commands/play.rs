use std::path::{Path, PathBuf};

use replay2048_record::{Library, Overwrite};
use replay2048_tui::{Contest, Play};

use crate::args::{Force, GameArgs, board, parse_player};
use crate::failure::{Failure, Outcome};
use crate::input;

/// Start a game at once, recorded into the library
///
/// With --daily, a game of that day that you have begun is continued.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 play --daily --player ada -o today.r2048
  replay2048 play --target 2048
  replay2048 play --board \"2 4 0 0/0 0 0 0/0 0 0 0/8 8 0 0\"
  replay2048 play --contest http://127.0.0.1:2048/c/lobby --player ada")]
pub(crate) struct Args {
    /// The name to record [default: the one in the options]
    #[arg(long, value_name = "NAME", value_parser = parse_player)]
    player: Option<String>,

    /// Allow undo and hints, and mark the replay assisted
    #[arg(long)]
    practice: bool,

    #[arg(long, value_name = "BOARD", help = board::HELP, conflicts_with = "ghost")]
    board: Option<PathBuf>,

    /// Run against the clock to this tile, such as 2048, where the game ends
    #[arg(long, value_name = "TILE")]
    target: Option<u64>,

    /// Race a replay, on its tiles if they come from a seed, and mark the game assisted
    #[arg(long, value_name = "REPLAY")]
    ghost: Option<PathBuf>,

    /// Play in a contest, before its referee. The sealed game goes to the library
    #[arg(long, value_name = "LINK", conflicts_with_all = ["seed", "daily", "size", "rules", "practice", "ghost", "board", "target"])]
    contest: Option<String>,

    /// Also write the replay to this file. Its extension picks the format, as in convert; any other
    /// name gets the .r2048 format
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    force: Force,

    #[command(flatten)]
    game: GameArgs,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        if let Some(link) = &self.contest {
            return super::open_screens(self.contest(link)?);
        }
        let (variant, seed) = (self.game.variant(), self.game.seed());
        let mut play = match (&self.ghost, self.game.board(self.board.as_deref())?) {
            (Some(ghost), _) => self.race(ghost)?,
            (None, Some(board)) => Play::from_board(board, variant.rules(), seed)?,
            (None, None) => match seed {
                Some(seed) if self.game.is_daily() => Play::daily(variant, seed),
                _ => Play::new(variant, seed),
            },
        };
        if let Some(tile) = self.target {
            play = play.target(tile).map_err(|why| Failure::trouble(format!("--target: {why}")))?;
        }
        if self.practice {
            play = play.practice();
        }
        if let Some(player) = &self.player {
            play = play.player(player);
        }
        // The same command again continues the daily, and the file that it wrote is not in the way.
        let library = Library::locate()?;
        let has_its_output =
            self.output.as_ref().is_some_and(|path| play.is_saved_in(path, &library));
        if !has_its_output && let Some((path, overwrite)) = self.output()? {
            play = play.output(path, overwrite);
        }
        super::open_screens(play)
    }

    fn output(&self) -> Outcome<Option<(&Path, Overwrite)>> {
        let Some(path) = self.output.as_deref() else { return Ok(None) };
        if path == Path::new("-") {
            return Err(Failure::trouble(
                "-o needs a file here, since standard output is the screen",
            ));
        }
        self.force.check_rewritable(path)?;
        Ok(Some((path, self.force.overwrite())))
    }

    /// The link is parsed here, since clap's error would quote its token.
    fn contest(&self, link: &str) -> Outcome<Contest> {
        let contest = Contest::new(link.parse().map_err(Failure::trouble)?);
        let contest = self.player.iter().fold(contest, Contest::player);
        Ok(match self.output()? {
            Some((path, overwrite)) => contest.output(path, overwrite),
            None => contest,
        })
    }

    fn race(&self, ghost: &Path) -> Outcome<Play> {
        let (name, opened) = input::open(ghost)?;
        opened
            .replay
            .verify(&self.game.demands(false))
            .map_err(|rejection| Failure::bad_replay(&name, rejection))?;
        Ok(Play::race(opened.replay))
    }
}
