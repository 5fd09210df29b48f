//! The forms that a replay takes, and the one place that tells them apart.

mod binary;
mod envelope;
pub(crate) mod journal;

use std::fs::File;
use std::io::Read;
use std::path::Path;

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
    decode(&read_limited(&File::open(path)?)?)
}

pub(crate) fn read_limited(file: &File) -> Result<Vec<u8>, ReadError> {
    let length = file.metadata()?.len();
    LimitError::Input.unless(length <= limits::INPUT_BYTES as u64)?;
    let mut bytes = Vec::with_capacity(length as usize + 1);
    file.take(limits::INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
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
