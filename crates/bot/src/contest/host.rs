//! What the contest loop needs from its caller, and what it tells it.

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

    /// Given what came in place of the run's first move, fails if no other game would do better.
    fn check_start(&self, ending: &Ending) -> Result<(), Self::Error>;

    /// Shows an attempt that has ended. It has no receipt if the bot left it under way.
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
    /// The run is ending in the middle of an attempt, whose clock runs on.
    StillUnderWay,
    /// The run is ending because the bot failed its warm-up.
    NoAttemptStarted,
    /// The referee offers no more attempts, for this reason.
    EndOfPlay(&'a client::Error),
    /// The connection is down for this reason, and the session is trying again.
    Retrying(&'a client::Error),
    /// An attempt from an earlier run has been sealed.
    SealedEarlier(&'a Receipt),
    /// The session has something to say.
    Notice(&'a Notice),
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
        /// What came in place of a move.
        ending: Ending,
        /// A likely cause, as the rest of the sentence. It may be empty.
        hint: &'static str,
    },
}
