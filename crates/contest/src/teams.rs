//! Ranking a contest's teams, each by the sum of its best members' results.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use replay2048_record::text::csv::{self, Cell, Column, Dialect};
use serde::{Deserialize, Serialize};

use crate::standings::Placing;
use crate::{Ranks, Score, Terms, Total};

/// One team in a contest, as `contest standings --teams --json` prints it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TeamRow {
    /// The rank, counted from 1. Equal scores share one.
    pub rank: usize,
    /// The team's name.
    pub team: String,
    /// The sum of the scores of the members who count.
    pub score: Score,
    /// Those members, the best first.
    pub players: Vec<String>,
}

impl TeamRow {
    /// The rows as CSV.
    pub fn csv(rows: &[Self], dialect: Dialect) -> String {
        let columns: &[Column<Self>] = &[
            ("rank", |row| Cell::number(Some(row.rank))),
            ("team", |row| Cell::Text(row.team.clone())),
            ("score", |row| Cell::number(Some(replay2048_record::text::json(&row.score)))),
            ("players", |row| Cell::Text(row.players.join("; "))),
        ];
        csv::write(columns, rows, dialect)
    }
}

/// Ranks the teams of the placed players, who come the best first. The result is empty unless the
/// terms have teams.
pub fn rank(placings: &[Placing], terms: &Terms) -> Vec<TeamRow> {
    let Some(counted) = terms.teams else { return Vec::new() };
    let mut teams = BTreeMap::<&str, (i64, Vec<String>)>::new();
    for placing in placings {
        let Some(team) = &placing.entrant.team else { continue };
        let (total, players) = teams.entry(team).or_default();
        if players.len() < counted.get() as usize {
            *total = total.saturating_add(placing.total.0);
            players.push(placing.entrant.name.clone());
        }
    }
    let mut teams: Vec<_> = teams.into_iter().collect();
    teams.sort_by_key(|(_, (total, _))| Reverse(*total));
    let mut ranks = Ranks::default();
    let row = |(team, (total, players)): (&str, _)| TeamRow {
        rank: ranks.of_next(total),
        team: team.to_owned(),
        score: terms.count.score(Total(total)),
        players,
    };
    teams.into_iter().map(row).collect()
}
