//! What is known of a game without opening it again.

use std::fmt;
use std::time::Duration;

use replay2048_core::{Board, Origin, Variant};
use replay2048_record::seal::Seal;
use replay2048_record::{Bests, Replay, Report, Timeline};
use serde::{Deserialize, Serialize};

/// A mark that a game can have. It displays as the word that `kind:` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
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
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Facts {
    /// Empty if the file could not be read.
    pub(crate) id: String,
    /// Such as `4x4`.
    pub size: String,
    /// The size and rule set, such as `4x4 classic`.
    pub variant: String,
    /// Who is said to have played. It may be empty.
    pub player: String,
    /// The replay's note. It may be empty.
    pub note: String,
    /// What its legal moves score.
    pub score: u64,
    /// The largest tile at the end.
    pub tile: u64,
    /// The number of legal moves.
    pub moves: usize,
    /// Its seal, if it has a good one.
    pub seal: Option<Box<SealFacts>>,
    pub(crate) started: Option<u64>,
    pub(crate) kinds: Vec<Kind>,
    /// Whether its spawns came from a seed or a referee.
    pub(crate) is_checkable: bool,
    pub(crate) timed_moves: u64,
    pub(crate) millis: u64,
    pub(super) status: String,
    pub(super) troubles: Vec<String>,
    /// The last board.
    tiles: Vec<u64>,
    /// Tiles and milliseconds, if the game counts towards the bests.
    splits: Option<Vec<(u64, u64)>>,
}

/// What a list shows of a referee's seal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SealFacts {
    /// The referee's public key. Anyone can make one.
    pub key: String,
    /// The contest's name.
    pub contest: String,
    /// The attempt's number, counted from 1.
    pub attempt: u32,
    /// How it ended, in words.
    pub ending: String,
}

impl SealFacts {
    fn of(Seal { key, attempt, .. }: &Seal) -> Self {
        Self {
            key: key.to_string(),
            contest: attempt.contest.to_string(),
            attempt: attempt.number,
            ending: attempt.ending.to_string(),
        }
    }
}

impl Facts {
    /// All that a report tells, which is little if the file could not be read.
    pub(super) fn of_report(report: &Report) -> Self {
        let problem = report.verdict().err().map(ToString::to_string);
        let verdict = Self {
            status: report.status().to_string(),
            troubles: problem.into_iter().chain(report.notices().iter().cloned()).collect(),
            ..Self::default()
        };
        let Some(summary) = report.summary() else {
            return Self { kinds: vec![Kind::Rejected], ..verdict };
        };
        let is_finished = summary.is_finished() || summary.seal.is_some();
        let kinds = [
            (Kind::Finished, is_finished),
            (Kind::Unfinished, !is_finished),
            (Kind::Assisted, summary.assisted),
            (Kind::Bot, summary.bot),
            (Kind::Sealed, summary.seal.is_some()),
            (Kind::SetUp, summary.origin == Origin::SetUp),
            (Kind::Speedrun, summary.target.is_some()),
            (Kind::Rejected, report.verdict().is_err()),
        ];
        let end = &summary.end;
        Self {
            id: summary.id.to_string(),
            size: end.variant().size().to_string(),
            variant: end.variant().to_string(),
            player: summary.player.clone().unwrap_or_default(),
            score: end.score(),
            tile: end.board().max_tile(),
            moves: end.moves(),
            seal: summary.seal.as_deref().map(|seal| Box::new(SealFacts::of(seal))),
            started: summary.started.map(|date| date.unix()),
            kinds: kinds.into_iter().filter_map(|(kind, has)| has.then_some(kind)).collect(),
            is_checkable: summary.origin.is_checkable(),
            tiles: end.board().tiles().collect(),
            ..verdict
        }
    }

    /// Only one's own games are played through again for their splits.
    pub(super) fn of(replay: &Replay, report: &Report, is_own: bool) -> Self {
        let splits = is_own.then(|| Bests::splits_of(&Timeline::new(replay.clone()))).flatten();
        let in_millis = |(tile, time): (u64, Duration)| (tile, time.as_millis() as u64);
        Self {
            note: replay.note().unwrap_or_default().to_owned(),
            timed_moves: replay.times().flatten().count() as u64,
            millis: replay.times().flatten().map(u64::from).sum(),
            splits: splits.map(|splits| splits.into_iter().map(in_millis).collect()),
            ..Self::of_report(report)
        }
    }

    /// The board after its last legal move.
    pub fn board(&self) -> Option<Board> {
        Board::from_tiles(self.size.parse().ok()?, &self.tiles).ok()
    }

    pub(crate) fn parsed_variant(&self) -> Option<Variant> {
        let (size, rules) = self.variant.split_once(' ')?;
        Some(Variant::new(size.parse().ok()?, rules.parse().ok()?))
    }

    pub(super) fn add_to(&self, bests: &mut Bests) {
        if let Some((splits, variant)) = self.splits.as_ref().zip(self.parsed_variant()) {
            let as_time = |&(tile, millis): &(u64, u64)| (tile, Duration::from_millis(millis));
            bests.add_result(variant, self.score, &splits.iter().map(as_time).collect::<Vec<_>>());
        }
    }
}
