//! `play`: starts a game in the terminal.

use std::path::{Path, PathBuf};

use replay2048_contest::MemberLink;
use replay2048_record::{Library, Overwrite};
use replay2048_tui::{Contest, Play, Start};

use crate::args::{Force, GameArgs, board, parse_player};
use crate::failure::{Failure, Outcome};
use crate::input;

/// Play a game, which is recorded in your library
///
/// With --daily, if you have already begun that day's game, you continue it.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 play --daily --player ada -o today.r2048
  replay2048 play --target 2048
  replay2048 play --board \"2 4 0 0/0 0 0 0/0 0 0 0/8 8 0 0\"
  replay2048 play --contest http://127.0.0.1:2048/c/lobby --player ada")]
pub(crate) struct Args {
    /// The player's name to save in the replay [default: the name in your options]
    #[arg(long, value_name = "NAME", value_parser = parse_player)]
    player: Option<String>,

    /// Allow undo and hints. The replay is marked as assisted
    #[arg(long)]
    practice: bool,

    #[arg(long, value_name = "BOARD", help = board::HELP, conflicts_with = "ghost")]
    board: Option<PathBuf>,

    /// Play a speedrun: the game is timed, and ends when you make this tile, such as 2048
    #[arg(long, value_name = "TILE")]
    target: Option<u64>,

    /// Race against this replay, with the same seed if it has one. Your game is marked as assisted
    #[arg(long, value_name = "REPLAY")]
    ghost: Option<PathBuf>,

    /// Play in the contest at this link. The referee seals (signs) the game, which is saved in your
    /// library
    #[arg(long, value_name = "LINK", conflicts_with_all = ["seed", "daily", "size", "rules", "practice", "ghost", "board", "target"])]
    contest: Option<String>,

    /// Also save the replay in this file. The extension picks the format, as in `convert`; an
    /// unknown extension gives the .r2048 format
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
            return match link.parse::<MemberLink>() {
                Ok(_) if self.player.is_some() || self.output.is_some() => Err(Failure::error(
                    "that link signs a member in; --player and -o need a contest's link",
                )),
                Ok(link) => super::open_screens(Start::Club(link.into())),
                Err(_) => super::open_screens(self.contest(link)?),
            };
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
            play = play.target(tile).map_err(|why| Failure::error(format!("--target: {why}")))?;
        }
        if self.practice {
            play = play.practice();
        }
        if let Some(player) = &self.player {
            play = play.player(player);
        }
        // Repeating the command continues a daily game that is not over. The file that the first run wrote must
        // not then be refused as already existing.
        let library = Library::locate()?;
        let is_own_output =
            self.output.as_ref().is_some_and(|path| play.is_saved_in(path, &library));
        if !is_own_output && let Some((path, overwrite)) = self.output()? {
            play = play.output(path, overwrite);
        }
        super::open_screens(play)
    }

    fn output(&self) -> Outcome<Option<(&Path, Overwrite)>> {
        let Some(path) = self.output.as_deref() else { return Ok(None) };
        if path == Path::new("-") {
            return Err(Failure::error(
                "-o needs a file here, since standard output is the screen",
            ));
        }
        self.force.check_rewritable(path)?;
        Ok(Some((path, self.force.overwrite())))
    }

    /// The link is parsed here and not by clap, whose error message would show the secret token.
    fn contest(&self, link: &str) -> Outcome<Contest> {
        let mut contest = Contest::new(link.parse().map_err(Failure::error)?);
        if let Some(player) = &self.player {
            contest = contest.player(player);
        }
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
