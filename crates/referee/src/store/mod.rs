//! The data folder: a private key, and one SQLite database. No other module holds SQL.
//!
//! [`DataFolder`] opens the folder. Each query is a method of [`Database`], and each change is a method
//! of [`Transaction`]. Both are defined by subject: those about players are in `players`, and so on.
//! A new table needs a migration in `schema`, and a file here for its methods.

pub(crate) mod access;
pub(crate) mod attempts;
pub(crate) mod backup;
mod carry_over;
mod clock;
pub(crate) mod club;
pub(crate) mod contests;
mod database;
mod decisions;
pub(crate) mod devices;
mod entries;
pub(crate) mod findings;
mod folder;
pub(crate) mod games;
mod key;
pub(crate) mod lock;
pub(crate) mod members;
pub(crate) mod moves;
pub(crate) mod names;
pub(crate) mod outcomes;
pub(crate) mod places;
pub(crate) mod players;
pub(crate) mod progress;
pub(crate) mod puzzles;
pub(crate) mod rankings;
mod records;
mod removal;
pub(crate) mod restore;
pub(crate) mod results;
mod reviews;
mod runs;
mod schema;
pub(crate) mod series;
pub(crate) mod tokens;
pub(crate) mod uploads;

use std::fmt::Display;
use std::fs::OpenOptions;
use std::str::FromStr;

use replay2048_record::Moment;

pub(crate) use self::database::{Database, Transaction};
pub(crate) use self::folder::DataFolder;
pub(crate) use self::runs::Counters;
use crate::{Error, Result};

const DATABASE: &str = "referee.sqlite";

pub(crate) fn random<const BYTES: usize>() -> Result<[u8; BYTES]> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).map_err(Error::system).map(|()| bytes)
}

fn private_options() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

fn millis_of(moment: Moment) -> i64 {
    moment.unix_millis() as i64
}

fn moment_of(millis: i64) -> Moment {
    Moment::from_unix_millis(millis as u64).unwrap_or_default()
}

/// Parses text that was stored.
fn parsed<T: FromStr<Err: Display>>(text: &str) -> Result<T> {
    text.parse().map_err(Error::damaged)
}
