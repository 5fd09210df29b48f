//! A share code's characters: the prefix, the length, and blocks of bytes in base 62.

use crate::formats::envelope;
use crate::text::counted;
use crate::{ErrorKind, ReadError};

pub(super) const PREFIX: &str = "r20480";
const DIGITS: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
/// Four digits are enough for the longest game with listed spawns.
const LENGTH_DIGITS: usize = 4;
const BLOCK_BYTES: usize = 8;
const BLOCK_DIGITS: usize = 11;
/// The length and the first block, which follow the prefix.
pub(super) const OPENING_DIGITS: usize = LENGTH_DIGITS + BLOCK_DIGITS;

pub(super) fn write(bytes: &[u8]) -> String {
    let mut code = String::from(PREFIX);
    write_number(bytes.len() as u64, LENGTH_DIGITS, &mut code);
    for block in bytes.chunks(BLOCK_BYTES) {
        let number = block.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte));
        write_number(number, BLOCK_DIGITS, &mut code);
    }
    code
}

fn write_number(number: u64, digits: usize, code: &mut String) {
    let digit = |place| char::from(DIGITS[(number / 62u64.pow(place) % 62) as usize]);
    code.extend((0..digits as u32).rev().map(digit));
}

fn read_number(digits: &[u8]) -> Option<u64> {
    digits.iter().try_fold(0u64, |number, digit| {
        number.checked_mul(62)?.checked_add(DIGITS.iter().position(|known| known == digit)? as u64)
    })
}

/// Whether the digits after a prefix start with a replay's magic number, as no other text will.
pub(super) fn has_replay_magic(digits: &[u8]) -> bool {
    let block = digits.get(LENGTH_DIGITS..OPENING_DIGITS).and_then(read_number);
    block.is_some_and(|block| block.to_le_bytes().starts_with(envelope::MAGIC))
}

/// Decodes the digits after a code's prefix. It consumes no more digits than the code has.
pub(super) fn read(mut digits: impl Iterator<Item = u8>) -> Result<Vec<u8>, ReadError> {
    let length: Vec<u8> = digits.by_ref().take(LENGTH_DIGITS).collect();
    if length.len() < LENGTH_DIGITS {
        return Err(only_the_start());
    }
    let length = read_number(&length).ok_or_else(altered)? as usize;
    let wanted = length.div_ceil(BLOCK_BYTES) * BLOCK_DIGITS;
    let blocks: Vec<u8> = digits.take(wanted).collect();
    if blocks.len() < wanted {
        let missing = counted(wanted - blocks.len(), "character");
        return Err(cut_off(&format!("it lacks at least {missing}")));
    }
    let mut bytes = Vec::new();
    for block in blocks.chunks(BLOCK_DIGITS) {
        bytes.extend(read_number(block).ok_or_else(altered)?.to_le_bytes());
    }
    let is_whole =
        bytes.drain(length..).all(|padding| padding == 0) && envelope::has_valid_checksum(&bytes);
    if is_whole { Ok(bytes) } else { Err(altered()) }
}

pub(super) fn altered() -> ReadError {
    ReadError::new(
        ErrorKind::Damaged,
        "the share code was altered or cut off: its checksum does not match",
    )
}

pub(super) fn only_the_start() -> ReadError {
    cut_off("only its start is here")
}

fn cut_off(detail: &str) -> ReadError {
    ReadError::new(ErrorKind::Truncated, format_args!("the share code is cut off: {detail}"))
}
