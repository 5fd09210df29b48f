//! Opening whatever was pasted or typed: a replay in any text form, a game's link, or a file's path.

use std::path::{Path, PathBuf};

use replay2048_record::{ErrorKind, ReadError};
use replay2048_referee::client::{GameLink, ParseGameLinkError};

use crate::screen::Route;
use crate::start::Watch;
use crate::typed_path;

#[derive(Debug, thiserror::Error)]
pub(crate) enum NotOpened {
    #[error(transparent)]
    Text(ReadError),
    #[error(transparent)]
    Link(ParseGameLinkError),
    #[error("{}: {error}", path.display())]
    File { path: PathBuf, error: ReadError },
    #[error("{} is not a regular file", .0.display())]
    NotAFile(PathBuf),
    #[error("it is not a replay, and no file has that name")]
    Unknown,
}

impl NotOpened {
    /// Whether editing the text may help: it is a path, a link, or the start of a code.
    pub(crate) fn is_worth_editing(&self) -> bool {
        !matches!(self, Self::Text(error) if error.kind() != ErrorKind::Truncated)
    }
}

/// Gives the way to the viewer. It never waits for the network.
pub(crate) fn open(text: &str, home: Option<&Path>) -> Result<Route, NotOpened> {
    match typed_path::readings(text, home).into_iter().find(|path| path.exists()) {
        // Opening a pipe could wait for ever.
        Some(path) if !path.is_file() => Err(NotOpened::NotAFile(path)),
        Some(path) => match replay2048_record::open(&path) {
            Ok(opened) => Ok(Route::Watch(Watch::new(opened).file(path).into())),
            Err(error) => Err(NotOpened::File { path, error }),
        },
        None => open_text(text),
    }
}

fn open_text(text: &str) -> Result<Route, NotOpened> {
    let error = match replay2048_record::decode(text.as_bytes()) {
        Ok(opened) => return Ok(Route::Watch(Watch::new(opened).into())),
        Err(error) if error.kind() == ErrorKind::NotAReplay => error,
        Err(error) => return Err(NotOpened::Text(error)),
    };
    match text.parse::<GameLink>() {
        Ok(link) => Ok(Route::FetchGame(link.into())),
        Err(ParseGameLinkError::NoLink) if text.trim().contains('\n') => {
            Err(NotOpened::Text(error))
        }
        Err(ParseGameLinkError::NoLink) => Err(NotOpened::Unknown),
        Err(error) => Err(NotOpened::Link(error)),
    }
}
