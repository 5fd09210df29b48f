//! A report as the JSON that `verify --json` prints.

use std::borrow::Cow;

use serde::Serialize;

use crate::seal::Seal;
use crate::{Facts, Report};

/// The verdict on one entry, as `verify --json` prints it. Whatever was not read is `None`.
#[derive(Clone, Debug, Serialize)]
pub struct VerdictRow<'a> {
    /// The name of its source.
    pub file: Cow<'a, str>,
    /// A [`Status`](crate::Status), in words.
    pub status: String,
    /// The game's [`Id`](crate::Id).
    pub id: Option<String>,
    /// Who is said to have played.
    pub player: Option<&'a str>,
    /// The seed as a string, since JavaScript cannot hold 64 bits in a number.
    pub seed: Option<String>,
    /// The board size, such as `4x4`.
    pub size: Option<String>,
    /// The rule set's name.
    pub rules: Option<String>,
    /// What the legal moves score.
    pub score: Option<u64>,
    /// The number of legal moves.
    pub moves: Option<usize>,
    /// The largest tile at the end.
    pub max_tile: Option<u64>,
    /// Whether no move is left.
    pub finished: Option<bool>,
    /// The replay's `assisted` mark.
    pub assisted: Option<bool>,
    /// The replay's `bot` mark.
    pub bot: Option<bool>,
    /// When it is said to have started.
    pub date: Option<String>,
    /// What its seal states, if it has a good one.
    pub referee: Option<RefereeRow<'a>>,
    /// Whether it starts from a set-up board, and so is not a whole game.
    pub set_up: Option<bool>,
    /// The tile at which it ends, if it is a speedrun.
    pub target: Option<u64>,
    /// Why it did not pass.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<ErrorRow>,
}

/// What a valid seal states.
#[derive(Clone, Debug, Serialize)]
pub struct RefereeRow<'a> {
    /// The referee's public key. Anyone can make one.
    pub key: String,
    /// The contest's name.
    pub contest: &'a str,
    /// The name on the invitation.
    pub player: &'a str,
    /// The attempt's number, counted from 1.
    pub attempt: u32,
    /// When the attempt started, such as `2026-12-25T18:30:00.250Z`.
    pub started: String,
    /// When the attempt ended.
    pub ended: String,
    /// An [`Ending`](crate::seal::Ending), in words.
    pub ending: &'static str,
}

impl<'a> From<&'a Seal> for RefereeRow<'a> {
    fn from(Seal { key, attempt, .. }: &'a Seal) -> Self {
        Self {
            key: key.to_string(),
            contest: attempt.contest.as_str(),
            player: &attempt.player,
            attempt: attempt.number,
            started: attempt.started.to_string(),
            ended: attempt.ended.to_string(),
            ending: attempt.ending.name(),
        }
    }
}

/// Why an entry did not pass.
#[derive(Clone, Debug, Serialize)]
pub struct ErrorRow {
    /// An [`ErrorKind`](crate::ErrorKind), in words.
    pub kind: String,
    /// The cause, for people.
    pub message: String,
    /// The move at fault, if one is.
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub move_number: Option<usize>,
}

impl<'a> From<&'a Report> for VerdictRow<'a> {
    fn from(report: &'a Report) -> Self {
        let facts = report.facts();
        Self {
            file: report.file().to_string_lossy(),
            status: report.status().to_string(),
            id: facts.map(|facts| facts.id.to_string()),
            player: facts.and_then(|facts| facts.player.as_deref()),
            seed: facts.and_then(|facts| facts.origin.seed()).map(|seed| seed.to_string()),
            size: facts.map(|facts| facts.variant.size().to_string()),
            rules: facts.map(|facts| facts.variant.rules().to_string()),
            score: facts.map(|facts| facts.score),
            moves: facts.map(|facts| facts.moves),
            max_tile: facts.map(|facts| facts.board.max_tile()),
            finished: facts.map(Facts::is_over),
            assisted: facts.map(|facts| facts.assisted),
            bot: facts.map(|facts| facts.bot),
            date: facts.and_then(|facts| facts.started).map(|date| date.to_string()),
            referee: facts.and_then(|facts| facts.seal.as_deref()).map(RefereeRow::from),
            set_up: facts.map(|facts| !facts.origin.is_whole_game()),
            target: facts.and_then(|facts| facts.target),
            error: report.verdict().err().map(|problem| ErrorRow {
                kind: problem.kind().to_string(),
                message: problem.to_string(),
                move_number: problem.move_number(),
            }),
        }
    }
}
