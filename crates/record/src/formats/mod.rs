//! The formats that a replay takes. `table` lists them, and this picks the one that some bytes are in.

mod binary;
mod bounded;
#[cfg(feature = "files")]
pub(crate) mod bundle;
mod envelope;
mod foreign;
mod in_text;
pub mod journal;
mod json;
mod losses;
mod share;
mod table;
mod text;

#[cfg(feature = "files")]
use std::fs::File;
#[cfg(feature = "files")]
use std::io::Read;
use std::path::Path;

use replay2048_core::{Size, Spawn};

pub use self::foreign::vrs::VrsError;
#[cfg(feature = "files")]
use self::foreign::{episode, open_fun};
pub(crate) use self::in_text::unfenced;
pub use self::share::has_share_code;
pub use self::table::WriteError;
use self::table::{FORMATS, Row, Signs};
pub use self::text::read_moves;
use crate::limits;
#[cfg(feature = "files")]
use crate::limits::{LimitError, read_limited};
use crate::verify::Header;
use crate::{ReadError, Replay};

/// Most formats are told from this much of their start.
const HEAD_BYTES: usize = 1 << 20;
#[cfg(feature = "files")]
const SMALL_BYTES: usize = 8 << 10;

/// A way of writing a replay down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A `.r2048` file.
    Binary,
    /// A game in progress, in the library.
    Journal,
    /// `key: value` lines, then the moves.
    Text,
    /// Our own JSON.
    Json,
    /// One line that starts with `r2048`.
    ShareCode,
    /// 2048verse's `.vrs`.
    Vrs,
    /// The older `replay_...` strings of 2048league and 2048verse.
    VerseLegacy,
    /// 2048 Open Fun Game's JSON.
    OpenFun,
    /// 2048next's RPL1 as text, which starts with `REPLAY_v1RPL_B64_`.
    Rpl1,
    /// 2048next's RPL1 as bytes.
    Rpl1Binary,
    /// An episode log of the 2048-Framework course, with a game on each line.
    Episode,
}

/// A replay as it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opened {
    /// The replay, not yet verified.
    pub replay: Replay,
    /// The format that it was in.
    pub format: Format,
    /// Sentences for the user on anything that was not taken as it stood.
    pub notices: Vec<String>,
}

impl Opened {
    fn new(replay: Replay, format: Format) -> Self {
        Self { replay, format, notices: Vec::new() }
    }
}

/// What a format's functions are given.
struct Input<'a> {
    bytes: &'a [u8],
    /// The bytes as text, out of any Markdown fence. Empty for a format that is told by its bytes.
    /// It has `�` for bytes that are not Unicode, so most readers take [`Input::unicode`] instead.
    text: &'a str,
    not_unicode: Option<crate::text::NotUnicode>,
    /// The start of `text`, past any white space.
    head: &'a str,
    file: Option<&'a Path>,
}

/// Looks at what a replay states ahead of its moves, and may stop it being read.
pub(crate) type Screen<'a, E> = Option<&'a dyn Fn(Header) -> Result<(), E>>;

/// Whether text is in a format that people paste, and that no file would be named as: it
/// [has a share code](has_share_code), or is 2048next's RPL1. It may still be damaged.
pub fn is_pasted_replay(text: &str) -> bool {
    has_share_code(text) || foreign::rpl1::recognises_text(text)
}

/// Whether the bytes start as a replay in a format that is not text.
pub(crate) fn is_binary_replay(bytes: &[u8]) -> bool {
    FORMATS.iter().any(|row| matches!(row.signs, Signs::Bytes(recognises) if recognises(bytes)))
}

#[cfg(feature = "files")]
/// Reads a file in any [`Format`], told by its content.
///
/// The name matters only for a `.vrs` game, whose player, date and claimed score are kept there.
pub fn open(path: impl AsRef<Path>) -> Result<Opened, ReadError> {
    open_screened(path.as_ref(), None)
}

