//! The forms that a replay takes, and the one place that tells them apart.

mod binary;
mod bounded;
mod envelope;
mod foreign;
pub(crate) mod journal;
mod json;
mod losses;
mod share;
mod text;

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use replay2048_core::{Direction, Size, Spawn};

pub use self::foreign::vrs::VrsError;
use self::foreign::{legacy, open_fun, vrs};
pub use self::share::has_share_code;
pub use self::text::read_moves;
use crate::limits::{self, LimitError};
use crate::{ErrorKind, ReadError, Replay};

/// A form is told from this much of its start.
const HEAD_BYTES: usize = 1 << 20;

/// A way of writing a replay down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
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
}

/// A replay as it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Opened {
    /// The replay, not yet verified.
    pub replay: Replay,
    /// The form that it was in.
    pub form: Form,
    /// Sentences for the user on anything that was not taken as it stood.
    pub notices: Vec<String>,
}

impl Opened {
    fn new(replay: Replay, form: Form) -> Self {
        Self { replay, form, notices: Vec::new() }
    }
}

/// Reads a file in any [`Form`], told by its content.
///
/// The name matters only for a `.vrs` game, whose player, date and claimed score are kept there.
pub fn open(path: impl AsRef<Path>) -> Result<Opened, ReadError> {
    let file = File::open(&path)?;
    let length = file.metadata()?.len();
    LimitError::Input.unless(length <= limits::INPUT_BYTES as u64)?;
    let mut head = vec![0; HEAD_BYTES.min(length as usize + 1)];
    let count = (&file).read(&mut head)?;
    head.truncate(count);
    // Asking for a byte more than there is has found the end, with one call less for each file.
    if count as u64 != length {
        (&file).take((HEAD_BYTES - count) as u64).read_to_end(&mut head)?;
    }
    if head.len() < HEAD_BYTES {
        return identify(&head, Some(path.as_ref()));
    }
    let unmarked = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&head);
    let start = String::from_utf8_lossy(unmarked);
    if open_fun::recognises(&start) {
        return open_fun::read(unmarked.chain(file).take(limits::INPUT_BYTES as u64), &start);
    }
    identify(&read_limited(head.chain(file), length)?, Some(path.as_ref()))
}

/// Reads bytes in any [`Form`], told by their content.
pub fn decode(bytes: &[u8]) -> Result<Opened, ReadError> {
    limits::check_size(bytes.len())?;
    identify(bytes, None)
}

/// Reads to the end, which is `expected` bytes away if the file system is to be believed.
pub(crate) fn read_limited(reader: impl Read, expected: u64) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    let mut reader = reader.take(limits::INPUT_BYTES as u64);
    reader.read_to_end(&mut bytes)?;
    LimitError::Input.unless(reader.limit() > 0 || reader.into_inner().read(&mut [0])? == 0)?;
    Ok(bytes)
}

/// A form is picked by its signs and then read once, so that an error is that form's own.
fn identify(bytes: &[u8], file: Option<&Path>) -> Result<Opened, ReadError> {
    if bytes.starts_with(envelope::MAGIC)
        || (!bytes.is_empty() && envelope::MAGIC.starts_with(bytes))
    {
        return Ok(Opened::new(binary::decode(bytes)?, Form::Binary));
    } else if bytes.starts_with(journal::MAGIC) {
        return Ok(journal::recover(bytes)?.opened);
    }
    let head = crate::text::decode(&bytes[..bytes.len().min(HEAD_BYTES)]);
    let start = unfenced(&head).trim_start();
    if start.is_empty() && bytes.len() <= HEAD_BYTES {
        return Err(ReadError::new(ErrorKind::Empty, "the file is empty"));
    }
    let form = form_of_text(start)?;
    let whole = decode_text(bytes)?;
    let text = unfenced(&whole);
    match form {
        Form::OpenFun => open_fun::read(text.as_bytes(), start),
        Form::VerseLegacy => legacy::decode(text),
        Form::Vrs => vrs::decode(text, file),
        Form::Json => Ok(Opened::new(json::decode(text)?, form)),
        Form::ShareCode => Ok(Opened::new(share::decode(text)?, form)),
        _ => Ok(Opened::new(text::decode(text)?, form)),
    }
}

fn form_of_text(start: &str) -> Result<Form, ReadError> {
    let is_move = |symbol: char| symbol.is_whitespace() || Direction::from_char(symbol).is_some();
    Ok(match () {
        () if open_fun::recognises(start) => Form::OpenFun,
        () if start.starts_with('{') => Form::Json,
        () if legacy::recognises(start) => Form::VerseLegacy,
        () if vrs::recognises(start) => Form::Vrs,
        () if text::has_game_key(start) => Form::Text,
        () if has_share_code(start) => Form::ShareCode,
        // These will fail, but with a word on the missing seed.
        () if text::has_any_key(start)
            || (!start.is_empty() && start.chars().take(100).all(is_move)) =>
        {
            Form::Text
        }
        () if start.starts_with("REPLAY_v") => {
            return Err(ReadError::new(
                ErrorKind::Unsupported,
                "a 2048next replay, which is not supported",
            ));
        }
        () if start.get(..4).is_some_and(|word| word.eq_ignore_ascii_case("seed")) => Form::Text,
        () if start.starts_with("GIF8") || start.starts_with("<!") => {
            return Err(ReadError::new(
                ErrorKind::NotAReplay,
                "not a replay: GIFs and web pages are only for watching",
            ));
        }
        () => return Err(ReadError::not_a_replay()),
    })
}

fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>, LimitError> {
    let is_utf_8 = || !bytes[..2].contains(&0) && str::from_utf8(bytes).is_ok();
    LimitError::Recoded.unless(bytes.len() <= limits::RECODED_BYTES || is_utf_8())?;
    Ok(crate::text::decode(bytes))
}

/// Refuses at once a text in which too many bytes each stand for a move, or `1 / per_move` of one.
/// Parsing would come to the same, but only after seconds.
fn check_count(text: &str, per_move: usize, counts: impl Fn(u8) -> bool) -> Result<(), LimitError> {
    // The starting tiles of other programs' forms look like two more moves.
    let most = (limits::MOVES + if per_move > 1 { 2 } else { 0 }) * per_move;
    // In chunks whose counts fit a byte, which compiles to vector instructions.
    let chunks = text
        .as_bytes()
        .chunks(128)
        .map(|chunk| chunk.iter().map(|&byte| u8::from(counts(byte))).sum::<u8>());
    LimitError::Moves.unless(text.len() <= most || chunks.map(usize::from).sum::<usize>() <= most)
}

/// What is inside a Markdown fence, from its first line break on so that lines keep their numbers.
fn unfenced(text: &str) -> &str {
    let inside = || {
        let inside = text.trim().strip_prefix("```")?;
        let (language, body) = inside.split_at(inside.find(['\n', '\r'])?);
        (!has_share_code(language)).then(|| body.strip_suffix("```").unwrap_or(body))
    };
    inside().unwrap_or(text)
}

/// The row is not held to the board: a spawn below it is an illegal move, which any of our own
/// forms can hold.
fn spawn_at(size: Size, row: usize, column: usize, tile: u64) -> Option<Spawn> {
    Spawn::new(row.checked_mul(size.columns())?.checked_add(column)?, tile)
        .filter(|_| column < size.columns())
}
