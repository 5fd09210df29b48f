//! 2048next's RPL1: a header, records and a CRC-32, either as they are or in base64.
//!
//! 2048next and 2048EndgameTablebase's site export it. The bytes start with `RPL1`, and the text is
//! the same in base64 after `REPLAY_v1RPL_B64_`. It is read as follows:
//!
//! - An undo marks the game `assisted`. The moves taken back must be legal too, and count towards
//!   the limit on moves.
//! - The mark that an AI was used also means `assisted`, since it does not say that the AI played
//!   the whole game.
//! - A checkpoint must be the board that the moves reach.
//! - A seed is kept only if it gives every tile by our rules. The game is then `verified`.
//! - An opening other than one or two new tiles makes a set-up game. So does an opening checkpoint
//!   beside starting tiles, unless the file has the checkpoint flag.
//!
//! These are refused as unsupported: the `fibonacci` rules, variant directions, new tiles above 4,
//! sides outside 2 to 8, and older exports such as `REPLAY_v4C_`. So is any mode but `standard_`,
//! `classic_` or `board_`, then the size, then `_pow2_undo` or `_pow2_no_undo`.

mod history;
mod read;
mod records;
mod write;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};

pub(crate) use self::write::{drops_seed, encode};
use crate::formats::{Format, Opened, WriteError};
use crate::{ErrorKind, ReadError, Replay, limits};

const MAGIC: &[u8] = b"RPL1";
const TEXT_PREFIX: &str = "REPLAY_v1RPL_B64_";

/// Whether bytes are binary RPL1. Text may also start with `RPL1`, but its sixth byte is never low
/// enough to be the flags.
pub(crate) fn recognises(bytes: &[u8]) -> bool {
    let has_flags = || bytes.get(5).is_none_or(|flags| flags & !records::KNOWN_FLAGS == 0);
    bytes.starts_with(MAGIC) && (has_flags() || checked_body(bytes).is_ok())
}

pub(crate) fn recognises_text(head: &str) -> bool {
    after_prefix(head).is_some()
}

/// The text after the prefix. White space is ignored, even within the prefix, and so are quotes
/// before it.
fn after_prefix(text: &str) -> Option<&str> {
    TEXT_PREFIX.chars().try_fold(text.trim_start_matches(is_wrapping), |rest, expected| {
        rest.trim_start().strip_prefix(expected)
    })
}

fn is_wrapping(symbol: char) -> bool {
    symbol.is_whitespace() || "\"'`".contains(symbol)
}

/// Checks the checksum, and returns the bytes between the magic number and it.
fn checked_body(bytes: &[u8]) -> Result<&[u8], ReadError> {
    let intact =
        bytes.split_last_chunk().filter(|(body, sum)| crc32fast::hash(body).to_le_bytes() == **sum);
    intact.and_then(|(body, _)| body.strip_prefix(MAGIC)).ok_or_else(damaged)
}

fn damaged() -> ReadError {
    ReadError::new(ErrorKind::Damaged, "it is damaged or cut short: its checksum does not match")
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Opened, ReadError> {
    Ok(Opened::new(read::replay(checked_body(bytes)?)?, Format::Rpl1Binary))
}

pub(crate) fn decode_text(text: &str) -> Result<Opened, ReadError> {
    let body = after_prefix(text).ok_or_else(ReadError::not_a_replay)?;
    let start = text.len() - body.len();
    if body.contains(TEXT_PREFIX) {
        return Err(ReadError::malformed("there are several replays here; give one at a time"));
    }
    let mut digits = Vec::new();
    for (offset, symbol) in
        body.trim_end_matches(|symbol| symbol == '=' || is_wrapping(symbol)).char_indices()
    {
        if symbol.is_ascii_alphanumeric() || matches!(symbol, '+' | '/') {
            digits.push(symbol as u8);
        } else if !symbol.is_whitespace() {
            return Err(ReadError::at(
                text,
                start + offset,
                format_args!("{symbol:?} is not base64"),
            ));
        }
    }
    let bytes = STANDARD_NO_PAD.decode(digits).map_err(|_| damaged())?;
    Ok(Opened { format: Format::Rpl1, ..decode(&bytes)? })
}

pub(crate) fn encode_text(replay: &Replay) -> Result<Vec<u8>, WriteError> {
    let text = format!("{TEXT_PREFIX}{}\n", STANDARD.encode(encode(replay)?));
    limits::check_size(text.len())?;
    Ok(text.into_bytes())
}