/// Reads bytes in any [`Format`], told by their content.
pub fn decode(bytes: &[u8]) -> Result<Opened, ReadError> {
    decode_screened(bytes, None, None)
}

#[cfg(feature = "files")]
pub(crate) fn open_screened<E: From<ReadError>>(
    path: &Path,
    screen: Screen<E>,
) -> Result<Opened, E> {
    let (head, file, length) = read_head(path)?;
    if head.len() < HEAD_BYTES {
        return decode_screened(&head, Some(path), screen);
    }
    if let Some(start) = utf_8_start(&head) {
        // These files are large, and are the only ones read as a stream.
        if open_fun::recognises(start) {
            let whole = head.as_slice().chain(file).take(limits::INPUT_BYTES as u64);
            return Ok(open_fun::read(whole, start)?);
        }
        episode::check_for_one_game(start)?;
    }
    decode_screened(&read_limited(head.chain(file), length)?, Some(path), screen)
}

#[cfg(feature = "files")]
/// The start of a file as text, if it is UTF-8 but for a last character that was cut in two.
fn utf_8_start(head: &[u8]) -> Option<&str> {
    let start = head.utf8_chunks().next()?.valid();
    (head.len() - start.len() < 4).then_some(start)
}

/// As [`open_screened`], with one system call fewer for a small `.r2048` file. Its checksum shows
/// that a short read reached the end, though only if the file is no pipe.
#[cfg(feature = "files")]
pub(crate) fn open_regular<E: From<ReadError>>(
    path: &Path,
    screen: Screen<E>,
) -> Result<Opened, E> {
    let mut buffer = [0; SMALL_BYTES];
    match File::open(path).and_then(|mut file| file.read(&mut buffer)) {
        Ok(count @ ..SMALL_BYTES) if envelope::checks_out(&buffer[..count]) => {
            decode_screened(&buffer[..count], Some(path), screen)
        }
        _ => open_screened(path, screen),
    }
}

#[cfg(feature = "files")]
/// The start of a file, the file at that point, and its length.
fn read_head(path: &Path) -> Result<(Vec<u8>, File, u64), ReadError> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    LimitError::Input.unless(length <= limits::INPUT_BYTES as u64)?;
    let mut head = vec![0; HEAD_BYTES.min(length as usize + 1)];
    let count = (&file).read(&mut head)?;
    head.truncate(count);
    // We asked for one byte more than the length, so getting just the length shows the end.
    if count as u64 != length {
        (&file).take((HEAD_BYTES - count) as u64).read_to_end(&mut head)?;
    }
    Ok((head, file, length))
}

pub(crate) fn decode_screened<E: From<ReadError>>(
    bytes: &[u8],
    file: Option<&Path>,
    screen: Screen<E>,
) -> Result<Opened, E> {
    identify(bytes, file, |row, input| {
        if let Some(screen) = screen {
            row.header.and_then(|header| header(input)).map_or(Ok(()), screen)?;
        }
        Ok((row.read)(input)?)
    })
}

/// A format is picked by its signs and then read once, so that an error is that format's own.
fn identify<T, E: From<ReadError>>(
    bytes: &[u8],
    file: Option<&Path>,
    read: impl FnOnce(&Row, &Input) -> Result<T, E>,
) -> Result<T, E> {
    limits::check_size(bytes.len()).map_err(ReadError::from)?;
    if let Some(row) = FORMATS.iter().find(|row| matches!(row.signs, Signs::Bytes(is) if is(bytes)))
    {
        let input = Input { bytes, text: "", not_unicode: None, head: "", file };
        return read(row, &input);
    }
    in_text::identify(bytes, file, read)
}

/// The row is not held to the board: a spawn below it is an illegal move, which any of our own
/// formats can hold.
fn spawn_at(size: Size, row: usize, column: usize, tile: u64) -> Option<Spawn> {
    Spawn::new(row.checked_mul(size.columns())?.checked_add(column)?, tile)
        .filter(|_| column < size.columns())
}
