//! A player's games, read from files and verified, for a summary or a comparison.

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};

use replay2048_core::{Board, Game, Origin, Variant};
use replay2048_record::seal::{ContestName, RefereeKey};
use replay2048_record::text::{grouped, printable};
use replay2048_record::{Demands, ErrorKind, Id, Replay, Report, Source, Status, verify_entries};
use serde::{Serialize, Serializer};

/// How many left-out entries are listed for each reason. JSON lists them all.
const MAX_LISTED: usize = 3;

/// The final score and largest tile of one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub(crate) score: u64,
    pub(crate) max_tile: u64,
}

impl Outcome {
    /// A game with this final score and largest tile.
    pub fn new(score: u64, max_tile: u64) -> Self {
        Self { score, max_tile }
    }
}

impl From<&Game> for Outcome {
    fn from(game: &Game) -> Self {
        Self::new(game.score(), game.board().max_tile())
    }
}

/// What games must share for their scores to be averaged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Kind {
    pub(crate) variant: Variant,
    pub(crate) is_set_up: bool,
}

/// Everything that decides a seeded game before its first move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Start {
    pub(crate) variant: Variant,
    pub(crate) seed: u64,
    pub(crate) board: Option<Box<Board>>,
}

impl Start {
    fn of(replay: &Replay) -> Option<Self> {
        let log = replay.log();
        let board = log.set_up_board().copied().map(Box::new);
        Some(Self { variant: log.variant(), seed: log.spawn_seed()?, board })
    }
}

/// Whose attempts a referee numbers from 1: a player's, in one contest.
pub(crate) type Entrant = (RefereeKey, ContestName, String);

/// A sealed game's entrant, and its number.
type Attempt = Box<(Entrant, u32)>;

/// What the figures need of a game.
#[derive(Clone, Debug)]
pub(crate) struct GameResult {
    pub(crate) kind: Kind,
    pub(crate) origin: Origin,
    pub(crate) start: Option<Start>,
    pub(crate) attempt: Option<Attempt>,
    pub(crate) outcome: Outcome,
    pub(crate) moves: usize,
    pub(crate) is_over: bool,
    /// As [`Aggregate::endings`](crate::summary::Aggregate::endings) names it.
    pub(crate) ending: &'static str,
}

/// A game that passed verification.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) file: PathBuf,
    pub(crate) result: GameResult,
}

/// Why an entry is not counted. It displays as words that follow a count, as in "3 unfinished".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// It could not be opened, or is from a newer release.
    Unread,
    /// It is not a replay, or it failed verification.
    Rejected,
    /// Finished games were demanded, and it has a move left.
    Unfinished,
    /// Its tiles are listed, or were dealt by a referee.
    NoSeed,
    /// It is the same game as an earlier entry of its side, and so counts once.
    Copy,
    /// Its side has different games from the same start, and none of them is picked.
    RepeatedSeed,
    /// The other side has no usable game from the same start or, without pairs, of the same kind.
    Unpaired,
    /// It is not a whole game on one of the seeds that were asked for.
    OtherSeed,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Unread => "unread",
            Self::Rejected => "rejected",
            Self::Unfinished => "unfinished",
            Self::NoSeed => "with no seed",
            Self::Copy => "already counted under another name",
            Self::RepeatedSeed => "on a seed that this side played more than once",
            Self::Unpaired => "with no partner on the other side",
            Self::OtherSeed => "not on the seeds that were asked for",
        })
    }
}

/// An entry that is not counted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LeftOut {
    /// The name of its source.
    #[serde(serialize_with = "as_lossy_text")]
    pub file: PathBuf,
    /// Why it is left out.
    pub reason: Reason,
    /// The error message, if the entry is unread or rejected.
    pub message: Option<String>,
    #[serde(skip)]
    is_other_file: bool,
}

/// Whether a file that failed in this way was never meant to hold games, as a README is not.
pub fn is_other_file(file: &Path, failure: ErrorKind) -> bool {
    const FOR_GAMES: [&str; 9] = ["r2048", "zip", "7z", "gz", "rar", "tar", "tgz", "xz", "zst"];
    let extension = file.extension().unwrap_or_default();
    failure == ErrorKind::NotAReplay
        && !FOR_GAMES.iter().any(|it| extension.eq_ignore_ascii_case(it))
}

impl LeftOut {
    /// Whether it is unread or rejected. A file that is no replay at all, such as a README, is not.
    pub fn is_failure(&self) -> bool {
        matches!(self.reason, Reason::Unread | Reason::Rejected) && !self.is_other_file
    }
}

