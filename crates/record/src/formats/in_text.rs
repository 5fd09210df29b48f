//! Picking the format that some text is in.

use std::borrow::Cow;
use std::path::Path;

use super::table::{FORMATS, Row, Sign, Signs};
use super::{HEAD_BYTES, Input, has_share_code};
use crate::text::{NotUnicode, decode_lossy};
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
    ("PK\x03\x04", ErrorKind::NotAReplay, "not a replay: it is an archive or an office document"),
    // RAR, 7z and gzip, whose bytes outside ASCII have been replaced.
    ("Rar!\x1a", ErrorKind::NotAReplay, OTHER_ARCHIVE),
    ("7z\u{fffd}", ErrorKind::NotAReplay, OTHER_ARCHIVE),
    ("\x1f\u{fffd}\x08", ErrorKind::NotAReplay, OTHER_ARCHIVE),
];
const TAR_MAGIC_OFFSET: usize = 257;
const OTHER_ARCHIVE: &str = "not a replay: it is an archive, but not a zip; unpack it first";
const ONLY_FOR_WATCHING: &str = "not a replay: GIFs and web pages are only for watching, in a browser; ask for the game's file or share code";

const NOT_EVEN_TEXT: &str =
    "not a replay, nor UTF-8 text; if it is text, save the file again with the encoding UTF-8";

impl Input<'_> {
    /// The text, unless it would be garbled.
    pub(super) fn unicode(&self) -> Result<&str, NotUnicode> {
        self.not_unicode.map_or(Ok(self.text), Err)
    }

    /// The text of one of 2048verse's formats, whose symbols are also saved as one byte each.
    pub(super) fn verse_symbols(&self) -> Cow<'_, str> {
        self.unicode().map(Cow::from).unwrap_or_else(|_| {
            // Latin-1, and the `ƒ` of the older format.
            let (symbols, ..) = encoding_rs::WINDOWS_1252.decode(self.bytes);
            let inside = unfenced(&symbols);
            if inside.len() == symbols.len() { symbols } else { inside.to_owned().into() }
        })
    }
}

pub(super) fn identify<T, E: From<ReadError>>(
    bytes: &[u8],
    file: Option<&Path>,
    read: impl FnOnce(&Row, &Input) -> Result<T, E>,
) -> Result<T, E> {
    // A large file that is no replay is refused for that, and not for its size.
    let fits = limits::check_text_size(bytes);
    let (decoded, not_unicode) =
        decode_lossy(if fits.is_ok() { bytes } else { &bytes[..HEAD_BYTES] });
    let text = unfenced(&decoded);
    let start = text.trim_start();
    let head_end = (0..=HEAD_BYTES.min(start.len())).rfind(|&end| start.is_char_boundary(end));
    let input = Input { bytes, text, not_unicode, head: &start[..head_end.unwrap_or(0)], file };
    let row = row_of_text(&input)?;
    fits.map_err(ReadError::from)?;
    read(row, &input)
}

fn row_of_text(input: &Input) -> Result<&'static Row, ReadError> {
    if input.head.is_empty() {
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
        match LOOK_ALIKES.iter().find(|(start, ..)| input.head.starts_with(start)) {
            Some(&(_, kind, words)) => ReadError::new(kind, words),
            None if input.not_unicode.is_some() => {
                ReadError::new(ErrorKind::NotAReplay, NOT_EVEN_TEXT)
            }
            None => ReadError::not_a_replay(),
        }
    })
}

/// What is inside a Markdown fence, from its first line break on so that lines keep their numbers.
pub(crate) fn unfenced(text: &str) -> &str {
    let inside = || {
        let inside = text.trim().strip_prefix("```")?;
        let (language, body) = inside.split_at(inside.find(['\n', '\r'])?);
        (!has_share_code(language)).then(|| body.strip_suffix("```").unwrap_or(body))
    };
    inside().unwrap_or(text)
}
