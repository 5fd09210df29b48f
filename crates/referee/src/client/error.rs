//! The errors of a client, including the ways in which a referee can contradict itself.

use std::fmt::Display;
use std::path::PathBuf;

use replay2048_contest::protocol::{Refusal, RefusalKind};
use replay2048_library::ClientFileError;
use replay2048_record::text::printable;

/// Why a [`Session`](super::Session) cannot begin or continue. No message contains a token.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// There is no connection, for this reason.
    #[error("the referee cannot be reached: {0}")]
    Unreachable(String),
    /// The referee refused a request.
    #[error(transparent)]
    Refused(Refusal),
    /// The link has no token, and no name was given.
    #[error("this contest needs a name to join under; give one with --player")]
    NeedsName,
    /// The server's response does not follow the protocol.
    #[error("the server does not answer as a referee does: {0}")]
    Protocol(String),
    /// The referee has contradicted itself or the rules.
    #[error("this referee cannot be trusted: {mismatch}{}", evidence_clause(evidence))]
    Mismatch {
        /// What the contradiction is.
        mismatch: Mismatch,
        /// The folder that holds what the client saw and what the referee sent, if it could be
        /// written.
        evidence: Option<PathBuf>,
    },
    /// Something failed on this machine, such as writing a file.
    #[error("{0}")]
    Local(String),
}

/// A way in which a referee contradicted the rules, or something that it said earlier.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum Mismatch {
    #[error("its secret does not match the commitment that it made before the game")]
    Secret,
    #[error("it has changed the commitment that it made before the game")]
    Commitment,
    #[error("the game does not use the nonce that was sent for it")]
    Nonce,
    #[error("the starting tiles do not match those that it showed")]
    Start,
    #[error("move {0} or its tile does not match what was played and shown")]
    Move(usize),
    #[error("the game that it sent breaks the rules, or has the wrong board or score")]
    Illegal,
    #[error("the board or the rules are not the contest's")]
    Terms,
    #[error("the game is for another contest, player or attempt")]
    Attempt,
    #[error("the seal was made with another key than the contest's")]
    Key,
    #[error("the seal gives an ending that the game did not have")]
    Ending,
    #[error("the sealed game does not verify: {0}")]
    Seal(String),
    #[error("it does not hand over the game that it says is sealed")]
    Withheld,
    #[error("it denies attempt {0}, for which it has dealt tiles")]
    Denied(u32),
}

fn evidence_clause(evidence: &Option<PathBuf>) -> String {
    let clause = |folder: &PathBuf| format!("; the evidence is in {}", folder.display());
    evidence.as_ref().map(clause).unwrap_or_default()
}

impl Error {
    /// The kind of refusal, if it is one.
    pub fn refusal(&self) -> Option<RefusalKind> {
        match self {
            Self::Refused(refusal) => Some(refusal.kind),
            _ => None,
        }
    }

    /// Whether the referee has no such thing, or hides it from this client.
    pub(super) fn is_not_found(&self) -> bool {
        matches!(self.refusal(), Some(RefusalKind::NoContest | RefusalKind::NotFound))
    }

    /// Whether play has ended normally, because the contest has closed or no attempts are left.
    pub fn is_end_of_play(&self) -> bool {
        matches!(self.refusal(), Some(RefusalKind::Closed | RefusalKind::NoAttempts))
    }

    pub(super) fn is_worth_retrying(&self) -> bool {
        matches!(self, Self::Unreachable(_)) || self.refusal() == Some(RefusalKind::Limit)
    }

    pub(super) fn unreachable(cause: impl Display) -> Self {
        Self::Unreachable(short_line(cause))
    }

    pub(super) fn protocol(cause: impl Display) -> Self {
        Self::Protocol(short_line(cause))
    }

    pub(super) fn other_referee() -> Self {
        Self::unreachable("a referee with another key answers in its place")
    }

    /// The error for an unexpected HTTP status.
    pub(super) fn status(code: u16) -> Self {
        match code {
            300..400 => Self::unreachable("it redirects to another address, which is not followed"),
            400 => Self::unreachable("the server answers with HTTP status 400; it may need https"),
            _ => Self::unreachable(format_args!(
                "a proxy or another server answers in its place, with HTTP status {code}"
            )),
        }
    }

    /// The error for a successful HTTP response whose body is not what was requested.
    pub(super) fn unexpected_content(wanted: &str) -> Self {
        Self::unreachable(format_args!(
            "something else came in place of {wanted}, such as a network's sign-in page"
        ))
    }
}

impl From<ClientFileError> for Error {
    fn from(error: ClientFileError) -> Self {
        Self::Local(error.to_string())
    }
}

impl From<Mismatch> for Error {
    fn from(mismatch: Mismatch) -> Self {
        Self::Mismatch { mismatch, evidence: None }
    }
}

/// Makes untrusted text safe to show, as one short printable line.
pub(super) fn short_line(text: impl Display) -> String {
    const MAX_CHARS: usize = 400;
    printable(&text.to_string()).chars().take(MAX_CHARS).collect()
}
