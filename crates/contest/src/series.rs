//! A series of contests, and the season's table that its rounds add up to.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;
use std::num::NonZeroU32;

use replay2048_record::Moment;
use replay2048_record::seal::ContestName;
use replay2048_record::text::csv::{self, Cell, Column, Dialect};
use serde::{Deserialize, Serialize};
use serde_with::{As, DisplayFromStr};

use crate::club::MemberId;
use crate::standings::Placing;
use crate::{Ranks, Terms, teams};

/// Contests with the same terms, each of which lasts until the next.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Series {
    /// The series' name, and the terms of each round. They have no times.
    #[serde(flatten)]
    pub terms: Terms,
    /// When the first round opens.
    #[serde(with = "As::<DisplayFromStr>")]
    pub starts: Moment,
    /// How long a round lasts, such as `1w` or `90s`.
    pub every: String,
    /// The time zone in which days and weeks are counted: a name, or an offset.
    pub zone: String,
    /// How many rounds there are, unless it goes on until the organiser ends it.
    pub rounds: Option<NonZeroU32>,
    /// How many of each competitor's worst rounds do not count.
    pub drop: u32,
    /// The points for each rank. If there are none, rank R of N earns N - R + 1.
    pub points: Vec<u32>,
}

/// A series as `GET /api/series/NAME` and `series list --json` give it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeriesListing {
    /// What it is.
    #[serde(flatten)]
    pub series: Series,
    /// The number of its latest round, or 0 before the first.
    pub round: u32,
    /// When the next round opens, if there is one.
    #[serde(with = "As::<Option<DisplayFromStr>>")]
    pub next: Option<Moment>,
}

/// The results of one round.
#[derive(Clone, Debug)]
pub struct Round {
    /// Its number, counted from 1.
    pub number: u32,
    /// Its own terms, which the organiser may have changed.
    pub terms: Terms,
    /// The ranked players, the best first.
    pub placings: Vec<Placing>,
}

/// A player or a team in a season's table, as `series standings --json` prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeasonRow {
    /// The rank, counted from 1. Equal points share one.
    pub rank: usize,
    /// Who it is.
    #[serde(flatten)]
    pub competitor: Competitor,
    /// The points of the rounds that count.
    pub points: u64,
    /// The number of rounds in which they had a rank.
    pub rounds: usize,
    /// Those rounds, in order.
    pub results: Vec<RoundResult>,
}

/// Whom a [`SeasonRow`] is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Competitor {
    /// A member.
    Player {
        /// Their name.
        player: String,
        /// Their id.
        member: MemberId,
    },
    /// A team.
    Team {
        /// Its name.
        team: String,
    },
}

/// What one round earned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoundResult {
    /// The round's number.
    pub round: u32,
    /// The rank in that round.
    pub rank: usize,
    /// The points for that rank.
    pub points: u64,
    /// Whether the round is one of the worst, which do not count.
    pub dropped: bool,
}

impl Competitor {
    /// The player's or the team's name.
    pub fn name(&self) -> &str {
        let (Self::Player { player: name, .. } | Self::Team { team: name }) = self;
        name
    }
}

impl SeasonRow {
    /// The rows as CSV. A row's results are written as `r1=5 r2=(3)`, with dropped points in brackets.
    pub fn csv(rows: &[Self], dialect: Dialect) -> String {
        let has_teams = rows.iter().any(|row| matches!(row.competitor, Competitor::Team { .. }));
        let columns: &[Column<Self>] = &[
            ("rank", |row| Cell::number(Some(row.rank))),
            (if has_teams { "team" } else { "player" }, |row| {
                Cell::Text(row.competitor.name().into())
            }),
            ("points", |row| Cell::number(Some(row.points))),
            ("rounds", |row| Cell::number(Some(row.rounds))),
            ("results", |row| {
                let result = |result: &RoundResult| format!("r{}={}", result.round, result.shown());
                Cell::Text(row.results.iter().map(result).collect::<Vec<_>>().join(" "))
            }),
        ];
        csv::write(columns, rows, dialect)
    }

    /// What they earned in a round, if they had a rank in it.
    pub fn result(&self, round: u32) -> Option<&RoundResult> {
        self.results.iter().find(|result| result.round == round)
    }
}

impl RoundResult {
    /// The points, in brackets if they do not count.
    pub fn shown(&self) -> String {
        if self.dropped { format!("({})", self.points) } else { self.points.to_string() }
    }
}

impl Series {
    /// Whether it has a round each day.
    pub fn is_daily(&self) -> bool {
        ["1d", "24h"].contains(&&*self.every)
    }

    /// The name of a round's contest, unless that would be too long.
    pub fn round_name(&self, number: u32) -> Option<ContestName> {
        format!("{}-{number}", self.terms.name).parse().ok()
    }

    /// The season's table of members, from the rounds so far in order. A player who is not a member
    /// takes a rank in a round, but cannot be followed from one round to the next.
    pub fn standings(&self, rounds: &[Round]) -> Vec<SeasonRow> {
        let results = rounds.iter().flat_map(|round| {
            round.placings.iter().filter_map(|Placing { rank, entrant, .. }| {
                let (player, member) = (entrant.name.clone(), entrant.member?);
                let result = self.result(round.number, *rank, round.placings.len());
                Some((member, Competitor::Player { player, member }, result))
            })
        });
        self.table(rounds.len(), results)
    }

