//! Opening whatever was pasted or typed: a replay in any text form, or the path of a file.

use std::path::{Path, PathBuf};

use replay2048_record::{ErrorKind, ReadError};

use crate::start::Watch;
use crate::typed_path;

#[derive(Debug, thiserror::Error)]
pub(crate) enum NotOpened {
    #[error(transparent)]
    Text(ReadError),
    #[error("{}: {error}", path.display())]
    File { path: PathBuf, error: ReadError },
    #[error("{} is not a regular file", .0.display())]
    NotAFile(PathBuf),
    #[error("it is not a replay, and no file has that name")]
    Unknown,
}

impl NotOpened {
    /// Whether editing the text may help: it is a path, or the start of a code.
    pub(crate) fn is_worth_editing(&self) -> bool {
        !matches!(self, Self::Text(error) if error.kind() != ErrorKind::Truncated)
    }
}

pub(crate) fn open(text: &str, home: Option<&Path>) -> Result<Watch, NotOpened> {
    match typed_path::readings(text, home).into_iter().find(|path| path.exists()) {
        // Opening a pipe could wait for ever.
        Some(path) if !path.is_file() => Err(NotOpened::NotAFile(path)),
        Some(path) => match replay2048_record::open(&path) {
            Ok(opened) => Ok(Watch::new(opened).file(path)),
            Err(error) => Err(NotOpened::File { path, error }),
        },
        None => replay2048_record::decode(text.as_bytes()).map(Watch::new).map_err(|error| {
            let may_be_a_path =
                error.kind() == ErrorKind::NotAReplay && !text.trim().contains('\n');
            if may_be_a_path { NotOpened::Unknown } else { NotOpened::Text(error) }
        }),
    }
}
