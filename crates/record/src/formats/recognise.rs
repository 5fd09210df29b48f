//! Picking the format that some bytes are in.
//!
//! A format is picked by its signs and then read once, so that an error is that format's own.

use std::path::Path;

use super::input::Input;
use super::table::{FORMATS, Row, Signs};
use super::{Format, HEAD_BYTES, Header, Opened, Sign, share};
use crate::{ErrorKind, ReadError, limits};

/// How some files start that people take for replays, and what to say of them.
const LOOK_ALIKES: [(&str, ErrorKind, &str); 7] = [
    (
        "REPLAY_v",
        ErrorKind::Unsupported,
        "a 2048next replay, which is not supported unless it is RPL1",
    ),
    ("GIF8", ErrorKind::NotAReplay, ONLY_FOR_WATCHING),
    ("<!", ErrorKind::NotAReplay, ONLY_FOR_WATCHING),
    ("PK\x03\x04", ErrorKind::NotAReplay, ZIP_ARCHIVE),
    // RAR, 7z and gzip, whose bytes outside ASCII have been replaced.
    ("Rar!\x1a", ErrorKind::NotAReplay, OTHER_ARCHIVE),
    ("7z\u{fffd}", ErrorKind::NotAReplay, OTHER_ARCHIVE),
    ("\x1f\u{fffd}\x08", ErrorKind::NotAReplay, OTHER_ARCHIVE),
];
const TAR_MAGIC_OFFSET: usize = 257;
pub(super) const ZIP_ARCHIVE: &str = "not a replay: it is an archive or an office document";
const OTHER_ARCHIVE: &str = "not a replay: it is an archive, but not a zip; unpack it first";
const ONLY_FOR_WATCHING: &str = "not a replay: GIFs and web pages are only for watching, in a browser; ask for the game's file or share code";

const NOT_EVEN_TEXT: &str =
    "not a replay, nor UTF-8 text; if it is text, save the file again with the encoding UTF-8";

/// Bytes whose format is known, and whose moves have not been decoded yet.
pub(crate) struct Recognised<'a> {
    pub(super) row: &'static Row,
    pub(super) input: Input<'a>,
}

impl<'a> Recognised<'a> {
    /// The content alone decides the format. `file` is passed on to the format's reader.
    pub(crate) fn new(bytes: &'a [u8], file: Option<&'a Path>) -> Result<Self, ReadError> {
        limits::check_size(bytes.len())?;
        if let Some(row) = row_of_binary(bytes) {
            return Ok(Self { row, input: Input::of_binary(bytes) });
        }
        // A large file that is no replay is refused for that, and not for its size.
        let fits = limits::check_text_size(bytes);
        let length = if fits.is_ok() { bytes.len() } else { HEAD_BYTES };
        let mut input = Input::of_text(bytes, length, file);
        let row = row_of_text(&input)?;
        fits?;
        if row.format == Format::ShareCode {
            input.codes = share::codes_in(input.text())?;
        }
        Ok(Self { row, input })
    }

    /// `None` if the format has no header, or if the header has a fault, which reading will name.
    pub(crate) fn header(&self) -> Option<Header> {
        self.row.header?(&self.input)
    }

    pub(crate) fn read(&self) -> Result<Opened, ReadError> {
        (self.row.read)(&self.input)
    }
}

pub(super) fn row_of_binary(bytes: &[u8]) -> Option<&'static Row> {
    FORMATS.iter().find(|row| matches!(row.signs, Signs::Bytes(recognises) if recognises(bytes)))
}

fn row_of_text(input: &Input) -> Result<&'static Row, ReadError> {
    if input.head().is_empty() {
        return Err(ReadError::new(ErrorKind::Empty, "the file is empty"));
    } else if input.bytes.get(TAR_MAGIC_OFFSET..).is_some_and(|rest| rest.starts_with(b"ustar"))
        && input.not_unicode.is_some()
    {
        return Err(ReadError::new(ErrorKind::NotAReplay, OTHER_ARCHIVE));
    }
    let mut faint = None;
    for row in FORMATS {
        let Signs::Text(sign) = row.signs else { continue };
        match sign(input) {
            Sign::Clear => return Ok(row),
            Sign::Faint => faint = faint.or(Some(row)),
            Sign::Absent => {}
        }
    }
    faint.ok_or_else(|| {
        match LOOK_ALIKES.iter().find(|(start, ..)| input.head().starts_with(start)) {
            Some(&(_, kind, words)) => ReadError::new(kind, words),
            None if input.not_unicode.is_some() => {
                ReadError::new(ErrorKind::NotAReplay, NOT_EVEN_TEXT)
            }
            None => ReadError::not_a_replay(),
        }
    })
}
