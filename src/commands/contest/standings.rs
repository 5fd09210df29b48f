//! Prints a refereed contest's standings, in the same way from the database and from an export.

use replay2048_contest::teams::TeamRow;
use replay2048_contest::words::{ranking, utc_with_seconds};
use replay2048_contest::{Count, Decision, Measure, Phase, StandingRow, Terms};

use crate::args::StandingsFormat;
use crate::failure::{Failure, Outcome};
use crate::output::table::{Table, or_empty};

/// Only the tables for people have the teams too.
pub(super) fn print(
    (rows, teams): (&[StandingRow], &[TeamRow]),
    terms: &Terms,
    phase: Phase,
    decisions: &[Decision],
    format: StandingsFormat,
) -> Outcome<()> {
    let names = rows.iter().map(|row| row.player.as_str());
    format.print(rows, names, StandingRow::csv, || {
        let teams = if teams.is_empty() {
            String::new()
        } else {
            format!("\n\n{}", team_table(teams, terms))
        };
        tables(rows, terms, phase) + &teams + &decision_table(decisions)
    })
}

pub(super) fn print_teams(
    teams: &[TeamRow],
    terms: &Terms,
    format: StandingsFormat,
) -> Outcome<()> {
    if terms.teams.is_none() {
        return Err(Failure::error(format_args!("{} does not rank teams", terms.name)));
    }
    format.print(teams, teams.iter().map(|row| row.team.as_str()), TeamRow::csv, || {
        team_table(teams, terms)
    })
}

fn team_table(teams: &[TeamRow], terms: &Terms) -> String {
    let mut table = Table::new([">Rank", "Team", ">Total", "Players who count"]);
    for row in teams {
        table.push([
            row.rank.to_string(),
            row.team.clone(),
            row.score.shown(terms.count),
            row.players.join(", "),
        ]);
    }
    table.to_string()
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
    let mut title = format!("{}: {}, by {}; {phase}", terms.name, terms.variant(), ranking(terms));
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
    let measure = match (terms.count, terms.measure) {
        (Count::Race(_), _) => ">Time",
        (_, Measure::Sum) => ">Sum",
        (_, Measure::Score) => ">Score",
    };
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
