//! The checks that `verify` and `rank` can apply to each game.

use replay2048_record::Demands;
use replay2048_record::seal::{ContestName, RefereeKey};

use super::GameArgs;
use crate::failure::Exit;
use crate::output;

/// The checks other than those on the seed, size and rules.
#[derive(clap::Args)]
pub(crate) struct CheckArgs {
    /// Reject a game that is not over
    #[arg(long)]
    finished: bool,

    /// Reject a game of more than this many moves, without replaying it
    #[arg(long, value_name = "N")]
    max_moves: Option<usize>,

    /// Reject a game unless the referee with this public key sealed (signed) it
    #[arg(long, value_name = "KEY")]
    referee: Option<RefereeKey>,

    /// Reject a game unless it was sealed for this contest. Give --referee too, since anyone can
    /// seal a game under any contest's name
    #[arg(long, value_name = "NAME")]
    contest: Option<ContestName>,
}

impl CheckArgs {
    pub(crate) fn demands(&self, game: &GameArgs) -> Demands {
        let mut demands = game.demands(self.finished);
        if let Some(max_moves) = self.max_moves {
            demands = demands.max_moves(max_moves);
        }
        if let Some(key) = self.referee {
            demands = demands.referee(key);
        }
        if let Some(contest) = self.contest {
            demands = demands.contest(contest);
        }
        demands
    }

    /// The exit code when every game passes. A contest's name proves nothing without its referee's
    /// key.
    pub(crate) fn exit_if_all_pass(&self) -> Exit {
        if self.contest.is_some() && self.referee.is_none() {
            Exit::Unproven
        } else {
            Exit::Success
        }
    }

    /// Warns that a seal was accepted without checking whose key made it.
    pub(crate) fn warn_if_key_unchecked(&self, has_seal: bool) {
        if self.referee.is_none() && (has_seal || self.contest.is_some()) {
            output::message(
                "note: anyone can make a key and seal a game; use --referee KEY to accept only \
                 a key that you trust",
            );
        }
    }
}
