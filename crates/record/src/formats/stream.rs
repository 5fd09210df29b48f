//! Reading moves, a board or plain bytes from a stream, which may never end.

use std::io::Read;

use replay2048_core::{Direction, Moves};

use super::recognise::detect_binary;
use crate::limits::{self, LimitError};
use crate::position::{self, Position, PositionError};
use crate::{ReadError, text};

/// Reads a stream of `U`, `R`, `D` and `L` in either case, with any white space or commas between.
pub fn read_moves(reader: impl Read) -> Result<Moves, ReadError> {
    let bytes = read_limited(reader, 0)?;
    limits::check_text_size(&bytes)?;
    let letters = text::decode(&bytes)?;
    LimitError::Moves.fail_unless(
        letters.chars().filter_map(Direction::from_char).nth(limits::MOVES).is_none(),
    )?;
    letters.parse::<Moves>().map_err(|error| ReadError::at(&letters, error.offset, error))
}

/// As [`position::read`], from a file or stream.
pub fn read_position(reader: impl Read) -> Result<Position, PositionError> {
    let mut bytes = Vec::new();
    let outcome = reader.take(position::MAX_BYTES as u64 + 1).read_to_end(&mut bytes);
    outcome.map_err(|error| PositionError::Unreadable(error.into()))?;
    // Advice on text encodings would mislead someone who gave a binary replay.
    if bytes.len() <= position::MAX_BYTES && detect_binary(&bytes).is_some() {
        return Err(PositionError::NotABoard);
    }
    position::read_bytes(&bytes)
}

/// Reads to the end, or fails at [`limits::INPUT_BYTES`]. The buffer starts with a capacity of
/// `expected` bytes.
pub fn read_limited(reader: impl Read, expected: u64) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    let mut reader = reader.take(limits::INPUT_BYTES as u64);
    reader.read_to_end(&mut bytes)?;
    LimitError::Input
        .fail_unless(reader.limit() > 0 || reader.into_inner().read(&mut [0])? == 0)?;
    Ok(bytes)
}
