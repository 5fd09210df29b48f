//! Moves written as letters.

use std::io::Read;

use replay2048_core::Moves;

use crate::limits::{self, LimitError};
use crate::{ReadError, text};

/// Reads a stream of `U`, `R`, `D` and `L` in either case, with any white space or commas between.
pub fn read_moves(reader: impl Read) -> Result<Moves, ReadError> {
    parse(&text::decode(&super::read_limited(reader, 0)?), 0)
}

/// The moves from a byte offset to the end of the text.
fn parse(text: &str, start: usize) -> Result<Moves, ReadError> {
    let letters = &text[start..];
    let is_past_limit =
        || letters.bytes().filter(u8::is_ascii_alphabetic).nth(limits::MOVES).is_some();
    LimitError::Moves.unless(letters.len() <= limits::MOVES || !is_past_limit())?;
    letters.parse::<Moves>().map_err(|error| ReadError::at(text, start + error.offset, error))
}
