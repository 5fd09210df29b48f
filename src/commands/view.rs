use std::path::PathBuf;

use replay2048_tui::Watch;

use crate::failure::Outcome;
use crate::input;

/// Open a replay in the viewer
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 view last --at 100")]
pub(crate) struct Args {
    #[arg(help = input::REPLAY_HELP)]
    replay: PathBuf,

    /// Open after this move [default: the link's move, or 0]
    #[arg(long, value_name = "N")]
    at: Option<usize>,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let (name, opened) = input::open(&self.replay)?;
        let at = self.at.or_else(|| input::linked_move(&self.replay)).unwrap_or(0);
        input::check_move(&name, &opened, at)?;
        super::open_screens(Watch::new(opened).file(name).at(at))
    }
}
