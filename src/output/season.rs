//! Prints a season's tables, in the same way from the database and from an export.

use replay2048_contest::series::{RoundResult, SeasonRow, Series};
use replay2048_contest::words::{every, ranking};
use replay2048_record::text::counted;

use super::table::Table;
use crate::args::StandingsFormat;
use crate::failure::{Failure, Outcome};

/// Only the latest rounds are shown one by one, so that a row fits on a line.
const SHOWN_ROUNDS: usize = 12;

pub(crate) struct SeasonTables<'a> {
    pub(crate) series: &'a Series,
    /// The numbers of the rounds so far.
    pub(crate) rounds: &'a [u32],
    pub(crate) is_final: bool,
    pub(crate) players: &'a [SeasonRow],
    pub(crate) teams: &'a [SeasonRow],
}

impl SeasonTables<'_> {
    /// The tables for people have both the players and the teams, unless `only_teams`.
    pub(crate) fn print(&self, only_teams: bool, format: StandingsFormat) -> Outcome<()> {
        let terms = &self.series.terms;
        if only_teams && terms.teams.is_none() {
            return Err(Failure::error(format_args!("{} does not rank teams", terms.name)));
        }
        let rows = if only_teams { self.teams } else { self.players };
        format.print(rows, rows.iter().map(|row| row.competitor.name()), SeasonRow::csv, || {
            let state = if self.is_final { "final after" } else { "so far" };
            let mut text = format!(
                "{}: {}, by {}, {}; {state} {}",
                terms.name,
                terms.variant(),
                ranking(terms),
                every(self.series),
                counted(self.rounds.len(), "round"),
            );
            if rows.is_empty() {
                text += "\nNo member has played yet.";
            } else if !only_teams {
                text += &format!("\n{}", self.table("Player", self.players));
            }
            if !self.teams.is_empty() {
                text += &format!("\n\n{}", self.table("Team", self.teams));
            }
            if self.series.drop > 0 && self.rounds.len() > 1 && !rows.is_empty() {
                text += "\n\nPoints in brackets are dropped.";
            }
            text
        })
    }

    fn table(&self, who: &str, rows: &[SeasonRow]) -> Table<5> {
        let rounds = &self.rounds[self.rounds.len().saturating_sub(SHOWN_ROUNDS)..];
        let results = |row: &SeasonRow| -> Vec<String> {
            rounds
                .iter()
                .map(|&round| row.result(round).map_or("-".into(), RoundResult::shown))
                .collect()
        };
        let headings: Vec<String> = rounds.iter().map(|round| format!("R{round}")).collect();
        let width = rows
            .iter()
            .flat_map(results)
            .chain(headings.clone())
            .map(|cell| cell.len())
            .max()
            .unwrap_or(0);
        let aligned = |cells: &[String]| {
            cells.iter().map(|cell| format!("{cell:>width$}")).collect::<Vec<_>>().join("  ")
        };
        let mut table =
            Table::new([">Rank", who, ">Points", ">Rounds", &format!(">{}", aligned(&headings))]);
        for row in rows {
            let (points, name) = (row.points.to_string(), row.competitor.name().into());
            table.push([
                row.rank.to_string(),
                name,
                points,
                row.rounds.to_string(),
                aligned(&results(row)),
            ]);
        }
        table
    }
}
