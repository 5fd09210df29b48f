//! Picking the format that some bytes are in.
//!
//! The format is detected first and then read once, so that any error comes from the right format's
//! reader.

use std::path::Path;

use super::input::Input;
use super::table::{Detector, FORMATS, FormatSpec};
use super::{Confidence, Format, HEAD_BYTES, Header, Opened, share};
use crate::{ErrorKind, ReadError, limits};

/// The first bytes of files that people mistake for replays, and the error for each.
const LOOK_ALIKES: [(&str, ErrorKind, &str); 8] = [
    (
        "REPLAY_v",
        ErrorKind::Unsupported,
        "a 2048next replay, which is not supported unless it is RPL1",
    ),
    ("GIF8", ErrorKind::NotAReplay, ONLY_FOR_WATCHING),
    ("<!", ErrorKind::NotAReplay, ONLY_FOR_WATCHING),
    ("PK\x03\x04", ErrorKind::NotAReplay, ZIP_ARCHIVE),
    // RAR, 7z, xz and gzip, whose bytes outside ASCII have been replaced.
    ("Rar!\x1a", ErrorKind::NotAReplay, OTHER_ARCHIVE),
    ("7z\u{fffd}", ErrorKind::NotAReplay, OTHER_ARCHIVE),
    ("\u{fffd}7zXZ", ErrorKind::NotAReplay, OTHER_ARCHIVE),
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
    pub(super) spec: &'static FormatSpec,
    pub(super) input: Input<'a>,
}

impl<'a> Recognised<'a> {
    /// Detects the format from the content alone. `file` is passed on to the format's reader.
    pub(crate) fn new(bytes: &'a [u8], file: Option<&'a Path>) -> Result<Self, ReadError> {
        limits::check_size(bytes.len())?;
        if let Some(spec) = detect_binary(bytes) {
            return Ok(Self { spec, input: Input::of_binary(bytes) });
        }
        // A large file that is not a replay is refused for that reason, and not for its size.
        let fits = limits::check_text_size(bytes);
        let length = if fits.is_ok() { bytes.len() } else { HEAD_BYTES };
        let mut input = Input::of_text(bytes, length, file);
        let spec = detect_text(&input)?;
        fits?;
        if spec.format == Format::ShareCode {
            input.codes = share::codes_in(input.text())?;
        }
        Ok(Self { spec, input })
    }

    /// Reads the header. Returns `None` if the format has none, or if it is bad, which reading will
    /// report.
    pub(crate) fn header(&self) -> Option<Header> {
        self.spec.header?(&self.input)
    }

    pub(crate) fn read(&self) -> Result<Opened, ReadError> {
        (self.spec.read)(&self.input)
    }
}

pub(super) fn detect_binary(bytes: &[u8]) -> Option<&'static FormatSpec> {
    FORMATS
        .iter()
        .find(|spec| matches!(spec.detector, Detector::Bytes(recognises) if recognises(bytes)))
}

fn detect_text(input: &Input) -> Result<&'static FormatSpec, ReadError> {
    if input.head().is_empty() {
        return Err(ReadError::new(ErrorKind::Empty, "the file is empty"));
    } else if input.bytes.get(TAR_MAGIC_OFFSET..).is_some_and(|rest| rest.starts_with(b"ustar"))
        && input.not_unicode.is_some()
    {
        return Err(ReadError::new(ErrorKind::NotAReplay, OTHER_ARCHIVE));
    }
    let mut weak_match = None;
    for spec in FORMATS {
        let Detector::Text(detect) = spec.detector else { continue };
        match detect(input) {
            Confidence::Strong => return Ok(spec),
            Confidence::Weak => weak_match = weak_match.or(Some(spec)),
            Confidence::Absent => {}
        }
    }
    weak_match.ok_or_else(|| {
        match LOOK_ALIKES.iter().find(|(start, ..)| input.head().starts_with(start)) {
            Some(&(_, kind, message)) => ReadError::new(kind, message),
            None if input.not_unicode.is_some() => {
                ReadError::new(ErrorKind::NotAReplay, NOT_EVEN_TEXT)
            }
            None => ReadError::not_a_replay(),
        }
    })
}