/// What became of one player's entries.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Side {
    /// How many entries there are, counted or not.
    pub entries: usize,
    /// The entries that are not counted, sorted by reason.
    pub left_out: Vec<LeftOut>,
}

impl Side {
    pub(crate) fn leave_out(&mut self, file: &Path, reason: Reason) {
        self.left_out.push(LeftOut {
            file: file.to_owned(),
            reason,
            message: None,
            is_other_file: false,
        });
    }

    pub(crate) fn sorted(mut self) -> Self {
        self.left_out.sort_by_key(|entry| entry.reason);
        self
    }

    /// Printable lines that count the entries left out for each reason, and name the first few.
    pub fn describe_left_out(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for entries in self.left_out.chunk_by(|one, other| one.reason == other.reason) {
            let count = entries.len() as u64;
            lines.push(format!("left out, {} {}:", grouped(count), entries[0].reason));
            for LeftOut { file, message, .. } in entries.iter().take(MAX_LISTED) {
                let cause = message.as_ref().map(|text| format!(": {text}")).unwrap_or_default();
                lines.push(printable(&format!("  {}{cause}", file.display())).into_owned());
            }
            if entries.len() > MAX_LISTED {
                lines.push(format!("  and {} more", grouped(count - MAX_LISTED as u64)));
            }
        }
        lines
    }
}

/// One player's games, replayed. Copies of a game count once.
#[derive(Clone, Debug)]
pub struct Games {
    pub(crate) passed: Vec<Entry>,
    pub(crate) side: Side,
}

impl Games {
    /// Verifies each entry of the sources, as [`verify_entries`] does, and calls `each` with its
    /// report.
    pub fn read(sources: &[Source], demands: &Demands, mut each: impl FnMut(&Report)) -> Self {
        let read = Self::try_read(sources, demands, |report| {
            each(report);
            Ok::<_, std::convert::Infallible>(())
        });
        read.unwrap_or_else(|never| match never {})
    }

    /// Like [`Games::read`], but gives up at the first error that `each` returns.
    pub fn try_read<E>(
        sources: &[Source],
        demands: &Demands,
        mut each: impl FnMut(&Report) -> Result<(), E>,
    ) -> Result<Self, E> {
        let (mut games, mut seen) =
            (Self { passed: Vec::new(), side: Side::default() }, HashSet::new());
        for (report, start) in verify_entries(sources, demands, |replay, _| Start::of(replay)) {
            each(&report)?;
            games.side.entries += 1;
            games.add(&report, start.flatten(), &mut seen);
        }
        Ok(games)
    }

    fn add(
        &mut self,
        report: &Report,
        start: Option<Start>,
        seen: &mut HashSet<(Id, Option<Attempt>)>,
    ) {
        let file = report.file();
        let (proof, facts) = match (report.verdict(), report.facts()) {
            (Ok(proof), Some(facts)) => (proof, facts),
            (Err(problem), _) if problem.kind() == ErrorKind::Unfinished => {
                return self.side.leave_out(file, Reason::Unfinished);
            }
            (verdict, _) => {
                let is_unread = report.status() == Status::Unread;
                let reason = if is_unread { Reason::Unread } else { Reason::Rejected };
                let message = verdict.err().map(ToString::to_string);
                let is_other_file = verdict.is_err_and(|it| is_other_file(file, it.kind()));
                let entry = LeftOut { file: file.to_owned(), reason, message, is_other_file };
                return self.side.left_out.push(entry);
            }
        };
        let attempt = proof.seal().map(|seal| {
            let entrant = (seal.key, seal.attempt.contest, seal.attempt.player.clone());
            Box::new((entrant, seal.attempt.number))
        });
        if !seen.insert((facts.id, attempt.clone())) {
            return self.side.leave_out(file, Reason::Copy);
        }
        let is_over = facts.is_over();
        let unsealed_ending = if is_over { "over" } else { "unfinished" };
        let result = GameResult {
            kind: Kind { variant: facts.variant, is_set_up: !facts.origin.is_whole_game() },
            origin: facts.origin,
            start,
            attempt,
            outcome: proof.game().into(),
            moves: facts.moves,
            is_over,
            ending: proof.seal().map_or(unsealed_ending, |seal| seal.attempt.ending.name()),
        };
        self.passed.push(Entry { file: file.to_owned(), result });
    }
}

pub(crate) fn as_text<S: Serializer>(
    value: &impl fmt::Display,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

fn as_lossy_text<S: Serializer>(file: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    as_text(&file.display(), serializer)
}
