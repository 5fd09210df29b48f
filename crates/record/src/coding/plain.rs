//! Plain coding: two bits for each move, and a byte for each listed spawn. It needs no board, so it
//! can hold any log, even one with illegal moves.

use replay2048_core::{Board, Log, Moves, Size, Spawn};

use crate::ReadError;

/// The bit of a spawn's byte that is set for a 4. The lower bits are the cell.
const FOUR: u8 = 0x40;

pub(crate) fn spawn_byte(spawn: Spawn) -> u8 {
    spawn.cell() as u8 | if spawn.tile() == 4 { FOUR } else { 0 }
}

pub(crate) fn spawn_from_byte(byte: u8) -> Option<Spawn> {
    Spawn::new(usize::from(byte & !FOUR), if byte & FOUR == 0 { 2 } else { 4 })
}

fn read_spawns(bytes: &[u8]) -> Result<Vec<Spawn>, ReadError> {
    let spawns: Option<_> = bytes.iter().map(|&byte| spawn_from_byte(byte)).collect();
    spawns.ok_or_else(|| ReadError::malformed("a listed tile has its unused bit set"))
}

pub(crate) fn write_start(log: &Log, out: &mut Vec<u8>) {
    let start = log.starting_tiles();
    out.push(start.len() as u8);
    out.extend(start.into_iter().map(spawn_byte));
}

/// Reads the listed starting tiles, and returns them with the bytes that follow.
pub(crate) fn read_start(bytes: &[u8]) -> Result<(Vec<Spawn>, &[u8]), ReadError> {
    let parts = bytes.split_first().and_then(|(&count, rest)| rest.split_at_checked(count.into()));
    let (start, rest) =
        parts.ok_or_else(|| ReadError::malformed("the starting tiles are missing"))?;
    Ok((read_spawns(start)?, rest))
}

/// Reads a set-up board, which is stored as one exponent for each cell.
pub(crate) fn read_board(size: Size, exponents: &[u8]) -> Result<Board, ReadError> {
    Board::from_exponents(size, exponents).map_err(ReadError::malformed)
}

pub(crate) fn write_moves(log: &Log, out: &mut Vec<u8>) {
    out.extend(log.moves().as_packed());
    out.extend(log.listed_spawns().into_iter().flatten().copied().map(spawn_byte));
}

/// Decodes `count` moves, and returns a copy of `empty` that has them.
pub(crate) fn read_moves(empty: &Log, count: usize, bytes: &[u8]) -> Result<Log, ReadError> {
    let mismatch = || super::move_count_mismatch(bytes.len(), count);
    let (packed, spawns) = bytes.split_at_checked(count.div_ceil(4)).ok_or_else(mismatch)?;
    let moves = Moves::from_packed(packed, count).ok_or_else(mismatch)?;
    if !empty.origin().lists_spawns() {
        return empty.with_moves(moves).filter(|_| spawns.is_empty()).ok_or_else(mismatch);
    } else if spawns.len() != count {
        return Err(mismatch());
    }
    let mut log = empty.clone();
    let turns = moves.iter().zip(read_spawns(spawns)?);
    turns.for_each(|(direction, spawn)| log.push(direction, spawn));
    Ok(log)
}
