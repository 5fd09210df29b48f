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

/// What a [`Session`](super::Session) has learned.
#[derive(Clone, Debug)]
pub enum Event {
    /// An attempt may be [started](super::Session::start). It replaces any earlier offer.
    Offer(Box<AttemptInfo>),
    /// The attempt under way, whole: at its start, and after each reconnection.
    Game(Box<Progress>),
    /// The oldest waiting move is on record.
    Dealt(Turn),
    /// The oldest waiting move changes nothing.
    Blocked,
    /// An attempt has ended, and its sealed game is checked and stored. No move is left waiting.
    Sealed(Box<Receipt>),
    /// The connection is down, or the referee cannot store moves. Waiting moves are kept, and tried again.
    Interrupted(Error),
    /// The interruption is over.
    Restored,
    /// Play goes on, but the player should know this.
    Notice(Notice),
}

/// See [`Event::Game`].
#[derive(Clone, Debug)]
pub struct Progress {
    /// The attempt.
    pub info: AttemptInfo,
    /// Its tiles and moves, which are all legal.
    pub log: Log,
    /// Its clock.
    pub elapsed: Duration,
    /// How many of the oldest waiting moves no longer wait.
    pub settled: usize,
}

/// A sealed game that is the one which was played.
#[derive(Clone, Debug)]
pub struct Receipt {
    /// The game, with its seal.
    pub replay: Replay,
    /// What the seal states.
    pub seal: Seal,
    /// The game at its end.
    pub game: Game,
    /// Where it is stored.
    pub file: PathBuf,
}

/// See [`Event::Notice`]. It displays as a sentence with no capital or full stop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// The referee has this many moves that were not seen here.
    MovesUnseen(usize),
    /// This many waiting moves were typed for a board that did not come about.
    MovesDropped(usize),
    /// The attempt's nonce was not drawn here.
    StartedElsewhere,
    /// The referee has no record of a `start` that it never answered.
    NotStarted,
    /// This attempt ended while the player was away, and the referee does not serve it.
    NoReceipt(u32),
    /// What is needed to come back could not be stored, for this reason.
    NotRemembered(String),
    /// The referee has lost all or part of an attempt, and its listing says why.
    Lost(Box<Loss>),
    /// The referee no longer knew the player's token, so the player has joined again by name.
    JoinedAgain,
    /// The organiser has changed the board, the rules or the ranking. These are the terms now.
    TermsChanged(Box<Terms>),
}

/// See [`Notice::Lost`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loss {
    /// The attempt's number.
    pub attempt: u32,
    /// What the organiser did.
    pub cause: ResetCause,
    /// How many of its moves are in the [`Event::Sealed`] that follows. `None` if none follows.
    pub sealed_moves: Option<usize>,
    /// The game as it was last seen here.
    pub game: Game,
    /// Where that is stored, with no seal.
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
                write!(f, "what is needed to come back to this contest cannot be stored: {cause}")
            }
            Self::Lost(loss) => loss.fmt(f),
            Self::JoinedAgain => {
                f.write_str("the referee no longer knew you, so you have joined again")
            }
            Self::TermsChanged(terms) => write!(
                f,
                "the organiser has changed the contest to {}, ranked by {}",
                terms.variant(),
                terms.count.in_words()
            ),
        }
    }
}