    /// The season's table of teams, which earn points by their rank among the teams.
    pub fn team_standings(&self, rounds: &[Round]) -> Vec<SeasonRow> {
        let results = rounds.iter().flat_map(|round| {
            let teams = teams::rank(&round.placings, &round.terms);
            let ranked = teams.len();
            teams.into_iter().map(move |row| {
                let result = self.result(round.number, row.rank, ranked);
                (row.team.clone(), Competitor::Team { team: row.team }, result)
            })
        });
        self.table(rounds.len(), results)
    }

    fn result(&self, round: u32, rank: usize, ranked: usize) -> RoundResult {
        let points = match &self.points[..] {
            [] => (ranked + 1 - rank) as u64,
            listed => listed.get(rank - 1).map_or(0, |&points| points.into()),
        };
        RoundResult { round, rank, points, dropped: false }
    }

    fn table<Key: Eq + Hash>(
        &self,
        rounds: usize,
        results: impl Iterator<Item = (Key, Competitor, RoundResult)>,
    ) -> Vec<SeasonRow> {
        let mut competitors = HashMap::<Key, (Competitor, Vec<RoundResult>)>::new();
        for (key, competitor, result) in results {
            let entry = competitors.entry(key).or_insert_with(|| (competitor.clone(), Vec::new()));
            entry.0 = competitor;
            entry.1.push(result);
        }
        // A missed round earns nothing, and so is the first to be dropped. One round always counts,
        // or a young season would have an empty table.
        let counted = rounds.saturating_sub(self.drop as usize).max(1);
        let row = |(competitor, mut results): (Competitor, Vec<RoundResult>)| {
            results.sort_by_key(|result| Reverse(result.points));
            results.iter_mut().skip(counted).for_each(|result| result.dropped = true);
            let points = results.iter().take(counted).map(|result| result.points).sum();
            results.sort_by_key(|result| result.round);
            SeasonRow { rank: 0, competitor, points, rounds: results.len(), results }
        };
        let mut rows: Vec<SeasonRow> = competitors.into_values().map(row).collect();
        rows.sort_by(|one, other| {
            (other.points, one.competitor.name()).cmp(&(one.points, other.competitor.name()))
        });
        let mut ranks = Ranks::default();
        rows.iter_mut().for_each(|row| row.rank = ranks.of_next(row.points));
        rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Total;
    use crate::standings::Entrant;

    fn series(drop: u32, points: &[u32]) -> Series {
        let terms = Terms { teams: NonZeroU32::new(2), ..Terms::new("cup".parse().unwrap()) };
        let (every, zone) = ("1w".into(), "UTC".into());
        let starts = Moment::default();
        Series { terms, starts, every, zone, rounds: None, drop, points: points.into() }
    }

    /// Members have a capital. Those up to `B` are in one team, and the rest in another.
    fn rounds(series: &Series) -> Vec<Round> {
        let scores: [&[(char, i64)]; 3] = [
            &[('A', 90), ('B', 50), ('C', 50), ('x', 10)],
            &[('C', 70), ('D', 60), ('E', 60), ('A', 20)],
            &[('B', 5), ('A', 4)],
        ];
        let round = |(number, scores): (u32, &[(char, i64)])| {
            let mut ranks = Ranks::default();
            let placing = |&(name, total): &(char, i64)| {
                let member = name.is_uppercase().then_some(MemberId(name as i64));
                let team = member.map(|_| if name <= 'B' { "Red" } else { "Blue" }.into());
                let entrant = Entrant { name: name.into(), member, team };
                Placing { rank: ranks.of_next(total), entrant, total: Total(total) }
            };
            let placings = scores.iter().map(placing).collect();
            Round { number, terms: series.terms.clone(), placings }
        };
        (1..).zip(scores).map(round).collect()
    }

    fn shown(rows: Vec<SeasonRow>) -> String {
        let row = |row: &SeasonRow| {
            let results: Vec<_> = row.results.iter().map(RoundResult::shown).collect();
            format!("{} {} {}={}", row.rank, row.competitor.name(), row.points, results.join("+"))
        };
        rows.iter().map(row).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn a_rank_earns_a_point_for_each_ranked_player_that_it_beats_or_ties() {
        let series = series(0, &[]);
        let table = shown(series.standings(&rounds(&series)));
        assert_eq!(table, "1 C 7=3+4, 2 A 6=4+1+1, 3 B 5=3+2, 4 D 3=3, 4 E 3=3");
    }

    #[test]
    fn missed_rounds_are_dropped_first_and_one_round_always_counts() {
        let series = series(1, &[10, 6]);
        let rounds = rounds(&series);
        let table = shown(series.standings(&rounds));
        assert_eq!(table, "1 A 16=10+(0)+6, 1 B 16=6+10, 1 C 16=6+10, 4 D 6=6, 4 E 6=6");
        assert_eq!(shown(series.standings(&rounds[..1])), "1 A 10=10, 2 B 6=6, 2 C 6=6");
    }

    #[test]
    fn a_team_counts_its_best_members() {
        let series = series(0, &[]);
        let rounds = rounds(&series);
        let second = teams::rank(&rounds[1].placings, &series.terms);
        assert_eq!(second[0].score, crate::Score::Whole(130));
        assert_eq!(second[0].players, ["C", "D"]);
        assert_eq!(shown(series.team_standings(&rounds)), "1 Red 4=2+1+1, 2 Blue 3=1+2");
    }
}
