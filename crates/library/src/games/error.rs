//! The error of an operation on the stored games.

use std::io;

use replay2048_record::Problem;
use replay2048_record::limits::LimitError;

/// Why the library could not do what was asked.
#[derive(Debug, thiserror::Error)]
pub enum LibraryError {
    /// Another process is playing this game.
    #[error("that game is being played in another window")]
    InUse,
    /// The stored game cannot be used. Its file is left as it is.
    #[error(transparent)]
    Unusable(#[from] Problem),
    /// A change would go past a limit.
    #[error(transparent)]
    Limit(#[from] LimitError),
    /// A file could not be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The game has a referee's seal, which playing on would destroy.
    #[error("that game is sealed, and cannot be continued")]
    Sealed,
}
