//! Exit codes, and the errors that end a command.

use std::fmt::Display;
use std::path::Path;

use replay2048_core::InvalidSetUp;
use replay2048_library::LibraryError;
use replay2048_record::{NoHome, Problem, Status};

/// How a command ended, from best to worst. A command that handles many replays exits with the
/// worst of their results.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    Success,
    /// Nothing is wrong, but a game's tiles cannot be checked, or a contest was checked without
    /// naming its referee's key.
    Unproven,
    /// A replay, an export, a referee or a bot failed a check.
    Rejected,
    /// The command could not do its job: wrong usage, a file error or an interruption.
    Error,
}

impl From<Exit> for u8 {
    fn from(exit: Exit) -> Self {
        match exit {
            Exit::Success => 0,
            Exit::Rejected => 1,
            Exit::Error => 2,
            Exit::Unproven => 3,
        }
    }
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        match status {
            Status::Verified => Self::Success,
            Status::Legal => Self::Unproven,
            Status::Rejected => Self::Rejected,
            Status::Unread => Self::Error,
        }
    }
}

/// An error for the user, and the exit code that goes with it.
pub(crate) struct Failure {
    pub(crate) exit: Exit,
    pub(crate) message: String,
}

pub(crate) type Outcome<T = Exit> = Result<T, Failure>;

impl Failure {
    pub(crate) fn new(exit: Exit, message: impl Display) -> Self {
        Self { exit, message: message.to_string() }
    }

    /// A failure with [`Exit::Error`].
    pub(crate) fn error(message: impl Display) -> Self {
        Self::new(Exit::Error, message)
    }

    /// A failure with [`Exit::Error`], whose message starts with a path.
    pub(crate) fn at_path(file: &Path, message: impl Display) -> Self {
        Self::error(format_args!("{}: {message}", file.display()))
    }

    /// A failure whose exit code depends on what is wrong with the replay.
    pub(crate) fn bad_replay(file: &Path, problem: impl Into<Problem>) -> Self {
        let problem = problem.into();
        Self::new(problem.kind().status().into(), format!("{}: {problem}", file.display()))
    }
}

impl From<InvalidSetUp> for Failure {
    fn from(invalid: InvalidSetUp) -> Self {
        Self::error(invalid)
    }
}

impl From<NoHome> for Failure {
    fn from(error: NoHome) -> Self {
        Self::error(format_args!("the library: {error}"))
    }
}

impl From<LibraryError> for Failure {
    fn from(error: LibraryError) -> Self {
        Self::error(format_args!("the library: {error}"))
    }
}
