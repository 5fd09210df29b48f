//! The options that `verify` and `rank` share.

use replay2048_record::Demands;
use replay2048_record::seal::{ContestName, RefereeKey};

use super::GameArgs;
use crate::failure::Exit;
use crate::output;

/// What `verify` and `rank` demand beyond the game's kind.
#[derive(clap::Args)]
pub(crate) struct EntryArgs {
    /// Demand that each game is over, with no move left
    #[arg(long)]
    finished: bool,

    /// Demand at most this many moves; a longer game is rejected unread
    #[arg(long, value_name = "N")]
    max_moves: Option<usize>,

    /// Demand a seal by the referee with this public key
    #[arg(long, value_name = "KEY")]
    referee: Option<RefereeKey>,

    /// Demand a seal for this contest. Any key can seal for any name, so give --referee too
    #[arg(long, value_name = "NAME")]
    contest: Option<ContestName>,
}

impl EntryArgs {
    pub(crate) fn demands(&self, game: &GameArgs) -> Demands {
        let demands =
            self.max_moves.into_iter().fold(game.demands(self.finished), Demands::max_moves);
        let demands = self.referee.into_iter().fold(demands, Demands::referee);
        self.contest.into_iter().fold(demands, Demands::contest)
    }

    /// The exit code if every demand is met. A contest's name proves nothing without its key.
    pub(crate) fn best_exit(&self) -> Exit {
        if self.contest.is_some() && self.referee.is_none() { Exit::Unproven } else { Exit::Done }
    }

    /// Warns that a seal was taken on no one's authority.
    pub(crate) fn note_unnamed_referee(&self, has_seal: bool) {
        if self.referee.is_none() && (has_seal || self.contest.is_some()) {
            output::remark(
                "note: anyone can make a key and seal a game; --referee KEY demands one that you trust",
            );
        }
    }
}
