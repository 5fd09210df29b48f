//! What is known of a game without opening it again.

use std::fmt;
use std::time::Duration;

use replay2048_core::{Board, Variant};
use replay2048_record::seal::{ContestName, Ending, RefereeKey, Seal};
use replay2048_record::{Replay, Report, Status, Timeline, Timestamp};

use super::Bests;

/// A mark that a game can have. It displays as the word that `kind:` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// Played here.
    Own,
    /// Imported, and said to be the player's own.
    Claimed,
    /// Not played here.
    Imported,
    /// No move is left, its target is made, or it is sealed.
    Finished,
    /// It can be continued.
    Unfinished,
    /// Played with help.
    Assisted,
    /// Played by a program.
    Bot,
    /// Sealed by a referee.
    Sealed,
    /// Started from a chosen board.
    SetUp,
    /// It ends at a tile.
    Speedrun,
    /// It fails verification, or cannot be read.
    Rejected,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Own,
        Self::Claimed,
        Self::Imported,
        Self::Finished,
        Self::Unfinished,
        Self::Assisted,
        Self::Bot,
        Self::Sealed,
        Self::SetUp,
        Self::Speedrun,
        Self::Rejected,
    ];
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Own => "own",
            Self::Claimed => "claimed",
            Self::Imported => "imported",
            Self::Finished => "finished",
            Self::Unfinished => "unfinished",
            Self::Assisted => "assisted",
            Self::Bot => "bot",
            Self::Sealed => "sealed",
            Self::SetUp => "set-up",
            Self::Speedrun => "speedrun",
            Self::Rejected => "rejected",
        })
    }
}

/// What lists and statistics need of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Facts {
    /// Its size and rule set.
    pub variant: Variant,
    /// Who is said to have played.
    pub player: Option<String>,
    /// When it is said to have started.
    pub started: Option<Timestamp>,
    /// The replay's note.
    pub note: Option<String>,
    /// What its legal moves score.
    pub score: u64,
    /// The number of legal moves.
    pub moves: usize,
    /// The board after the last of them.
    pub board: Board,
    /// Its seal, if it has a good one.
    pub seal: Option<SealFacts>,
    pub(crate) id: String,
    /// Those that the replay itself decides.
    pub(super) kinds: Vec<Kind>,
    /// Whether its spawns came from a seed or a referee.
    pub(crate) is_checkable: bool,
    pub(crate) timed_moves: u64,
    pub(crate) millis: u64,
    /// Tiles and milliseconds, if the game counts towards the bests.
    pub(super) splits: Option<Vec<(u64, u64)>>,
}

/// What a list shows of a referee's seal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SealFacts {
    /// Whose word it is. Anyone can make a key.
    pub key: RefereeKey,
    /// The contest.
    pub contest: ContestName,
    /// The attempt's number, counted from 1.
    pub attempt: u32,
    /// Why it ended.
    pub ending: Ending,
}

/// What came of reading a game's file.
#[derive(Clone, Debug)]
pub(super) struct Reading {
    pub(super) status: Status,
    pub(super) troubles: Vec<String>,
    pub(super) facts: Option<Facts>,
}

impl Reading {
    pub(super) const NOT_YET: Self =
        Self { status: Status::Unread, troubles: Vec::new(), facts: None };

    /// `inspected` is what [`Facts::of`] gave, if the replay could be decoded.
    pub(super) fn new(report: &Report, inspected: Option<Facts>) -> Self {
        let problem = report.verdict().err().map(ToString::to_string);
        Self {
            status: report.status(),
            troubles: problem.into_iter().chain(report.notices().iter().cloned()).collect(),
            facts: inspected.or_else(|| Facts::of_report(report)),
        }
    }
}

impl SealFacts {
    fn of(Seal { key, attempt, .. }: &Seal) -> Self {
        Self {
            key: *key,
            contest: attempt.contest,
            attempt: attempt.number,
            ending: attempt.ending,
        }
    }
}

impl Facts {
    /// All that a report tells, which leaves out the note and the times.
    fn of_report(report: &Report) -> Option<Self> {
        let summary = report.summary()?;
        let is_finished = summary.is_finished() || summary.seal.is_some();
        let kinds = [
            (Kind::Finished, is_finished),
            (Kind::Unfinished, !is_finished),
            (Kind::Assisted, summary.assisted),
            (Kind::Bot, summary.bot),
            (Kind::Sealed, summary.seal.is_some()),
            (Kind::SetUp, !summary.origin.is_whole_game()),
            (Kind::Speedrun, summary.target.is_some()),
        ];
        Some(Self {
            variant: summary.end.variant(),
            player: summary.player.clone(),
            started: summary.started,
            note: None,
            score: summary.end.score(),
            moves: summary.end.moves(),
            board: *summary.end.board(),
            seal: summary.seal.as_deref().map(SealFacts::of),
            id: summary.id.to_string(),
            kinds: kinds.into_iter().filter_map(|(kind, has)| has.then_some(kind)).collect(),
            is_checkable: summary.origin.is_checkable(),
            timed_moves: 0,
            millis: 0,
            splits: None,
        })
    }

    /// Only one's own games are played through again for their splits.
    pub(super) fn of(replay: &Replay, report: &Report, is_own: bool) -> Option<Self> {
        let splits = is_own.then(|| Bests::splits_of(&Timeline::new(replay.clone()))).flatten();
        let in_millis = |(tile, time): (u64, Duration)| (tile, time.as_millis() as u64);
        Some(Self {
            note: replay.note().map(str::to_owned),
            timed_moves: replay.times().flatten().count() as u64,
            millis: replay.times().flatten().map(u64::from).sum(),
            splits: splits.map(|splits| splits.into_iter().map(in_millis).collect()),
            ..Self::of_report(report)?
        })
    }

    pub(super) fn add_to(&self, bests: &mut Bests) {
        if let Some(splits) = &self.splits {
            let as_time = |&(tile, millis): &(u64, u64)| (tile, Duration::from_millis(millis));
            let splits: Vec<_> = splits.iter().map(as_time).collect();
            bests.add_result(self.variant, self.score, &splits);
        }
    }
}
