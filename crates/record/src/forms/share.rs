//! Share codes: a binary replay in letters and digits alone, which no chat program will alter.

use super::binary;
use crate::text::counted;
use crate::{Coding, ErrorKind, ReadError, Replay};

const MARK: &str = "r20480";
const DIGITS: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
/// Enough for the longest game with listed spawns.
const LENGTH_DIGITS: usize = 4;
const BLOCK_BYTES: usize = 8;
const BLOCK_DIGITS: usize = 11;
/// More than the longest code, with room for words around it.
const MOST_DIGITS: usize = 24 << 20;
/// Marks tried in one text, which bounds the work.
const MOST_TRIES: usize = 8;

impl Replay {
    /// One line that holds everything but times, notes and bookmarks.
    pub fn to_share_code(&self) -> String {
        let bytes = self.without_commentary().to_binary(Coding::Tight);
        let mut code = String::from(MARK);
        write_number(bytes.len() as u64, LENGTH_DIGITS, &mut code);
        for block in bytes.chunks(BLOCK_BYTES) {
            write_number(
                block.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)),
                BLOCK_DIGITS,
                &mut code,
            );
        }
        code
    }
}

fn write_number(number: u64, digits: usize, code: &mut String) {
    code.extend(
        (0..digits as u32)
            .rev()
            .map(|place| char::from(DIGITS[(number / 62u64.pow(place) % 62) as usize])),
    );
}

fn read_number(digits: &[u8]) -> Option<u64> {
    digits.iter().try_fold(0u64, |number, digit| {
        number.checked_mul(62)?.checked_add(DIGITS.iter().position(|known| known == digit)? as u64)
    })
}

/// Whether text seems to hold a share code, whole or not, as opposed to naming a `.r2048` file.
pub fn has_share_code(text: &str) -> bool {
    const NAME: &str = "r2048";
    let starts_code = |(offset, _): (usize, &str)| {
        !text[..offset].ends_with('.') && essence(&text[offset..]).take(MARK.len()).eq(MARK.bytes())
    };
    text.trim() == NAME || text.match_indices(NAME).any(starts_code)
}

/// Wrapping, quoting and fencing only ever add characters that a code does not use.
fn essence(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().filter(u8::is_ascii_alphanumeric)
}

pub(super) fn decode(text: &str) -> Result<Replay, ReadError> {
    let essence: String = essence(text).take(MOST_DIGITS).map(char::from).collect();
    let (mut rest, mut found, mut failure) = (essence.as_str(), None, None);
    for _ in 0..MOST_TRIES {
        let Some((_, code)) = rest.split_once(MARK) else { break };
        rest = code;
        match read_bytes(code.as_bytes()) {
            Ok((bytes, _)) if found.as_ref().is_some_and(|first| *first != bytes) => {
                return Err(ReadError::malformed(
                    "there are two different share codes here; give one at a time",
                ));
            }
            Ok((bytes, used)) => (found, rest) = (Some(bytes), &code[used..]),
            Err(error) => failure = failure.or(Some(error)),
        }
    }
    binary::decode(
        &found.ok_or_else(|| failure.unwrap_or_else(|| cut_off("only its start is here")))?,
    )
}

/// The bytes of the code that follows a mark, and the number of characters that it takes.
fn read_bytes(code: &[u8]) -> Result<(Vec<u8>, usize), ReadError> {
    let (length, blocks) =
        code.split_at_checked(LENGTH_DIGITS).ok_or_else(|| cut_off("only its start is here"))?;
    let altered = || {
        ReadError::new(
            ErrorKind::Damaged,
            "the share code was altered or cut off: its checksum does not match",
        )
    };
    let length = read_number(length).ok_or_else(altered)? as usize;
    let digits = length.div_ceil(BLOCK_BYTES) * BLOCK_DIGITS;
    let blocks = blocks.get(..digits).ok_or_else(|| {
        cut_off(&format!("it lacks at least {}", counted(digits - blocks.len(), "character")))
    })?;
    let mut bytes = Vec::new();
    for block in blocks.chunks(BLOCK_DIGITS) {
        bytes.extend(read_number(block).ok_or_else(altered)?.to_le_bytes());
    }
    let is_whole =
        bytes.drain(length..).all(|padding| padding == 0) && super::envelope::is_sealed(&bytes);
    if is_whole { Ok((bytes, LENGTH_DIGITS + digits)) } else { Err(altered()) }
}

fn cut_off(detail: &str) -> ReadError {
    ReadError::new(ErrorKind::Truncated, format_args!("the share code is cut off: {detail}"))
}
