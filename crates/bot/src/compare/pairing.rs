//! Pairs each of A's games with B's game from the same start, and records why the others are left
//! out.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::path::{Path, PathBuf};

use replay2048_core::{Board, Rules, Size, Variant};
use replay2048_record::{Demands, ErrorKind, Id, Replay, Report, Source, Status, verify_entries};
use serde::{Serialize, Serializer};

use super::{Figures, Outcome};

/// Everything that decides a game before its first move. Two games are paired if this is equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Start {
    variant: Variant,
    seed: u64,
    board: Option<Board>,
}

impl Start {
    fn of(replay: &Replay) -> Option<Self> {
        let log = replay.log();
        let board = log.set_up_board().copied();
        Some(Self { variant: log.variant(), seed: log.spawn_seed()?, board })
    }
}

/// A game that passed verification, and has a seed to be paired by.
#[derive(Clone, Debug)]
struct SeededGame {
    file: PathBuf,
    id: Id,
    start: Start,
    outcome: Outcome,
    is_over: bool,
}

/// Why an entry is left out of the comparison. It displays as words that follow a count, as in "3
/// unfinished".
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
    /// The other side has no usable game from the same start.
    Unpaired,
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
        })
    }
}

/// An entry that is left out of the comparison.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LeftOut {
    /// The name of its source.
    #[serde(serialize_with = "as_lossy_text")]
    pub file: PathBuf,
    /// Why it is left out.
    pub reason: Reason,
    /// The error message, if the entry is unread or rejected.
    pub message: Option<String>,
}

/// What became of one side's entries.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Side {
    /// How many entries the side has, paired or not.
    pub entries: usize,
    /// The entries that are not paired, sorted by reason.
    pub left_out: Vec<LeftOut>,
}

impl Side {
    fn leave_out(&mut self, file: PathBuf, reason: Reason) {
        self.left_out.push(LeftOut { file, reason, message: None });
    }
}

/// One side's games, replayed and ready to be paired.
#[derive(Clone, Debug)]
pub struct Games {
    /// The games that can be paired. No two have the same start.
    usable: Vec<SeededGame>,
    side: Side,
}

impl Games {
    /// Verifies each entry of the sources, as [`verify_entries`] does, and calls `each` with its
    /// report.
    pub fn read(sources: &[Source], demands: &Demands, mut each: impl FnMut(&Report)) -> Self {
        let (mut passed, mut side) = (Vec::new(), Side::default());
        for (report, start) in verify_entries(sources, demands, |replay, _| Start::of(replay)) {
            each(&report);
            side.entries += 1;
            let file = report.file().to_owned();
            match (report.verdict(), report.facts().zip(start.flatten())) {
                (Ok(proof), Some((facts, start))) => passed.push(SeededGame {
                    file,
                    id: facts.id,
                    start,
                    outcome: proof.game().into(),
                    is_over: proof.game().is_over(),
                }),
                (Ok(_), None) => side.leave_out(file, Reason::NoSeed),
                (Err(problem), _) if problem.kind() == ErrorKind::Unfinished => {
                    side.leave_out(file, Reason::Unfinished);
                }
                (Err(problem), _) => {
                    let is_unread = report.status() == Status::Unread;
                    let reason = if is_unread { Reason::Unread } else { Reason::Rejected };
                    side.left_out.push(LeftOut {
                        file,
                        reason,
                        message: Some(problem.to_string()),
                    });
                }
            }
        }
        Self { usable: without_repeats(passed, &mut side), side }
    }
}

/// Keeps one copy of each game, and leaves out every game whose start was played in two different
/// ways.
fn without_repeats(entries: Vec<SeededGame>, side: &mut Side) -> Vec<SeededGame> {
    // The first entry from each start, or `None` if a different game came from it too.
    let mut firsts = HashMap::new();
    for (index, entry) in entries.iter().enumerate() {
        let first = firsts.entry(entry.start).or_insert(Some(index));
        *first = first.filter(|&first| entries[first].id == entry.id);
    }
    let mut usable = Vec::with_capacity(firsts.len());
    for (index, entry) in entries.into_iter().enumerate() {
        match firsts[&entry.start] {
            Some(first) if first == index => usable.push(entry),
            Some(_) => side.leave_out(entry.file, Reason::Copy),
            None => side.leave_out(entry.file, Reason::RepeatedSeed),
        }
    }
    usable
}

/// The pairs whose scores can be averaged together.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Group {
    /// The board size of the games.
    #[serde(serialize_with = "as_text")]
    pub size: Size,
    /// The rule set of the games.
    #[serde(serialize_with = "as_text")]
    pub rules: Rules,
    /// Whether they start from set-up boards, which need not all be one board.
    pub set_up: bool,
    /// How many of A's games among them have a move left. They count at the score they stopped at.
    pub a_unfinished: usize,
    /// How many of B's games have a move left.
    pub b_unfinished: usize,
    /// The statistics of these pairs.
    #[serde(flatten)]
    pub figures: Figures,
}

/// Two sides' games, paired by size, rules, seed and set-up board. It serialises as
/// `compare --json` prints it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// The baseline: every difference is B minus A.
    pub a: Side,
    /// The side that is compared with the baseline.
    pub b: Side,
    /// The groups of pairs, sorted by size and rules. The list is empty if no game has a partner.
    pub groups: Vec<Group>,
}

impl Comparison {
    /// Pairs the games, and works out the figures of each group.
    pub fn of(a: Games, b: Games) -> Self {
        let (Games { usable: games_a, side: mut a }, Games { usable: games_b, side: mut b }) =
            (a, b);
        let mut waiting: HashMap<_, _> = games_b.iter().map(|entry| (entry.start, entry)).collect();
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for entry in &games_a {
            let kind = (entry.start.variant, entry.start.board.is_some());
            match waiting.remove(&entry.start) {
                Some(partner) => groups.entry(kind).or_default().push((entry, partner)),
                None => a.leave_out(entry.file.clone(), Reason::Unpaired),
            }
        }
        for entry in games_b.iter().filter(|entry| waiting.contains_key(&entry.start)) {
            b.leave_out(entry.file.clone(), Reason::Unpaired);
        }
        for side in [&mut a, &mut b] {
            side.left_out.sort_by_key(|entry| entry.reason);
        }
        let groups = groups.into_iter().filter_map(|((variant, set_up), pairs)| {
            let outcomes: Vec<_> = pairs.iter().map(|(a, b)| (a.outcome, b.outcome)).collect();
            Some(Group {
                size: variant.size(),
                rules: variant.rules(),
                set_up,
                a_unfinished: pairs.iter().filter(|(a, _)| !a.is_over).count(),
                b_unfinished: pairs.iter().filter(|(_, b)| !b.is_over).count(),
                figures: Figures::of(&outcomes)?,
            })
        });
        Self { a, b, groups: groups.collect() }
    }
}

fn as_text<S: Serializer>(value: &impl fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

fn as_lossy_text<S: Serializer>(file: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    as_text(&file.display(), serializer)
}
