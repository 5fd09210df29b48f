//! The events and notices that a session reports to its caller.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use replay2048_contest::protocol::AttemptInfo;
use replay2048_contest::{ResetCause, Terms};
use replay2048_core::{Game, Log, Turn};
use replay2048_record::Replay;
use replay2048_record::seal::Seal;
use replay2048_record::text::counted;

use super::Error;

/// Something that happened in a [`Session`](super::Session).
#[derive(Clone, Debug)]
pub enum Event {
    /// An attempt may be [started](super::Session::start). It replaces any earlier offer.
    Offer(Box<AttemptInfo>),
    /// The full state of the attempt under way. It is sent at the start, and after each
    /// reconnection.
    Game(Box<Progress>),
    /// The referee has stored the oldest waiting move, and dealt its tile.
    Dealt(Turn),
    /// The oldest waiting move changes nothing.
    Blocked,
    /// An attempt has ended, and its sealed game is checked and stored. No move is left waiting.
    Sealed(Box<Receipt>),
    /// The connection is down, or the referee cannot store moves. Waiting moves are kept, and sent
    /// again.
    Interrupted(Error),
    /// The interruption is over.
    Restored,
    /// Play goes on, but the player should know this.
    Notice(Notice),
}

/// The state of an attempt under way, in an [`Event::Game`].
#[derive(Clone, Debug)]
pub struct Progress {
    /// The attempt.
    pub info: AttemptInfo,
    /// The tiles and moves so far, which are all legal.
    pub log: Log,
    /// How long the attempt has been under way.
    pub elapsed: Duration,
    /// How many moves have left the front of the waiting queue, because they were made or dropped.
    pub settled: usize,
}

/// A sealed game that has been checked to be the one that was played.
#[derive(Clone, Debug)]
pub struct Receipt {
    /// The game, with its seal.
    pub replay: Replay,
    /// What the seal states.
    pub seal: Seal,
    /// The game at its end.
    pub game: Game,
    /// The file in which the game is stored.
    pub file: PathBuf,
}

/// Something that the player should know, in an [`Event::Notice`]. It displays as a sentence with
/// no capital or full stop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// The referee has recorded this many moves that this client never saw.
    MovesUnseen(usize),
    /// This many waiting moves were dropped, because the board is not the one that they were typed
    /// for.
    MovesDropped(usize),
    /// The attempt was started elsewhere, so this client did not choose its nonce.
    StartedElsewhere,
    /// The referee has no record of a `start` that it never answered.
    NotStarted,
    /// This attempt ended while the player was away, and the referee does not serve it.
    NoReceipt(u32),
    /// The token or the attempt could not be saved for a later session, for this reason.
    NotRemembered(String),
    /// The referee has lost all or part of an attempt, and its listing says why.
    Lost(Box<Loss>),
    /// The referee no longer knew the player's token, so the player has joined again by name.
    JoinedAgain,
    /// The organiser has changed the board, the rules or the ranking. These are the new terms.
    TermsChanged(Box<Terms>),
}

/// An attempt that the referee has lost in whole or in part, in a [`Notice::Lost`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loss {
    /// The attempt's number.
    pub attempt: u32,
    /// What the organiser did.
    pub cause: ResetCause,
    /// How many of its moves are in the [`Event::Sealed`] that follows. `None` if none follows.
    pub sealed_moves: Option<usize>,
    /// The game as this client last saw it.
    pub game: Game,
    /// The file in which that game is stored, without a seal.
    pub file: PathBuf,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self.cause {
            ResetCause::Restore => "restored a backup",
            ResetCause::Delete => "deleted the contest",
        };
        write!(f, "the organiser has {cause}, so attempt {} ", self.attempt)?;
        match self.sealed_moves {
            Some(moves) => write!(f, "is sealed as it stood after {}", counted(moves, "move"))?,
            None => f.write_str("is lost")?,
        }
        write!(f, "; your own record of it is {}", self.file.display())
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let moves = |count: &usize| counted(*count, "move");
        match self {
            Self::MovesUnseen(count) => {
                write!(f, "the referee's record has {} not seen here", moves(count))
            }
            Self::MovesDropped(count) => {
                write!(f, "dropped {} typed ahead for another board", moves(count))
            }
            Self::StartedElsewhere => f.write_str(
                "there is no record here of this attempt being under way, so its nonce cannot be checked to be yours",
            ),
            Self::NotStarted => {
                f.write_str("the referee did not record the start, and offers other tiles")
            }
            Self::NoReceipt(attempt) => write!(
                f,
                "attempt {attempt} has ended, but the referee does not serve its sealed game; \
                 ask the organiser for it"
            ),
            Self::NotRemembered(cause) => {
                write!(f, "your token or attempt cannot be saved for the next time you join: {cause}")
            }
            Self::Lost(loss) => loss.fmt(f),
            Self::JoinedAgain => {
                f.write_str("the referee no longer knew you, so you have joined again")
            }
            Self::TermsChanged(terms) => write!(
                f,
                "the organiser has changed the contest to {}, ranked by {}",
                terms.variant(),
                replay2048_contest::words::ranking(terms)
            ),
        }
    }
}
