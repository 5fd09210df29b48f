//! What can go wrong with a table.

use std::path::PathBuf;
use std::{fmt, io};

use replay2048_core::Size;

use crate::tables::Shortage;

/// Why there is no table.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The board has too many cells for an [`Exact`](crate::tables::Exact) table.
    #[error("{0} is too large to solve: exact tables go up to nine cells")]
    Size(Size),
    /// A [`Formation`](crate::tables::Formation) cannot have this target.
    #[error("{0} is not a target: give a tile from 8 to 16384, such as 256")]
    Target(u64),
    /// The [`Formation`](crate::tables::Formation) has more than 2^40 boards.
    #[error("that formation has over a trillion boards: take a lower target, or fewer free cells")]
    TooManyBoards,
    /// The caller's `progress` function asked to stop.
    #[error("stopped before the table was finished")]
    Stopped,
    /// The build was not started, since it would not fit.
    #[error("the table does not fit: {0}")]
    NoRoom(#[from] Shortage),
    /// The system refused memory, or the table could not be written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Why a table's file cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    /// It is cut short, changed, or not the table that its name says.
    #[error("damaged")]
    Damaged,
    /// It is in another release's format.
    #[error("from another release")]
    Outdated,
    /// The system would not read it, for this reason.
    #[error("unreadable ({0})")]
    Unreadable(String),
}

impl From<io::Error> for Flaw {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::Damaged,
            _ => Self::Unreadable(error.to_string()),
        }
    }
}

/// A problem with a table that did not stop the work, but that the user should be told about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// This file had a flaw, so the table was built again.
    Rebuilt(PathBuf, Flaw),
    /// This file could not be written, for this reason. The table is in memory only.
    NotStored(PathBuf, String),
    /// This formation's file has a flaw, so it gives no chances until it is solved again.
    Unusable(PathBuf, Flaw),
    /// This size's table could not be built or read, for this reason, so the engine estimates.
    Estimated(Size, String),
}

/// The message starts with the size or the file's path. The path is not escaped for a terminal.
impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rebuilt(file, flaw) => {
                write!(f, "{}: the table was {flaw}, so it was built again", file.display())
            }
            Self::NotStored(file, reason) => write!(
                f,
                "{}: the table could not be stored, so it will be built again next time: {reason}",
                file.display()
            ),
            Self::Unusable(file, flaw) => {
                write!(f, "{}: the table is {flaw}; `solve` builds it again", file.display())
            }
            Self::Estimated(size, reason) => write!(f, "{size} is estimated, not exact: {reason}"),
        }
    }
}
