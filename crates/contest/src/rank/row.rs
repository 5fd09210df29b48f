//! An entry as a row of JSON or CSV.

use replay2048_analysis::{Flag, Flags};
use replay2048_record::text::csv::{self, Cell, Column, Dialect};
use replay2048_record::{ErrorKind, VerdictRow};
use serde::Serialize;

use super::{CopyEvidence, Division, Entry, EntryStatus, Exclusion, GameKind};

/// One entry of the standings, as `rank --json` prints it.
#[derive(Clone, Debug, Serialize)]
pub struct EntryRow<'a> {
    /// Its rank, counted from 1, if it is its player's best game.
    pub rank: Option<usize>,
    /// The games that it is ranked against, in words.
    pub division: Option<String>,
    /// Its verdict, with the player that the contest takes it for.
    #[serde(flatten)]
    pub verdict: VerdictRow<'a>,
    /// Its luck in standard deviations, if it passed.
    pub luck: Option<f64>,
    /// Its [accuracy](crate::Accuracy) as a percentage, if that is known.
    pub accuracy: Option<f64>,
    /// The names of its flags, which are signs of possible cheating.
    pub flags: Vec<String>,
    /// A sentence for each flag.
    pub evidence: Vec<String>,
    /// Why it is not ranked, for programs.
    pub reason: Option<String>,
    /// Why it is not ranked, for people.
    pub explanation: Option<String>,
}

impl<'a> EntryRow<'a> {
    /// The row for an entry.
    pub fn new(entry: &'a Entry) -> Self {
        let copy = entry.copy.iter().map(copy_flag);
        let flags = copy.chain(entry.flags.iter().flat_map(Flags::raised));
        let (flags, evidence) = flags.map(|flag| (flag.name, flag.evidence)).unzip();
        let (reason, explanation) = reason(entry).unzip();
        Self {
            rank: entry.status.rank(),
            division: entry.status.division().map(describe),
            verdict: VerdictRow { player: Some(&entry.player), ..(&entry.report).into() },
            luck: entry.flags.as_ref().map(Flags::luck),
            accuracy: entry.accuracy.percent(),
            flags,
            evidence,
            reason,
            explanation,
        }
    }

    /// The rows as CSV, as `rank --csv` prints them.
    pub fn csv(rows: &[Self], dialect: Dialect) -> String {
        let columns: &[Column<Self>] = &[
            ("rank", |row| Cell::number(row.rank)),
            ("player", |row| Cell::text(row.verdict.player)),
            ("score", |row| Cell::number(row.verdict.score)),
            ("max_tile", |row| Cell::number(row.verdict.max_tile)),
            ("moves", |row| Cell::number(row.verdict.moves)),
            ("luck", |row| Cell::number(row.luck)),
            ("flags", |row| Cell::Text(row.flags.join(" "))),
            ("division", |row| Cell::text(row.division.as_ref())),
            ("status", |row| Cell::Text(row.verdict.status.clone())),
            ("reason", |row| Cell::text(row.reason.as_ref())),
            ("size", |row| Cell::text(row.verdict.size.as_ref())),
            ("rules", |row| Cell::text(row.verdict.rules.as_ref())),
            ("seed", |row| Cell::number(row.verdict.seed.as_ref())),
            ("finished", |row| Cell::truth(row.verdict.finished)),
            ("assisted", |row| Cell::truth(row.verdict.assisted)),
            ("bot", |row| Cell::truth(row.verdict.bot)),
            ("id", |row| Cell::text(row.verdict.id.as_ref())),
            ("file", |row| Cell::Text(row.verdict.file.to_string())),
            ("explanation", |row| Cell::text(row.explanation.as_ref())),
            ("evidence", |row| Cell::Text(row.evidence.join("; "))),
            ("accuracy", |row| Cell::number(row.accuracy)),
        ];
        csv::write(columns, rows, dialect)
    }
}

fn copy_flag(other: &CopyEvidence) -> Flag {
    let (file, moves) = (other.file.display(), &other.moves);
    let evidence = match (other.is_same_game, moves.start) {
        (true, _) => format!("the same game as {file}, under another name or with other times"),
        (false, 0) => format!("its first {} moves are those of {file}", moves.end),
        (false, before) => format!("its moves {} to {} are those of {file}", before + 1, moves.end),
    };
    Flag { name: "copy".into(), evidence }
}

fn describe(division: Division) -> String {
    if let Some((key, contest)) = division.sealed {
        return format!("{}, contest {contest}, sealed by the key {key}", division.variant);
    }
    match division.seed {
        Some(seed) => format!("{}, seed {seed}", division.variant),
        None if division.is_listed => format!("{}, listed spawns", division.variant),
        None => format!("{}, any seed", division.variant),
    }
}

/// Why an entry is not ranked: a word for programs, and a sentence for people.
fn reason(entry: &Entry) -> Option<(String, String)> {
    let (reason, explanation) = match &entry.status {
        EntryStatus::Ranked(..) => return None,
        EntryStatus::Failed => {
            let problem = entry.report.verdict().err()?;
            (problem.kind().to_string(), format!("{}: {problem}", entry.report.status()))
        }
        EntryStatus::NotBest(_) => ("not_best".into(), "not this player's best".into()),
        EntryStatus::NotAdmitted(kind) => match kind {
            GameKind::Assisted => ("assisted".into(), "marked assisted".into()),
            GameKind::Bot => ("bot".into(), "marked bot".into()),
            GameKind::Listed => (
                ErrorKind::ListedSpawns.to_string(),
                "listed spawns, which could have been chosen".into(),
            ),
            GameKind::SetUp => {
                (ErrorKind::SetUp.to_string(), "from a set-up board, so not a whole game".into())
            }
        },
        EntryStatus::Excluded(exclusion) => match exclusion {
            Exclusion::Disqualified(why) => ("disqualified".into(), format!("disqualified: {why}")),
            Exclusion::Void(why) => ("void".into(), format!("the attempt is void: {why}")),
            Exclusion::Unlisted => {
                ("unlisted".into(), "the contest's export does not list it".into())
            }
        },
    };
    Some((reason, explanation))
}
