//! The interface between the contest loop and its caller.

use std::fmt;

use replay2048_core::Size;
use replay2048_referee::client::{self, Notice, Receipt, Session};

use crate::{Ending, Player, Row};

/// The caller's side of a contest: it makes the players, and shows what happens.
pub trait Host {
    /// Any error ends the run.
    type Error: From<Error>;

    /// Gets ready to play on a size, for instance by loading its table. The organiser can change
    /// the size between attempts.
    fn prepare(&mut self, size: Size) -> Result<(), Self::Error>;

    /// Makes a player for the size that was last prepared.
    fn new_player(&mut self) -> Result<Box<dyn Player>, Self::Error>;

    /// Called when the bot fails to make the run's first move. It returns an error if `ending`
    /// shows that the bot cannot play at all.
    fn check_start(&self, ending: &Ending) -> Result<(), Self::Error>;

    /// Shows an attempt that the bot has stopped playing. There is no receipt if the attempt is
    /// still open at the referee.
    fn report(
        &mut self,
        row: &Row,
        receipt: Option<&Receipt>,
        session: &Session,
    ) -> Result<(), Self::Error>;

    /// Shows something that the user should know.
    fn note(&mut self, note: Note<'_>);
}

/// Something that the user should know, and that is not an attempt's result.
#[derive(Clone, Copy)]
pub enum Note<'a> {
    /// The run is ending in the middle of an attempt, and that attempt's clock keeps running.
    StillUnderWay,
    /// The run is ending because the bot failed its warm-up.
    NoAttemptStarted,
    /// The referee offers no more attempts, for this reason.
    EndOfPlay(&'a client::Error),
    /// The connection is down for this reason, and the session is trying again.
    Retrying(&'a client::Error),
    /// An attempt from an earlier run has been sealed.
    SealedEarlier(&'a Receipt),
    /// A notice from the session.
    Notice(&'a Notice),
}

impl fmt::Display for Note<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StillUnderWay => f.write_str(
                "the attempt is still under way, and its clock runs; entering again goes on with it",
            ),
            Self::NoAttemptStarted => f.write_str("no attempt was started"),
            Self::EndOfPlay(reason) => write!(f, "{reason}"),
            Self::Retrying(cause) => write!(f, "{cause}; retrying"),
            Self::SealedEarlier(Receipt { file, seal, .. }) => {
                let (file, number) = (file.display(), seal.attempt.number);
                write!(f, "{file}: attempt {number} was sealed since the last visit")
            }
            Self::Notice(notice) => write!(f, "{notice}"),
        }
    }
}

/// Why a bot cannot go on in a contest.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The session failed.
    #[error(transparent)]
    Session(client::Error),
    /// The attempt is over, but its receipt did not come.
    #[error("{0}")]
    NoReceipt(Box<Notice>),
    /// The bot could not play its warm-up.
    #[error("in its warm-up, {ending}{hint}")]
    WarmUp {
        /// Why the bot made no legal move.
        ending: Ending,
        /// A likely cause, worded to be appended to the message. It may be empty.
        hint: &'static str,
    },
}
