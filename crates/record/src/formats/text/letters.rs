//! Moves written as letters, each perhaps with its spawn and time: `LD R=2b4+480`.

use replay2048_core::{Direction, Moves, Size, Spawn};

use crate::ReadError;
use crate::limits::{self, LimitError};

#[derive(Default)]
pub(super) struct Letters {
    pub(super) moves: Moves,
    /// A spawn for each move if they are listed, and otherwise none.
    pub(super) spawns: Vec<Spawn>,
    pub(super) times: Vec<Option<u32>>,
}

/// Reads the moves in `rest`. The whole `text`, which ends with it, gives line numbers for errors.
pub(super) fn read(
    text: &str,
    mut rest: &str,
    size: Size,
    is_listed: bool,
) -> Result<Letters, ReadError> {
    let fail = |rest: &str, message: &str| ReadError::at(text, text.len() - rest.len(), message);
    if !rest.contains('#') {
        // Every arrow starts with the byte 0xe2.
        limits::check_move_bytes(rest, limits::MOVES, |byte| {
            if is_listed { byte == b'=' } else { byte.is_ascii_alphabetic() | (byte == 0xe2) }
        })?;
    }
    let mut letters = Letters::default();
    while let Some(symbol) = rest.chars().next() {
        let here = rest;
        rest = &rest[symbol.len_utf8()..];
        let Some(direction) = Direction::from_char(symbol) else {
            match symbol {
                '#' => rest = rest.trim_start_matches(|symbol| !matches!(symbol, '\n' | '\r')),
                ',' => {}
                _ if symbol.is_whitespace() || symbol == '\u{fe0f}' => {}
                _ if here.lines().next().is_some_and(|line| line.contains(':')) => {
                    return Err(fail(here, "all `key: value` lines must come before the moves"));
                }
                _ => {
                    return Err(fail(
                        here,
                        &format!("{symbol:?} is not a move; the moves are U, R, D and L"),
                    ));
                }
            }
            continue;
        };
        LimitError::Moves.fail_unless(letters.moves.len() < limits::MOVES)?;
        match (rest.strip_prefix('='), is_listed) {
            (Some(listed), true) => {
                let spawn;
                (spawn, rest) =
                    read_spawn(listed, size).ok_or_else(|| fail(listed, SPAWN_SYNTAX))?;
                letters.spawns.push(spawn);
            }
            (None, true) => {
                return Err(fail(
                    rest,
                    "with no seed, each move lists its new tile, as in L=2b4; or give a line such as `seed: 42`",
                ));
            }
            (Some(_), false) => {
                return Err(fail(rest, "a game with a seed does not list its tiles"));
            }
            (None, false) => {}
        }
        if let Some(timed) = rest.strip_prefix('+') {
            let millis;
            (millis, rest) = read_number(timed)
                .ok_or_else(|| fail(timed, "a time is whole milliseconds, as in L+480"))?;
            letters.times.resize(letters.moves.len(), None);
            letters.times.push(Some(millis));
        }
        letters.moves.push(direction);
    }
    Ok(letters)
}

pub(super) const SPAWN_SYNTAX: &str =
    "a tile is 2 or 4, a column letter and a row number on the board, as in 2b4";

pub(super) fn read_spawn(text: &str, size: Size) -> Option<(Spawn, &str)> {
    let (tile, rest) = read_number(text)?;
    let (letter, rest) = rest.split_at_checked(1)?;
    let column = usize::from(letter.as_bytes()[0].to_ascii_lowercase().checked_sub(b'a')?);
    let (row, rest) = read_number(rest)?;
    Some((
        crate::formats::spawn_at(size, (row as usize).checked_sub(1)?, column, tile.into())?,
        rest,
    ))
}

fn read_number(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest))
}
