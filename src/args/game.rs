//! The options that say which game is meant, and who plays it.

use std::path::Path;

use replay2048_core::{Board, Rules, Size, Variant};
use replay2048_record::limits::{self, LimitError};
use replay2048_record::{Demands, Timestamp};

use super::board;
use crate::failure::Outcome;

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
        argument.map(|argument| board::read(argument, self.size)).transpose()
    }

    pub(crate) fn demands(&self, is_finished: bool) -> Demands {
        let demands = if is_finished { Demands::default().finished() } else { Demands::default() };
        let demands = self.seed().into_iter().fold(demands, Demands::seed);
        let demands = self.size.into_iter().fold(demands, Demands::size);
        self.rules.into_iter().fold(demands, Demands::rules)
    }
}

fn parse_seed(text: &str) -> Result<u64, String> {
    text.trim().parse().map_err(|_| format!("a seed is a whole number from 0 to {}", u64::MAX))
}

pub(crate) fn parse_player(name: &str) -> Result<String, LimitError> {
    limits::check_player(name).map(|()| name.to_owned())
}
