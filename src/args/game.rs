//! The options that describe a game (seed, size and rules), and the parser for `--player`.

use std::path::Path;

use replay2048_core::{Board, Rules, Size, Variant};
use replay2048_record::limits::{self, LimitError};
use replay2048_record::{Demands, Timestamp};

use super::board;
use crate::failure::Outcome;

/// Commands that make a game take these as its settings. Commands that check games reject any game
/// that does not match them.
#[derive(clap::Args)]
#[command(next_help_heading = "Game")]
pub(crate) struct GameArgs {
    /// The seed: a number that decides every new tile
    #[arg(long, value_name = "N", value_parser = parse_seed, allow_negative_numbers = true)]
    seed: Option<u64>,

    /// Use a day's seed, as in --daily=2026-12-25 [default: today, in UTC]
    #[arg(long, value_name = "DATE", require_equals = true, conflicts_with = "seed")]
    daily: Option<Option<Timestamp>>,

    /// The board's rows and columns, each from 2 to 8. A new game is 4x4 by default
    #[arg(long, value_name = "RxC")]
    size: Option<Size>,

    /// How a game is scored: classic (the default for a new game) adds up merged tiles, and moves
    /// counts moves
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

    /// Reads the `--board` argument, if there is one, and checks it against `--size`.
    pub(crate) fn board(&self, argument: Option<&Path>) -> Outcome<Option<Board>> {
        argument.map(|argument| board::read(argument, self.size)).transpose()
    }

    pub(crate) fn demands(&self, must_be_finished: bool) -> Demands {
        let mut demands = Demands::default();
        if must_be_finished {
            demands = demands.finished();
        }
        if let Some(seed) = self.seed() {
            demands = demands.seed(seed);
        }
        if let Some(size) = self.size {
            demands = demands.size(size);
        }
        if let Some(rules) = self.rules {
            demands = demands.rules(rules);
        }
        demands
    }
}

fn parse_seed(text: &str) -> Result<u64, String> {
    text.trim().parse().map_err(|_| format!("a seed is a whole number from 0 to {}", u64::MAX))
}

pub(crate) fn parse_player(name: &str) -> Result<String, LimitError> {
    limits::check_player(name).map(|()| name.to_owned())
}
