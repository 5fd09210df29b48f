use replay2048_analysis::{Flag, Flags};
use replay2048_record::text::csv::{self, Cell, Column, Dialect};
use replay2048_record::{ErrorKind, VerdictRow};
use serde::Serialize;

use super::{Division, Exclusion, Kind, Likeness, Placing, Standing};

/// One entry of the standings, as `rank --json` prints it.
#[derive(Clone, Debug, Serialize)]
pub struct EntryRow<'a> {
    /// Counted from 1, for a player's best game.
    pub rank: Option<usize>,
    /// The games that it is ranked against, in words.
    pub division: Option<String>,
    /// Its verdict, with the player that the contest takes it for.
    #[serde(flatten)]
    pub verdict: VerdictRow<'a>,
    /// In standard deviations, if it passed.
    pub luck: Option<f64>,
    /// Reasons to look at it.
    pub flags: Vec<&'static str>,
    /// A sentence for each flag.
    pub evidence: Vec<String>,
    /// Why it is not ranked, for programs.
    pub reason: Option<String>,
    /// The same, for people.
    pub explanation: Option<String>,
}

impl<'a> EntryRow<'a> {
    /// From a standing that was inspected with [`flags_of`](crate::flags_of).
    pub fn new(standing: &'a Standing<Flags>) -> Self {
        let (division, rank) = match standing.placing {
            Placing::Ranked(division, rank) => (Some(division), Some(rank)),
            Placing::NotBest(division) => (Some(division), None),
            _ => (None, None),
        };
        let luck = standing.inspected.as_ref().map(Flags::luck);
        let copy =
            standing.copy.iter().map(|other| Flag { name: "copy", evidence: likeness(other) });
        let flags = copy.chain(standing.inspected.iter().flat_map(Flags::raised));
        let (flags, evidence) = flags.map(|flag| (flag.name, flag.evidence)).unzip();
        let (reason, explanation) = reason(standing).unzip();
        let verdict = VerdictRow { player: Some(&standing.player), ..(&standing.report).into() };
        let division = division.map(describe);
        Self { rank, division, verdict, luck, flags, evidence, reason, explanation }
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
        ];
        csv::write(columns, rows, dialect)
    }
}

fn likeness(other: &Likeness) -> String {
    let (file, moves) = (other.file.display(), &other.moves);
    match (other.is_same_game, moves.start) {
        (true, _) => format!("the same game as {file}, under another name or with other times"),
        (false, 0) => format!("its first {} moves are those of {file}", moves.end),
        (false, before) => format!("its moves {} to {} are those of {file}", before + 1, moves.end),
    }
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

fn reason(standing: &Standing<Flags>) -> Option<(String, String)> {
    let (reason, explanation) = match (standing.report.verdict(), standing.placing) {
        (Err(problem), _) => {
            (problem.kind().to_string(), format!("{}: {problem}", standing.report.status()))
        }
        (_, Placing::NotBest(_)) => ("not_best".into(), "not this player's best".into()),
        (_, Placing::NotAdmitted(Kind::Assisted)) => ("assisted".into(), "marked assisted".into()),
        (_, Placing::NotAdmitted(Kind::Bot)) => ("bot".into(), "marked bot".into()),
        (_, Placing::NotAdmitted(Kind::Listed)) => (
            ErrorKind::ListedSpawns.to_string(),
            "listed spawns, which could have been chosen".into(),
        ),
        (_, Placing::NotAdmitted(Kind::SetUp)) => {
            (ErrorKind::SetUp.to_string(), "from a set-up board, so not a whole game".into())
        }
        _ => match standing.exclusion.as_ref()? {
            Exclusion::Disqualified(why) => ("disqualified".into(), format!("disqualified: {why}")),
            Exclusion::Void(why) => ("void".into(), format!("the attempt is void: {why}")),
            _ => ("unlisted".into(), "the contest's export does not list it".into()),
        },
    };
    Some((reason, explanation))
}
