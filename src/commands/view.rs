//! `view`: opens replays in the viewer.

use std::path::PathBuf;

use replay2048_tui::{Compare, Watch};

use crate::failure::Outcome;
use crate::input;

/// Open a replay in the viewer, or two side by side
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 view last --at 100
  replay2048 view ada.r2048 bob.r2048")]
pub(crate) struct Args {
    #[arg(help = input::REPLAY_HELP)]
    replay: PathBuf,

    /// Another replay, to compare with the first
    other: Option<PathBuf>,

    /// Start at the board after this move [default: the move in the link, or else 0]
    #[arg(long, value_name = "N")]
    at: Option<usize>,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let (name, opened) = input::open(&self.replay)?;
        let at = self.at.or_else(|| input::linked_move(&self.replay)).unwrap_or(0);
        input::check_move(&name, &opened, at)?;
        let Some(other) = &self.other else {
            return super::open_screens(Watch::new(opened).file(name).at(at));
        };
        let (other_name, other) = input::open(other)?;
        input::note_if_rejected(&name, &opened.replay);
        input::note_if_rejected(&other_name, &other.replay);
        super::open_screens(Compare::new(opened.replay, other.replay).at(at))
    }
}
