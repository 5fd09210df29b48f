//! The older `replay_...` strings of 2048league and 2048verse: one character for each move.
//!
//! This format is read, but never written.

use std::borrow::Cow;

use replay2048_core::{Direction, Log, Size, Spawn};

use super::{log_of, unknown_symbol, unsupported};
use crate::formats::{Format, Opened};
use crate::{ReadError, Replay};

const HEADER: &str = "replay";
const SIZES: [&str; 4] = ["2x4", "3x3", "3x4", "4x4"];
/// The symbols for the values from 95 up. Lower values are printable ASCII, starting with the
/// space.
const HIGH_SYMBOLS: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒá";

/// Whether text starts with `replay_`. The header may also be `replay:` or just `replay`, but
/// ordinary prose can start that way, so those count only if all their moves are legal.
pub(crate) fn recognises<'a>(start: &str, symbols: impl Fn() -> Cow<'a, str>) -> bool {
    let is_legal = |log: &Log| !log.moves().is_empty() && log.play_out().fault.is_none();
    start.strip_prefix(HEADER).is_some_and(|rest| {
        rest.starts_with('_')
            || decode(&symbols()).is_ok_and(|opened| is_legal(opened.replay.log()))
    })
}

pub(crate) fn decode(text: &str) -> Result<Opened, ReadError> {
    let mut symbols = text.trim_start().strip_prefix(HEADER).ok_or_else(ReadError::not_a_replay)?;
    let mut size = Size::default();
    if let Some(rest) = symbols.strip_prefix(['_', ':']) {
        symbols = rest;
        if let [b'0'..=b'9', b'x', b'0'..=b'9', ..] = rest.as_bytes() {
            let named;
            (named, symbols) = rest.split_at(3);
            let known = named.parse().ok().filter(|_| SIZES.contains(&named));
            size = known
                .ok_or_else(|| unsupported(format_args!("a replay_ string of size {named}")))?;
        }
    }
    let start = text.len() - symbols.len();
    // Spaces are moves, but not on otherwise blank lines at the end.
    let last = symbols.trim_end().len();
    let symbols =
        &symbols[..symbols[last..].find(['\n', '\r']).map_or(symbols.len(), |end| last + end)];
    let ends_in_space = symbols.ends_with(' ');
    let symbols = symbols.char_indices().filter(|&(_, symbol)| !matches!(symbol, '\n' | '\r'));
    let records = symbols.enumerate().map(|(index, (offset, symbol))| {
        let value = value_of(symbol)
            .ok_or_else(|| unknown_symbol(text, start + offset, symbol, "a replay_ string"))?;
        let direction = Direction::ALL[value >> 5];
        let spawn = size
            .cell(value & 3, value >> 2 & 3)
            .and_then(|cell| Spawn::new(cell, 2 << (value >> 4 & 1)));
        match spawn {
            None => Err(ReadError::at(
                text,
                start + offset,
                format_args!("this tile is off the {size} board"),
            )),
            Some(_) if index < 2 && direction != Direction::Up => {
                Err(ReadError::at(text, start + offset, "this is not a starting tile"))
            }
            Some(spawn) => Ok((direction, spawn)),
        }
    });
    let mut opened = Opened::new(Replay::new(log_of(size, records)?)?, Format::VerseLegacy);
    if ends_in_space && opened.replay.log().play_out().fault.is_some() {
        opened.notices.push(
            "it ends in a space, which is a move in this format; was that added by mistake?".into(),
        );
    }
    Ok(opened)
}

fn value_of(symbol: char) -> Option<usize> {
    match symbol {
        ' '..='~' => Some(symbol as usize - ' ' as usize),
        _ => HIGH_SYMBOLS.chars().position(|high| high == symbol).map(|index| 95 + index),
    }
}
