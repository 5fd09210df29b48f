//! The layout of an RPL1 file. Nothing here knows the rules of the game.

use replay2048_core::{Direction, Size, Spawn};

use crate::formats::foreign::unsupported;
use crate::formats::leb128;
use crate::{ErrorKind, ReadError};

const HAS_START_TIME: u8 = 1;
const HAS_CHECKPOINTS: u8 = 4;
pub(super) const WIDE_TILES: u8 = 8;
pub(super) const KNOWN_FLAGS: u8 = 0x0f;

const UNDO: u8 = 0x80;
const UNDO_SEVERAL: u8 = 0x81;
pub(super) const CHECKPOINT: u8 = 0x82;
pub(super) const EXTENSION: u8 = 0x83;
pub(super) const END: u8 = 0x84;
pub(super) const LONG_MOVE: u8 = 0x85;

pub(super) const MODE: u64 = 1;
pub(super) const RULE_SET: u64 = 2;
pub(super) const SEED: u64 = 4;
pub(super) const LARGE_SPAWN: u64 = 8;
pub(super) const AI_WAS_USED: u64 = 102;

pub(super) const USUAL_RULE_SET: &str = "pow2";
pub(super) const UNKNOWN_TIME: u32 = u32::MAX;
/// The width of each exponent in a checkpoint.
pub(super) const EXPONENT_BITS: usize = 5;
const MAX_NUMBER_BYTES: usize = 9;

pub(super) struct Header {
    pub(super) size: Size,
    /// Unix time in seconds.
    pub(super) started: Option<u64>,
    pub(super) tiles: Vec<Spawn>,
    pub(super) has_checkpoint_flag: bool,
}

pub(super) enum Record<'a> {
    Move { direction: Direction, spawn: Spawn, millis: Option<u32> },
    Undo { moves: u64, millis: Option<u32> },
    Checkpoint(Checkpoint<'a>),
    Extension { kind: u64, payload: &'a [u8] },
}

pub(super) struct Checkpoint<'a>(&'a [u8]);

impl Checkpoint<'_> {
    pub(super) fn exponents(&self, size: Size) -> impl Iterator<Item = u8> {
        let byte = |index: usize| self.0.get(index).copied().unwrap_or(0);
        (0..size.cells()).map(|cell| cell * EXPONENT_BITS).map(move |bit| {
            let pair = u16::from_le_bytes([byte(bit / 8), byte(bit / 8 + 1)]);
            (pair >> (bit % 8)) as u8 & ((1 << EXPONENT_BITS) - 1)
        })
    }
}

/// The records that are yet to be read.
#[derive(Clone)]
pub(super) struct Records<'a> {
    rest: &'a [u8],
    size: Size,
}

/// Splits the bytes after the magic number into the header and the records.
pub(super) fn split(body: &[u8]) -> Result<(Header, Records<'_>), ReadError> {
    let mut records = Records { rest: body, size: Size::default() };
    let (sides, flags, count) = (records.byte()?, records.byte()?, records.byte()?);
    let (rows, columns) = (sides >> 4, sides & 0x0f);
    records.size = Size::new(rows.into(), columns.into())
        .ok_or_else(|| unsupported(format_args!("a 2048next game of size {rows}x{columns}")))?;
    if flags & !KNOWN_FLAGS != 0 {
        return Err(unsupported(format_args!("a 2048next replay with the flags {flags:#04x}")));
    }
    let started = (flags & HAS_START_TIME != 0).then(|| records.number()).transpose()?;
    // The time is specified in milliseconds, but the site writes seconds.
    let started = started.map(|time| if time < 1 << 32 { time } else { time / 1000 });
    let tiles = (0..count).map(|_| match flags & WIDE_TILES {
        0 => records.byte().and_then(|tile| spawn((tile & 0x0f).into(), tile >> 4)),
        _ => records.number().and_then(|tile| spawn(tile >> 1, tile as u8 & 1)),
    });
    let tiles = tiles.collect::<Result<_, _>>()?;
    let has_checkpoint_flag = flags & HAS_CHECKPOINTS != 0;
    Ok((Header { size: records.size, started, tiles, has_checkpoint_flag }, records))
}

fn spawn(cell: u64, four: u8) -> Result<Spawn, ReadError> {
    let cell = usize::try_from(cell).ok().filter(|_| four <= 1);
    cell.and_then(|cell| Spawn::new(cell, 2 << four))
        .ok_or_else(|| ReadError::malformed("a new tile is not a 2 or a 4 on the board"))
}

fn cut_short() -> ReadError {
    ReadError::new(ErrorKind::Truncated, "cut short within a record")
}

impl<'a> Records<'a> {
    fn bytes(&mut self, count: u64) -> Result<&'a [u8], ReadError> {
        let taken = usize::try_from(count).ok().and_then(|count| self.rest.split_off(..count));
        taken.ok_or_else(cut_short)
    }

    fn byte(&mut self) -> Result<u8, ReadError> {
        Ok(self.bytes(1)?[0])
    }

    fn number(&mut self) -> Result<u64, ReadError> {
        leb128::read(&mut self.rest, MAX_NUMBER_BYTES).map_err(|error| match error {
            leb128::Error::Truncated => cut_short(),
            leb128::Error::TooLong => ReadError::malformed("a number is longer than nine bytes"),
        })
    }

    fn millis(&mut self) -> Result<Option<u32>, ReadError> {
        Ok(u32::try_from(self.number()?).ok().filter(|&millis| millis != UNKNOWN_TIME))
    }

    fn rest_of_move(&mut self, code: u8, spawn: Spawn) -> Result<Record<'a>, ReadError> {
        let direction = *Direction::ALL.get(usize::from(code)).ok_or_else(|| {
            unsupported(format_args!("a 2048next game with a variant direction (code {code})"))
        })?;
        Ok(Record::Move { direction, spawn, millis: self.millis()? })
    }

    /// Reads the next record, or returns `None` at the end.
    pub(super) fn read(&mut self) -> Result<Option<Record<'a>>, ReadError> {
        let Some(&first) = self.rest.split_off_first() else { return Ok(None) };
        Ok(Some(match first {
            ..UNDO => {
                self.rest_of_move(first & 3, spawn((first >> 2 & 0x0f).into(), first >> 6)?)?
            }
            LONG_MOVE => {
                let (code, cell, four) = (self.byte()?, self.number()?, self.byte()?);
                self.rest_of_move(code, spawn(cell, four)?)?
            }
            UNDO => Record::Undo { moves: 1, millis: self.millis()? },
            UNDO_SEVERAL => Record::Undo { moves: self.number()?, millis: self.millis()? },
            CHECKPOINT => {
                let length = (EXPONENT_BITS * self.size.cells()).div_ceil(8);
                Record::Checkpoint(Checkpoint(self.bytes(length as u64)?))
            }
            EXTENSION => {
                let (kind, length) = (self.number()?, self.number()?);
                Record::Extension { kind, payload: self.bytes(length)? }
            }
            END if self.rest.is_empty() => return Ok(None),
            END => return Err(ReadError::new(ErrorKind::TrailingBytes, "records follow its end")),
            _ => {
                return Err(ReadError::malformed(format_args!(
                    "no record starts with {first:#04x}"
                )));
            }
        }))
    }
}
