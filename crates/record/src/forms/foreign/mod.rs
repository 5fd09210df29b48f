//! Other programs' forms. None has a seed, so all list their spawns.

mod gb18030;
pub(super) mod legacy;
pub(super) mod open_fun;
pub(super) mod vrs;

use replay2048_core::{Direction, Log, Rules, Size, Spawn, Variant};

use crate::limits::{self, LimitError};
use crate::{ErrorKind, ReadError};

/// Builds a log from records of which the first two are starting tiles.
fn log_of(
    size: Size,
    mut records: impl Iterator<Item = Result<(Direction, Spawn), ReadError>>,
) -> Result<Log, ReadError> {
    let mut starting_tile = || {
        let missing =
            || ReadError::new(ErrorKind::Truncated, "cut short before its two starting tiles");
        records.next().ok_or_else(missing)?.map(|(_, spawn)| spawn)
    };
    let start = [starting_tile()?, starting_tile()?];
    let mut log = Log::listed(Variant::new(size, Rules::Classic), &start, [])
        .map_err(ReadError::malformed)?;
    for record in records {
        LimitError::Moves.unless(log.moves().len() < limits::MOVES)?;
        record.map(|(direction, spawn)| log.push(direction, spawn))?;
    }
    Ok(log)
}

fn unknown_symbol(text: &str, offset: usize, symbol: char, form: &str) -> ReadError {
    let hint = if symbol.is_ascii() { "" } else { "; was it saved in the wrong encoding?" };
    ReadError::at(text, offset, format_args!("{symbol:?} is not a symbol of {form}{hint}"))
}

fn unsupported(feature: impl std::fmt::Display) -> ReadError {
    ReadError::new(ErrorKind::Unsupported, format_args!("{feature}, which is not supported"))
}
