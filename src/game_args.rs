//! Options that several commands share.

use std::num::NonZeroU16;
use std::path::Path;

use replay2048_analysis::Engine;
use replay2048_core::{Board, Rules, Size, Variant};
use replay2048_record::limits::{self, LimitError};
use replay2048_record::seal::{ContestName, RefereeKey};
use replay2048_record::{Demands, Timestamp};

use crate::failure::{Exit, Failure, Outcome};
use crate::{board_arg, stderr};

/// Which game: a choice when making one, and a demand when judging one.
#[derive(clap::Args)]
#[command(next_help_heading = "Game")]
pub(crate) struct GameArgs {
    /// The seed that decides the tiles
    #[arg(long, value_name = "N", value_parser = parse_seed, allow_negative_numbers = true)]
    seed: Option<u64>,

    /// The seed of a day, such as --daily=2026-12-25 [default: today, in UTC]
    #[arg(long, value_name = "DATE", require_equals = true, conflicts_with = "seed")]
    daily: Option<Option<Timestamp>>,

    /// Rows and columns, each from 2 to 8; a new game is 4x4 unless told otherwise
    #[arg(long, value_name = "RxC")]
    size: Option<Size>,

    /// classic scores merges, and is usual; moves counts moves
    #[arg(long, value_name = "classic|moves")]
    rules: Option<Rules>,
}

impl GameArgs {
    pub(crate) fn seed(&self) -> Option<u64> {
        self.seed.or(self.daily.map(|day| day.unwrap_or_else(Timestamp::now).daily_seed()))
    }

    pub(crate) fn is_daily(&self) -> bool {
        self.daily.is_some()
    }

    pub(crate) fn variant(&self) -> Variant {
        Variant::new(self.size.unwrap_or_default(), self.rules.unwrap_or_default())
    }

    /// The board of `--board`, held to `--size`.
    pub(crate) fn board(&self, argument: Option<&Path>) -> Outcome<Option<Board>> {
        argument.map(|argument| board_arg::read(argument, self.size)).transpose()
    }

    pub(crate) fn demands(&self, is_finished: bool) -> Demands {
        let demands = if is_finished { Demands::default().finished() } else { Demands::default() };
        let demands = self.seed().into_iter().fold(demands, Demands::seed);
        let demands = self.size.into_iter().fold(demands, Demands::size);
        self.rules.into_iter().fold(demands, Demands::rules)
    }
}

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
            stderr::remark(
                "note: anyone can make a key and seal a game; --referee KEY demands one that you trust",
            );
        }
    }
}

fn parse_seed(text: &str) -> Result<u64, String> {
    text.trim().parse().map_err(|_| format!("a seed is a whole number from 0 to {}", u64::MAX))
}

pub(crate) fn parse_player(name: &str) -> Result<String, LimitError> {
    limits::check_player(name).map(|()| name.to_owned())
}

#[derive(clap::Args)]
pub(crate) struct Jobs {
    /// Threads to use [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroU16>,
}

impl Jobs {
    /// Sizes the thread pool that all parallel work runs on.
    pub(crate) fn apply(&self) -> Outcome<()> {
        const MOST: usize = 256;
        let Some(jobs) = self.jobs else { return Ok(()) };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(usize::from(jobs.get()).min(MOST));
        pool.use_current_thread().build_global().map_err(Failure::trouble)
    }
}

#[derive(clap::Args)]
pub(crate) struct Depth {
    /// How hard the engine searches, from 1 to 6; up to nine cells, play is perfect
    #[arg(long, value_name = "D", default_value_t = Engine::DEFAULT_DEPTH)]
    depth: u8,
}

impl Depth {
    pub(crate) fn engine(&self) -> Outcome<Engine> {
        Engine::with_depth(self.depth).ok_or_else(|| {
            Failure::trouble(format_args!("--depth is from 1 to {}", Engine::MAX_DEPTH))
        })
    }
}
