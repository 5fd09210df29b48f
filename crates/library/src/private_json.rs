//! Small JSON files that hold secrets, and that only their owner can read.

use std::path::{Path, PathBuf};
use std::{fs, io};

use replay2048_record::{Overwrite, write_private_file};
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

/// Why one of the files that a referee's client keeps cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum ClientFileError {
    /// The file is there, but cannot be read or is damaged.
    #[error("{}: {}; move it away to go on without it", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    /// The file cannot be written.
    #[error("cannot write {}: {}", .0.display(), .1)]
    Unwritable(PathBuf, io::Error),
}

/// A short hash, for a file's name.
pub(crate) fn digest(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..8])
}

/// Reads a JSON file. Returns `None` if the file is missing or empty.
pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, ClientFileError> {
    let unreadable = |cause| ClientFileError::Unreadable(path.to_owned(), cause);
    let bytes = if path.exists() { fs::read(path).map_err(unreadable)? } else { Vec::new() };
    if bytes.is_empty() {
        return Ok(None);
    }
    // The parser's own message is dropped, because it could quote a token.
    serde_json::from_slice(&bytes)
        .map(Some)
        .map_err(|_| unreadable(io::Error::other("it is damaged")))
}

pub(crate) fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_private_file(path, bytes, Overwrite::Replace)
}
