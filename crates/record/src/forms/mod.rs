//! The forms that a replay takes, and the one place that tells them apart.

mod binary;
mod envelope;
pub(crate) mod journal;
mod letters;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use self::letters::read_moves;
use crate::limits::{self, LimitError};
use crate::{ErrorKind, ReadError, Replay};

/// A way of writing a replay down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// A `.r2048` file.
    Binary,
    /// A game in progress, in the library.
    Journal,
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
pub fn open(path: impl AsRef<Path>) -> Result<Opened, ReadError> {
    let file = File::open(path)?;
    decode(&read_limited(&file, file.metadata()?.len())?)
}

/// Reads to the end, which is `expected` bytes away if the file system is to be believed.
pub(crate) fn read_limited(reader: impl Read, expected: u64) -> Result<Vec<u8>, ReadError> {
    LimitError::Input.unless(expected <= limits::INPUT_BYTES as u64)?;
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    let mut reader = reader.take(limits::INPUT_BYTES as u64);
    reader.read_to_end(&mut bytes)?;
    LimitError::Input.unless(reader.limit() > 0 || reader.into_inner().read(&mut [0])? == 0)?;
    Ok(bytes)
}

/// Reads bytes in any [`Form`], told by their content.
pub fn decode(bytes: &[u8]) -> Result<Opened, ReadError> {
    LimitError::Input.unless(bytes.len() <= limits::INPUT_BYTES)?;
    if bytes.is_empty() {
        Err(ReadError::new(ErrorKind::Empty, "the file is empty"))
    } else if bytes.starts_with(envelope::MAGIC) || envelope::MAGIC.starts_with(bytes) {
        Ok(Opened::new(binary::decode(bytes)?, Form::Binary))
    } else if bytes.starts_with(journal::MAGIC) {
        Ok(journal::recover(bytes)?.opened)
    } else {
        Err(ReadError::new(ErrorKind::NotAReplay, "not a replay"))
    }
}
