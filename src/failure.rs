//! Exit codes, and the errors that end a command.

use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

use replay2048_core::InvalidSetUp;
use replay2048_library::LibraryError;
use replay2048_record::{NoHome, Problem, Status};

/// In rising order of weight: a batch exits with its heaviest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    Done,
    /// Nothing is wrong, but a game is merely legal, or its seal is by a key that no one vouched for.
    Unproven,
    Rejected,
    Trouble,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Done => 0,
            Exit::Rejected => 1,
            Exit::Trouble => 2,
            Exit::Unproven => 3,
        })
    }
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        match status {
            Status::Verified => Self::Done,
            Status::Legal => Self::Unproven,
            Status::Rejected => Self::Rejected,
            Status::Unread => Self::Trouble,
        }
    }
}

pub(crate) struct Failure {
    pub(crate) exit: Exit,
    pub(crate) message: String,
}

pub(crate) type Outcome<T = Exit> = Result<T, Failure>;

impl Failure {
    pub(crate) fn new(exit: Exit, message: impl Display) -> Self {
        Self { exit, message: message.to_string() }
    }

    pub(crate) fn trouble(message: impl Display) -> Self {
        Self::new(Exit::Trouble, message)
    }

    pub(crate) fn trouble_with(file: &Path, message: impl Display) -> Self {
        Self::trouble(format_args!("{}: {message}", file.display()))
    }

    pub(crate) fn bad_replay(file: &Path, problem: impl Into<Problem>) -> Self {
        let problem = problem.into();
        Self::new(problem.kind().status().into(), format!("{}: {problem}", file.display()))
    }
}

impl From<InvalidSetUp> for Failure {
    fn from(invalid: InvalidSetUp) -> Self {
        Self::trouble(invalid)
    }
}

impl From<NoHome> for Failure {
    fn from(error: NoHome) -> Self {
        Self::trouble(format_args!("the library: {error}"))
    }
}

impl From<LibraryError> for Failure {
    fn from(error: LibraryError) -> Self {
        Self::trouble(format_args!("the library: {error}"))
    }
}
