//! Why a replay could not be read, and the kinds of error that JSON output names.

use std::{fmt, io};

use crate::Status;
use crate::limits::LimitError;
use crate::text::printable;

/// Why a replay was not accepted. It displays as the `error.kind` of JSON output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum ErrorKind {
    /// The file could not be opened or read.
    Io,
    /// The file needs a newer release.
    Newer,
    /// The file holds nothing.
    Empty,
    /// The file is in no format that this release knows.
    NotAReplay,
    /// The file ends too early.
    Truncated,
    /// The checksum does not match.
    Damaged,
    /// Bytes follow the end of the replay.
    TrailingBytes,
    /// The file breaks the rules of its format, or contradicts itself.
    Malformed,
    /// The file uses a feature of another program that has no equivalent here.
    Unsupported,
    /// The file is past one of the [limits](crate::limits).
    Limit,
    /// A move breaks the rules.
    IllegalMove,
    /// The score that the file claims is not the real one.
    FalseClaim,
    /// The score is not the one demanded.
    WrongScore,
    /// The seed is not the one demanded.
    WrongSeed,
    /// The size is not the one demanded.
    WrongSize,
    /// The rule set is not the one demanded.
    WrongRules,
    /// A seed was demanded, and the spawns are listed.
    ListedSpawns,
    /// A finished game was demanded, and a move is left.
    Unfinished,
    /// The game has more moves than were allowed.
    TooLong,
    /// The game has a referee's seal, and something that the seal covers has changed.
    BadSeal,
    /// A referee or a contest was demanded, and the game has no seal.
    NotRefereed,
    /// The seal was made with a different key from the one demanded.
    WrongReferee,
    /// The seal is for a different contest from the one demanded.
    WrongContest,
    /// A whole game was demanded, and this one starts from a set-up board.
    SetUp,
}

impl ErrorKind {
    /// [`Status::Unread`] if the replay could not be judged, and otherwise [`Status::Rejected`].
    pub fn status(self) -> Status {
        match self {
            Self::Io | Self::Newer => Status::Unread,
            _ => Status::Rejected,
        }
    }
}

/// Why bytes could not be read as a replay. It displays as one line that is safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ReadError {
    kind: ErrorKind,
    message: String,
    pub(crate) move_number: Option<usize>,
}

impl ReadError {
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        // Messages quote the input, which may be of any length.
        const MAX_MESSAGE_CHARS: usize = 400;
        let mut message = message.to_string();
        if let Some((end, _)) = message.char_indices().nth(MAX_MESSAGE_CHARS) {
            message.replace_range(end.., "…");
        }
        Self { kind, message: printable(&message).into_owned(), move_number: None }
    }

    pub(crate) fn malformed(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Malformed, message)
    }

    pub(crate) fn not_a_replay() -> Self {
        Self::new(ErrorKind::NotAReplay, "not a replay")
    }

    pub(crate) fn in_move(kind: ErrorKind, number: usize, cause: impl fmt::Display) -> Self {
        Self {
            move_number: Some(number),
            ..Self::new(kind, format_args!("move {number}: {cause}"))
        }
    }

    /// An error for text that is malformed at a byte offset. The message gives the line and column.
    pub(crate) fn at(text: &str, offset: usize, message: impl fmt::Display) -> Self {
        let (line, column) = crate::text::position(text, offset);
        Self::malformed(format_args!("line {line}, column {column}: {message}"))
    }

    pub(crate) fn newer(feature: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Newer, format_args!("made by a newer replay2048 ({feature})"))
    }

    /// Converts an error in a sealed game. No referee writes a malformed game or a false score, so
    /// such a game has been changed since it was sealed.
    pub(crate) fn in_sealed_game(self) -> Self {
        if !matches!(self.kind, ErrorKind::Malformed | ErrorKind::FalseClaim) {
            return self;
        }
        let message = format!("it has changed since it was sealed: {self}");
        Self { kind: ErrorKind::BadSeal, message, ..self }
    }

    /// The kind of error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl From<LimitError> for ReadError {
    fn from(limit: LimitError) -> Self {
        match limit {
            LimitError::PastTheEnd => Self::malformed(limit),
            _ => Self::new(ErrorKind::Limit, limit),
        }
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        Self::new(ErrorKind::Io, format_args!("cannot be read: {error}"))
    }
}

impl From<crate::text::NotUnicode> for ReadError {
    fn from(error: crate::text::NotUnicode) -> Self {
        Self::malformed(error)
    }
}

impl From<serde_json::Error> for ReadError {
    fn from(error: serde_json::Error) -> Self {
        use serde_json::error::Category;

        let (line, column, message) = (error.line(), error.column(), error.to_string());
        let cause =
            message.strip_suffix(&format!(" at line {line} column {column}")).unwrap_or(&message);
        let (kind, cause) = match error.classify() {
            Category::Io => return io::Error::from(error).into(),
            Category::Eof => (ErrorKind::Truncated, "cut short"),
            Category::Syntax | Category::Data => (ErrorKind::Malformed, cause),
        };
        Self::new(kind, format_args!("line {line}, column {column}: {cause}"))
    }
}
