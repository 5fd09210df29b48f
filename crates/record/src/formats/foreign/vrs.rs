//! 2048verse's `.vrs`: a header such as `4x4-1_`, then three base-128 symbols for each move.
//!
//! The file has no score, name or date inside. They are taken from a file name of the usual
//! pattern, and the score is checked as a claim. So a file can fail by its path and pass on
//! standard input. A header tag other than the usual `1` becomes the note.
//!
//! Writing uses Latin-1 and the tag `1`, and rounds times down to the format's steps. A file from
//! the site therefore comes back byte for byte, unless its bytes would also be valid GB18030, in
//! which case its first symbol becomes `ÿ`. A seeded game has its spawns listed, which changes its
//! id. A game that starts with one tile loses its first move, which never scores.
//!
//! 2048EndgameTablebase's binary files are also named `.vrs`. They are not supported.

use std::path::Path;

use replay2048_core::{Direction, Size, Spawn};

use super::{from_two_tiles, gb18030, log_of, unknown_symbol, unsupported};
use crate::formats::{Format, Opened, WriteError};
use crate::text::grouped;
use crate::{ErrorKind, ReadError, Replay, Timestamp, limits};

const USUAL_TAG: &str = "1";
const MAX_HEADER_BYTES: usize = 256;
const DIRECTIONS: [Direction; 4] =
    [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
/// The base and step of each band of times, in milliseconds. The last two bases break the
/// pattern, as they do on the site.
const BANDS: [(u32, u32); 8] = [
    (0, 1),
    (256, 3),
    (1024, 12),
    (4096, 48),
    (16_384, 192),
    (65_536, 768),
    (266_734, 3072),
    (1_053_166, 12_288),
];
/// The time field for an unknown time: band 7, step 255.
const UNKNOWN_TIME: u32 = 0x7ff;
/// A symbol whose byte is found nowhere in UTF-8 or GB18030.
const ONLY_LATIN_1: u8 = 0xff;

/// A symbol's byte in Latin-1.
fn symbol_of(value: u32) -> u8 {
    let value = value as u8 & 0x7f;
    match value {
        0..=9 => b'0' + value,
        10..=35 => b'a' + (value - 10),
        36..=61 => b'A' + (value - 36),
        62..=125 => 0xc0 + (value - 62),
        126 => 0xa4,
        _ => 0xbe,
    }
}

fn decode_time(field: u32) -> Option<u32> {
    let (base, step) = BANDS[field as usize & 7];
    (field != UNKNOWN_TIME).then(|| base + step * (field >> 3))
}

fn encode_time(millis: Option<u32>) -> u32 {
    let Some(millis) = millis else { return UNKNOWN_TIME };
    let band = BANDS.iter().rposition(|&(base, _)| base <= millis).unwrap_or(0);
    let (base, step) = BANDS[band];
    ((millis - base) / step).min(if band == 7 { 254 } else { 255 }) << 3 | band as u32
}

pub(crate) fn keeps_time(millis: Option<u32>) -> bool {
    decode_time(encode_time(millis)) == millis
}

/// Splits the text into the size, the tag and the records.
fn split_header(text: &str) -> Option<(&str, &str, &str)> {
    let text = text.trim_start();
    let end = text.bytes().take(MAX_HEADER_BYTES).position(|byte| byte == b'_')?;
    let (size, tag) = text[..end].split_once('-')?;
    let is_number =
        |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    size.split_once('x').filter(|&(rows, columns)| is_number(rows) && is_number(columns))?;
    Some((size, tag, &text[end + 1..]))
}

pub(crate) fn recognises(text: &str) -> bool {
    split_header(text).is_some()
}

pub(crate) fn decode(text: &str, file: Option<&Path>) -> Result<Opened, ReadError> {
    let (size, tag, body) = split_header(text).ok_or_else(ReadError::not_a_replay)?;
    let size: Size =
        size.parse().map_err(|_| unsupported(format_args!("a .vrs game of size {size}")))?;
    // Each symbol has one byte that is neither white space nor the later part of a character.
    let max_symbols = 3 * (limits::MOVES + 2);
    limits::check_move_bytes(body, max_symbols, |byte| byte > b' ' && byte & 0xc0 != 0x80)?;
    let mut values = [None; 256];
    (0..128).for_each(|value| values[usize::from(symbol_of(value))] = Some(value));
    let mut symbols = body
        .char_indices()
        .map(|(offset, symbol)| (text.len() - body.len() + offset, symbol))
        .filter(|(_, symbol)| !symbol.is_whitespace());
    let mut times = Vec::new();
    let mut read_record = |first: (usize, char), others: [Option<(usize, char)>; 2]| {
        let mut record = 0;
        for symbol in [Some(first)].into_iter().chain(others) {
            let (offset, symbol) = symbol.ok_or_else(|| {
                ReadError::new(ErrorKind::Truncated, "cut short in the middle of a move")
            })?;
            let value = values.get(symbol as usize).copied().flatten();
            record = record << 7
                | value.ok_or_else(|| unknown_symbol(text, offset, symbol, "a .vrs file"))?;
        }
        let cell = size.cell(record as usize >> 7 & 7, record as usize >> 4 & 7);
        let spawn = cell.and_then(|cell| Spawn::new(cell, 2 << (record >> 2 & 3)));
        let spawn = spawn.ok_or_else(|| {
            ReadError::at(text, first.0, format_args!("this is not a 2 or a 4 on the {size} board"))
        })?;
        times.push(decode_time(record >> 10));
        Ok((DIRECTIONS[record as usize & 3], spawn))
    };
    let records =
        std::iter::from_fn(|| Some(read_record(symbols.next()?, [symbols.next(), symbols.next()])));
    let mut opened = Opened::new(Replay::new(log_of(size, records)?)?, Format::Vrs);
    times.drain(..2);
    opened.replay.set_times(times)?;
    if tag != USUAL_TAG {
        opened.replay.set_note(&format!("2048verse tag: {tag}"))?;
        opened.notices.push("its unusual tag is kept as the note".into());
    }
    if let Some(name) = file.and_then(FileName::read) {
        if name.size != size {
            return Err(ReadError::malformed(format_args!(
                "its name says {}, but the game is {size}",
                name.size
            )));
        }
        opened.replay.set_player(name.player).map_err(|error| {
            ReadError::new(ErrorKind::Limit, format_args!("{error}; it comes from the file's name"))
        })?;
        opened.replay.set_started(Some(name.date));
        opened.replay.set_claim(Some(name.score));
        let ending = opened.replay.log().play_out();
        if ending.fault.is_none() && ending.game.score() != name.score {
            opened.notices.push(format!(
                "its claimed score of {} comes from the file's name, as do its player and date; the content claims nothing",
                grouped(name.score)
            ));
        }
    }
    Ok(opened)
}

/// A file name of the pattern `<player>_<size>_<date>_<score>.vrs`. The format has no other place
/// for the player, date or score.
struct FileName<'a> {
    player: &'a str,
    size: Size,
    date: Timestamp,
    score: u64,
}

