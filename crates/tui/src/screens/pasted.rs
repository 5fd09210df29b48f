//! Opening whatever was pasted or typed: a replay in any text format, a game's link, a board, or a
//! file's path.

use std::fs::File;
use std::path::{Path, PathBuf};

use replay2048_record::position::{self, Position, PositionError};
use replay2048_record::{ErrorKind, Opened, ReadError, decode, read_position};
use replay2048_referee::client::{ParseGameLinkError, Pasted};

use crate::input::typed_path;
use crate::screen::Route;
use crate::start::Watch;

#[derive(Debug, thiserror::Error)]
pub(crate) enum NotOpened {
    #[error(transparent)]
    Text(ReadError),
    #[error(transparent)]
    Link(ParseGameLinkError),
    #[error(transparent)]
    Board(PositionError),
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

/// Returns the route to the viewer, or to the editor for a board. It never waits for the network.
pub(crate) fn open(text: &str, home: Option<&Path>) -> Result<Route, NotOpened> {
    match typed_path::candidates(text, home).into_iter().find(|path| path.exists()) {
        // Opening a pipe could wait for ever.
        Some(path) if !path.is_file() => Err(NotOpened::NotAFile(path)),
        Some(path) => match replay2048_record::open(&path) {
            Ok(opened) => Ok(Route::Watch(Watch::new(opened).file(path).into())),
            Err(error) => {
                let file = File::open(&path).ok().filter(|_| error.kind() == ErrorKind::NotAReplay);
                let board = file.and_then(|file| to_editor(read_position(file)));
                board.unwrap_or(Err(NotOpened::File { path, error }))
            }
        },
        None => open_text(text),
    }
}

fn open_text(text: &str) -> Result<Route, NotOpened> {
    let watch = |opened: Opened| Route::Watch(Watch::new(opened).into());
    let (replay, link) = match Pasted::of(text) {
        Pasted::Code => return decode(text.as_bytes()).map(watch).map_err(NotOpened::Text),
        Pasted::Replay(opened) => return Ok(watch(*opened)),
        Pasted::Link(link) => return Ok(Route::FetchGame(link.into())),
        Pasted::Neither { replay, link } => (replay, link),
    };
    if replay.kind() != ErrorKind::NotAReplay {
        return Err(NotOpened::Text(replay));
    }
    to_editor(position::read(text)).unwrap_or(Err(match link {
        ParseGameLinkError::NoLink if text.trim().contains('\n') => NotOpened::Text(replay),
        ParseGameLinkError::NoLink => NotOpened::Unknown,
        error => NotOpened::Link(error),
    }))
}

/// The route to the editor, or the board's error. It is `None` if the text is nothing like a board.
fn to_editor(read: Result<Position, PositionError>) -> Option<Result<Route, NotOpened>> {
    match read {
        Ok(position) => Some(Ok(Route::Editor(Some(position.board)))),
        Err(error @ PositionError::Malformed(_)) => Some(Err(NotOpened::Board(error))),
        Err(_) => None,
    }
}
