use std::fmt::Display;
use std::path::PathBuf;

use replay2048_contest::protocol::{Refusal, RefusalKind};
use replay2048_record::text::printable;

/// Why a [`Session`](super::Session) cannot begin or go on. No message holds a token.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// There is no connection, for this reason.
    #[error("the referee cannot be reached: {0}")]
    Unreachable(String),
    /// The referee said no.
    #[error(transparent)]
    Refused(Refusal),
    /// The link has no token, and no name was given.
    #[error("this contest needs a name to join under; give one with --player")]
    NeedsName,
    /// What came is not the protocol.
    #[error("the server does not answer as a referee does: {0}")]
    Protocol(String),
    /// The referee has gone back on its word.
    #[error("this referee cannot be trusted: {mismatch}{}", kept_in(evidence))]
    Mismatch {
        /// How.
        mismatch: Mismatch,
        /// The folder that holds what was seen and what was sent, if it could be written.
        evidence: Option<PathBuf>,
    },
    /// Something failed on this machine, such as writing a file.
    #[error("{0}")]
    Local(String),
}

/// What a referee said that does not fit what it said before, or the rules.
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

fn kept_in(evidence: &Option<PathBuf>) -> String {
    let words = |folder: &PathBuf| format!("; the evidence is in {}", folder.display());
    evidence.as_ref().map(words).unwrap_or_default()
}

impl Error {
    /// The kind of refusal, if it is one.
    pub fn refusal(&self) -> Option<RefusalKind> {
        match self {
            Self::Refused(refusal) => Some(refusal.kind),
            _ => None,
        }
    }

    /// Whether nothing is wrong, but there is nothing left to play.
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

    /// An HTTP answer other than the one wanted.
    pub(super) fn status(code: u16) -> Self {
        match code {
            300..400 => Self::unreachable("it redirects to another address, which is not followed"),
            400 => Self::unreachable("the server answers with HTTP status 400; it may need https"),
            _ => Self::unreachable(format_args!(
                "a proxy or another server answers in its place, with HTTP status {code}"
            )),
        }
    }

    /// A successful HTTP answer that does not hold what was asked for.
    pub(super) fn other_content(wanted: &str) -> Self {
        Self::unreachable(format_args!(
            "something else came in place of {wanted}, such as a network's sign-in page"
        ))
    }
}

impl From<Mismatch> for Error {
    fn from(mismatch: Mismatch) -> Self {
        Self::Mismatch { mismatch, evidence: None }
    }
}

/// Text that may have come from a referee, made fit to show.
pub(super) fn short_line(text: impl Display) -> String {
    const LONGEST: usize = 400;
    printable(&text.to_string()).chars().take(LONGEST).collect()
}
