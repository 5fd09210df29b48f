use std::path::Path;

use replay2048_core::{Game, Origin, PlayOut};

use crate::Place;
use crate::seal::Seal;
use crate::{Demands, ErrorKind, Id, Opened, ReadError, Rejection, Status, Timestamp, Verified};

/// Why a file did not pass, whether in reading or in verification.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    /// It did not become a replay.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// It is a replay, and failed verification.
    #[error(transparent)]
    Rejected(#[from] Rejection),
}

impl Problem {
    /// The kind of cause.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Read(error) => error.kind(),
            Self::Rejected(rejection) => rejection.kind(),
        }
    }

    /// The move at fault, counted from 1, if one is.
    pub fn move_number(&self) -> Option<usize> {
        match self {
            Self::Rejected(Rejection::IllegalMove(fault)) => Some(fault.number()),
            Self::Rejected(_) => None,
            Self::Read(error) => error.move_number,
        }
    }
}

/// A replay in a few bytes, for lists and standings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    /// The game's identity.
    pub id: Id,
    /// Where its tiles come from.
    pub origin: Origin,
    /// The seed of [`Summary::origin`], if it has one.
    pub seed: Option<u64>,
    /// The game after its last legal move.
    pub end: Game,
    /// The replay's own word on who played.
    pub player: Option<String>,
    /// The replay's own word on when.
    pub started: Option<Timestamp>,
    /// The replay's `assisted` mark.
    pub assisted: bool,
    /// The replay's `bot` mark.
    pub bot: bool,
    /// Its seal, if it has a good one.
    pub seal: Option<Box<Seal>>,
    /// The tile at which it ends, if it is a speedrun.
    pub target: Option<u64>,
}

impl Summary {
    /// As [`Replay::is_finished`](crate::Replay::is_finished): no move is left, or the target is made.
    pub fn is_finished(&self) -> bool {
        crate::replay::is_finished(self.target, &self.end)
    }
}

/// The outcome of checking one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    place: Place,
    summary: Option<Summary>,
    verdict: Result<Verified, Problem>,
    notices: Vec<String>,
}

impl Report {
    pub(crate) fn unopened(place: &Place, problem: Problem) -> Self {
        Self { place: place.clone(), summary: None, verdict: Err(problem), notices: Vec::new() }
    }

    pub(crate) fn judged(
        place: &Place,
        opened: &Opened,
        ending: PlayOut,
        demands: &Demands,
    ) -> Self {
        let replay = &opened.replay;
        let seal = replay.check_seal();
        let verdict = (seal.clone().map_err(Rejection::from))
            .and_then(|seal| replay.judge(&ending.game, ending.fault, seal, demands))
            .map_err(Problem::from);
        let summary = Summary {
            id: replay.id(),
            origin: replay.origin(),
            seed: replay.log().seed(),
            end: ending.game,
            player: replay.player().map(str::to_owned),
            started: replay.started(),
            assisted: replay.is_assisted(),
            bot: replay.is_bot(),
            target: replay.target(),
            seal: seal.ok().flatten().map(Box::new),
        };
        Self {
            place: place.clone(),
            summary: Some(summary),
            verdict,
            notices: opened.notices.clone(),
        }
    }

    /// The name of its file or entry.
    pub fn file(&self) -> &Path {
        &self.place.name
    }

    /// Where it was found.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// Whether it is a replay at all, even a rejected one.
    pub fn is_replay(&self) -> bool {
        !matches!(self.verdict, Err(Problem::Read(_)))
    }

    /// What the file holds, if it was read.
    pub fn summary(&self) -> Option<&Summary> {
        self.summary.as_ref()
    }

    /// The proof, or the reason that there is none.
    pub fn verdict(&self) -> Result<&Verified, &Problem> {
        self.verdict.as_ref()
    }

    /// The verdict in one word.
    pub fn status(&self) -> Status {
        self.verdict().map_or_else(|problem| problem.kind().status(), Verified::status)
    }

    /// See [`Opened::notices`].
    pub fn notices(&self) -> &[String] {
        &self.notices
    }
}
