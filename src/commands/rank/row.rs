//! One entry of the standings, in words.

use replay2048_analysis::SUSPICIOUS_LUCK;
use replay2048_record::ErrorKind;
use replay2048_record::standings::{Division, Kind, LONG_OPENING, Placing, Standing};
use serde::Serialize;

use crate::output::luck_figure;
use crate::report::ReportRow;

#[derive(Serialize)]
pub(super) struct Row<'a> {
    pub(super) rank: Option<usize>,
    pub(super) division: Option<String>,
    #[serde(flatten)]
    pub(super) report: ReportRow<'a>,
    pub(super) luck: Option<f64>,
    pub(super) flags: Vec<&'static str>,
    /// A sentence for each flag.
    pub(super) evidence: Vec<String>,
    /// Why it is not ranked, for programs.
    pub(super) reason: Option<String>,
    /// The same, for people.
    pub(super) explanation: Option<String>,
}

impl<'a> Row<'a> {
    pub(super) fn new(standing: &'a Standing<f64>) -> Self {
        let (division, rank) = match standing.placing {
            Placing::Ranked(division, rank) => (Some(division), Some(rank)),
            Placing::NotBest(division) => (Some(division), None),
            _ => (None, None),
        };
        let luck = standing.inspected.map(luck_figure);
        let copy = standing.copy.as_ref().map(|other| match other.is_same_game {
            true => format!(
                "the same game as {}, under another name or with other times",
                other.file.display()
            ),
            false => {
                format!("its first {LONG_OPENING} moves are those of {}", other.file.display())
            }
        });
        let lucky = luck.filter(|&luck| luck >= SUSPICIOUS_LUCK).map(|luck| {
            format!("its spawns were {luck:.1} standard deviations kinder than chance, as if they were seen ahead")
        });
        let (flags, evidence) = [("copy", copy), ("lucky", lucky)]
            .into_iter()
            .filter_map(|(flag, words)| Some((flag, words?)))
            .unzip();
        let (reason, explanation) = reason(standing).unzip();
        let mut report = ReportRow::from(&standing.report);
        report.player = Some(&standing.player);
        Self {
            rank,
            division: division.map(describe),
            report,
            luck,
            flags,
            evidence,
            reason,
            explanation,
        }
    }
}

fn describe(division: Division) -> String {
    match division.seed {
        Some(seed) => format!("{}, seed {seed}", division.variant),
        None if division.is_listed => format!("{}, listed spawns", division.variant),
        None => format!("{}, any seed", division.variant),
    }
}

fn reason(standing: &Standing<f64>) -> Option<(String, String)> {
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
        _ => return None,
    };
    Some((reason, explanation))
}