impl<'a> FileName<'a> {
    fn read(file: &'a Path) -> Option<Self> {
        let mut parts = file.file_name()?.to_str()?.rsplitn(4, '_');
        // A browser may add " (1)", and anyone may change the extension.
        let score = parts.next()?.split(['.', ' ', '(']).next()?.parse().ok()?;
        Some(Self {
            score,
            date: parts.next()?.parse().ok()?,
            size: parts.next()?.parse().ok()?,
            player: parts.next()?,
        })
    }
}

impl Replay {
    /// The bytes of a 2048verse `.vrs` file. [`Replay::losses`] says what that leaves out.
    pub fn to_vrs(&self) -> Result<Vec<u8>, WriteError> {
        let (log, size) = (self.log(), self.log().variant().size());
        if log.set_up_board().is_some() {
            let why = "a .vrs file cannot hold a game that starts from a set-up board";
            return Err(WriteError::Unfit(why));
        }
        log.play_out().fault.map_or(Ok(()), |fault| Err(WriteError::Illegal(fault)))?;
        let one_tile = "a .vrs file starts with two tiles, and this game has only one";
        let (start, steps) = from_two_tiles(log).ok_or(WriteError::Unfit(one_tile))?;
        let start = start.into_iter().map(|spawn| (Direction::Up, spawn, None));
        let moves = steps
            .map(|step| (step.turn.direction, step.turn.spawn, self.time(step.after.moves() - 1)));
        let mut bytes = format!("{size}-{USUAL_TAG}_").into_bytes();
        let first_symbol = bytes.len();
        for (direction, spawn, millis) in start.chain(moves) {
            let (row, column) = size.locate(spawn.cell());
            let code = DIRECTIONS.iter().take_while(|&&known| known != direction).count();
            let record = encode_time(millis) << 10
                | (row << 7 | column << 4 | usize::from(spawn.tile() == 4) << 2 | code) as u32;
            bytes.extend([record >> 14, record >> 7, record].map(symbol_of));
        }
        // Other programs try UTF-8 and GB18030 before Latin-1. The first symbol is already wrong
        // for UTF-8. It holds only a starting tile's time, which readers ignore, so it can change.
        if gb18030::is_valid(&bytes) {
            bytes[first_symbol] = ONLY_LATIN_1;
        }
        Ok(bytes)
    }
}
