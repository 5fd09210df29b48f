//! Prints a refereed contest's standings, in the same way from the database and from an export.

use replay2048_contest::words::utc_with_seconds;
use replay2048_contest::{Count, Decision, Phase, StandingRow, Terms};

use crate::args::StandingsFormat;
use crate::failure::Outcome;
use crate::output::table::{Table, or_empty};

pub(super) fn print(
    rows: &[StandingRow],
    terms: &Terms,
    phase: Phase,
    decisions: &[Decision],
    format: StandingsFormat,
) -> Outcome<()> {
    let names = rows.iter().map(|row| row.player.as_str());
    format.print(rows, names, StandingRow::csv, || {
        tables(rows, terms, phase) + &decision_table(decisions)
    })
}

fn decision_table(decisions: &[Decision]) -> String {
    if decisions.is_empty() {
        return String::new();
    }
    let mut table = Table::new(["When", "Decision"]);
    decisions.iter().for_each(|decision| {
        table.push([utc_with_seconds(decision.at), decision.action.to_string()])
    });
    format!("\n\nThe organiser's decisions\n{table}")
}

fn tables(rows: &[StandingRow], terms: &Terms, phase: Phase) -> String {
    let mut title =
        format!("{}: {}, by {}; {phase}", terms.name, terms.variant(), terms.count.in_words());
    if let Some((closed, announced)) = terms.closes.zip(terms.announced_close) {
        title += &format!(
            " early\nIt closed at {}, and was to close at {}.",
            utc_with_seconds(closed),
            utc_with_seconds(announced)
        );
    }
    if rows.is_empty() {
        return format!("{title}\nNo one has played yet.");
    }
    let measure = if let Count::Race(_) = terms.count { ">Time" } else { ">Score" };
    let mut table =
        Table::new([">Rank", "Player", measure, ">Attempts", ">Accuracy", "Flags", "Note"]);
    let mut flags = Table::new(["Player", "Evidence"]);
    for row in rows {
        let note = match (&row.disqualified, row.score) {
            (Some(why), _) => format!("disqualified: {why}"),
            (None, None) => "no game counts".into(),
            (None, Some(_)) if row.bot => "a program".into(),
            (None, Some(_)) => String::new(),
        };
        let score = or_empty(row.score.map(|score| score.shown(terms.count)));
        table.push([
            or_empty(row.rank),
            row.player.clone(),
            score,
            row.attempts_used.to_string(),
            or_empty(row.accuracy.map(|percent| format!("{percent:.1}%"))),
            row.flags.join(" "),
            note,
        ]);
        row.evidence.iter().for_each(|evidence| flags.push([row.player.clone(), evidence.clone()]));
    }
    match rows.iter().all(|row| row.flags.is_empty()) {
        true => format!("{title}\n{table}"),
        false => {
            format!("{title}\n{table}\n\nFlags, which are reasons to look and not proof\n{flags}")
        }
    }
}
