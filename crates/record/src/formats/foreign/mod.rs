//! Other programs' formats. All of them list their spawns.

pub(crate) mod episode;
mod gb18030;
pub(super) mod legacy;
pub(crate) mod open_fun;
pub(super) mod rpl1;
pub(super) mod vrs;

use replay2048_core::{Board, Direction, Log, Rules, Size, Spawn, Steps, Variant};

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
        LimitError::Moves.fail_unless(log.moves().len() < limits::MOVES)?;
        record.map(|(direction, spawn)| log.push(direction, spawn))?;
    }
    Ok(log)
}

/// Returns a whole game's first two tiles, and its moves from there. Returns `None` if it never has
/// two tiles.
fn from_two_tiles(log: &Log) -> Option<(Vec<Spawn>, Steps<'_>)> {
    let (mut start, mut steps) = (log.starting_tiles(), log.steps());
    if start.len() == 1 {
        // One tile cannot merge, so after a move there are two, with no score yet.
        start = tiles_as_spawns(steps.next()?.after.board());
    }
    Some((start, steps))
}

/// The 2s and 4s on a board.
fn tiles_as_spawns(board: &Board) -> Vec<Spawn> {
    board.tiles().enumerate().filter_map(|(cell, tile)| Spawn::new(cell, tile)).collect()
}

fn unknown_symbol(text: &str, offset: usize, symbol: char, format: &str) -> ReadError {
    let hint = if symbol.is_ascii() { "" } else { "; was it saved in the wrong encoding?" };
    ReadError::at(text, offset, format_args!("{symbol:?} is not a symbol of {format}{hint}"))
}

fn unsupported(feature: impl std::fmt::Display) -> ReadError {
    ReadError::new(ErrorKind::Unsupported, format_args!("{feature}, which is not supported"))
}
