//! The report on one file: where it was found, what it holds, and whether it passed.

use std::path::{Path, PathBuf};

use replay2048_core::PlayOut;

use crate::Place;
use crate::{
    Demands, ErrorKind, Facts, Format, Opened, ReadError, Rejection, Replay, Status, Verified,
};

/// Why a file did not pass, whether in reading or in verification.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    /// The file could not be read as a replay.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// It is a replay, and failed verification.
    #[error(transparent)]
    Rejected(#[from] Rejection),
}

impl Problem {
    /// The kind of error.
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

/// The outcome of checking one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    place: Place,
    facts: Option<Facts>,
    verdict: Result<Verified, Problem>,
    notices: Vec<String>,
}

impl Report {
    pub(crate) fn unopened(place: &Place, problem: Problem) -> Self {
        Self { place: place.clone(), facts: None, verdict: Err(problem), notices: Vec::new() }
    }

    /// The report on a replay that is already in memory, and has no name.
    pub fn of(replay: &Replay, demands: &Demands) -> Self {
        let opened = Opened { replay: replay.clone(), format: Format::Binary, notices: Vec::new() };
        Self::judged(&Place::named(PathBuf::new()), &opened, replay.log().play_out(), demands)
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
        let facts = Facts::new(replay, &ending.game, seal.ok().flatten());
        Self { place: place.clone(), facts: Some(facts), verdict, notices: opened.notices.clone() }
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
    pub fn facts(&self) -> Option<&Facts> {
        self.facts.as_ref()
    }

    /// The verified game, or why it did not pass.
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
