//! Ranking a refereed contest. The server and the offline check both do it here.

use std::cmp::Reverse;

use replay2048_analysis::Flag;
use replay2048_record::seal::Ending;
use replay2048_record::text::csv::{self, Cell, Column, Dialect};
use serde::{Deserialize, Serialize};

use crate::club::MemberId;
use crate::{Accuracy, Count, Ranks, Score, Total};

/// One player in the standings, as `contest standings --json` prints it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StandingRow {
    /// The rank, counted from 1. Equal scores share one. It is `None` if the player is
    /// disqualified, or has no game that counts yet.
    pub rank: Option<usize>,
    /// Their name now. A seal has the name that its game was played under.
    pub player: String,
    /// What the contest [counts](Count), once a game does.
    pub score: Option<Score>,
    /// Attempts started, with any under way, and without void ones.
    pub attempts_used: u32,
    /// The names of the flags on the games that count.
    pub flags: Vec<String>,
    /// A sentence for each flag on each game.
    pub evidence: Vec<String>,
    /// The ids of the games that count, the best first.
    pub games: Vec<String>,
    /// How many of those have not been checked for flags yet.
    pub awaiting_flags: usize,
    /// The organiser's reason, if the player is disqualified.
    pub disqualified: Option<String>,
    /// Whether a declared program played a game that counts.
    pub bot: bool,
    /// The mean [accuracy](Accuracy) of the games that count, as a percentage, once it is known.
    pub accuracy: Option<f64>,
    /// Their id, if they are a member.
    pub member: Option<MemberId>,
    /// Their team in this contest.
    pub team: Option<String>,
}

impl StandingRow {
    /// The rows as CSV, as `contest standings --csv` prints them.
    pub fn csv(rows: &[Self], dialect: Dialect) -> String {
        let columns: &[Column<Self>] = &[
            ("rank", |row| Cell::number(row.rank)),
            ("player", |row| Cell::Text(row.player.clone())),
            ("score", |row| Cell::number(row.score.as_ref().map(replay2048_record::text::json))),
            ("attempts_used", |row| Cell::number(Some(row.attempts_used))),
            ("flags", |row| Cell::Text(row.flags.join(" "))),
            ("games", |row| Cell::Text(row.games.join(" "))),
            ("evidence", |row| Cell::Text(row.evidence.join("; "))),
            ("disqualified", |row| Cell::text(row.disqualified.as_ref())),
            ("bot", |row| Cell::truth(Some(row.bot))),
            ("accuracy", |row| Cell::number(row.accuracy)),
            ("team", |row| Cell::text(row.team.as_ref())),
        ];
        csv::write(columns, rows, dialect)
    }
}

/// A sealed game, as far as standings need it.
pub struct GameResult {
    /// The attempt's number, counted from 1.
    pub attempt: u32,
    /// The game's id.
    pub id: String,
    /// Its score or its board sum, as the contest [measures](crate::Measure) games.
    pub score: u64,
    /// How long it took, by the referee's clock.
    pub millis: u64,
    /// Why it ended.
    pub ending: Ending,
    /// Whether the player declared itself a program.
    pub is_bot: bool,
    /// Its flags, once it has been checked for them.
    pub flags: Option<Vec<Flag>>,
    /// Its accuracy, once it has been reviewed.
    pub accuracy: Accuracy,
}

impl GameResult {
    /// What the game adds to a [total](Count::total), unless it cannot count.
    fn merit(&self, count: Count) -> Option<i64> {
        match count {
            Count::Race(_) => (self.ending == Ending::Target).then_some(-(self.millis as i64)),
            _ => Some(self.score as i64),
        }
    }
}

/// Who holds an entry in a contest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrant {
    /// Their name now, which no other entrant in the contest has.
    #[serde(rename = "player")]
    pub name: String,
    /// Their id, if they are a member.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub member: Option<MemberId>,
    /// Their team in this contest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
}

/// A ranked player without their games, which is all that teams and seasons need.
#[derive(Clone, Debug)]
pub struct Placing {
    /// The rank, counted from 1.
    pub rank: usize,
    /// Who it is.
    pub entrant: Entrant,
    /// What they are ranked by.
    pub total: Total,
}

/// A player and their games, before ranking.
pub struct Contestant {
    /// Who it is.
    pub entrant: Entrant,
    /// The attempts that they have started, without void ones.
    pub attempts_used: u32,
    /// The reason, if they are disqualified.
    pub disqualified: Option<String>,
    /// Their sealed games that are not void.
    pub games: Vec<GameResult>,
}

impl Contestant {
    /// Keeps only the games that count, the best first. Of equal ones, the earlier is the better.
    pub fn keep_counted(&mut self, count: Count) {
        self.games.retain(|game| game.merit(count).is_some());
        self.games.sort_unstable_by_key(|game| (Reverse(game.merit(count)), game.attempt));
        self.games.truncate(count.games());
        self.games.shrink_to_fit();
    }

    fn total(&self, count: Count) -> Option<Total> {
        count.total(self.games.iter().filter_map(|game| game.merit(count)))
    }

    /// The names of the flags on the games, each once.
    pub fn flags(&self) -> Vec<String> {
        let mut names = Vec::new();
        for flag in self.games.iter().flat_map(|game| game.flags.iter().flatten()) {
            if !names.contains(&flag.name) {
                names.push(flag.name.clone());
            }
        }
        names
    }

    /// Whether a declared program played any of the games.
    pub fn is_bot(&self) -> bool {
        self.games.iter().any(|game| game.is_bot)
    }

    /// The mean accuracy of the games.
    pub fn accuracy(&self) -> Accuracy {
        Accuracy::mean(&self.games.iter().map(|game| game.accuracy).collect::<Vec<_>>())
    }

    /// How many of the games have not been checked for flags.
    pub fn awaiting_flags(&self) -> usize {
        self.games.iter().filter(|game| game.flags.is_none()).count()
    }
}

/// A contestant's place in the standings. Flags have no part in it, so they can be found later.
pub struct Standing {
    /// The rank, counted from 1. A player who is disqualified, or has no game that counts, has
    /// none.
    pub rank: Option<usize>,
    /// What they are ranked by.
    pub score: Option<Score>,
    total: Option<Total>,
    /// The player, with the games that count.
    pub contestant: Contestant,
}

impl Standing {
    /// Gives a rank to a contestant who holds only the games that count.
    pub fn new(rank: Option<usize>, contestant: Contestant, count: Count) -> Self {
        let total = contestant.total(count);
        Self { rank, score: total.map(|total| count.score(total)), total, contestant }
    }

    /// The standing as a row of JSON or CSV.
    pub fn row(&self) -> StandingRow {
        let Self { rank, score, ref contestant, .. } = *self;
        let evidence = contestant.games.iter().flat_map(|game| {
            let flags = game.flags.iter().flatten();
            flags.map(|Flag { name, evidence }| {
                format!("{name}, attempt {}: {evidence}", game.attempt)
            })
        });
        StandingRow {
            rank,
            player: contestant.entrant.name.clone(),
            score,
            attempts_used: contestant.attempts_used,
            flags: contestant.flags(),
            evidence: evidence.collect(),
            games: contestant.games.iter().map(|game| game.id.clone()).collect(),
            awaiting_flags: contestant.awaiting_flags(),
            disqualified: contestant.disqualified.clone(),
            bot: contestant.is_bot(),
            accuracy: contestant.accuracy().percent(),
            member: contestant.entrant.member,
            team: contestant.entrant.team.clone(),
        }
    }
}

/// The standings as rows of JSON or CSV.
pub fn rows(standings: &[Standing]) -> Vec<StandingRow> {
    standings.iter().map(Standing::row).collect()
}

/// The ranked players of the standings.
pub fn placings(standings: &[Standing]) -> Vec<Placing> {
    let placing = |row: &Standing| {
        Some(Placing {
            rank: row.rank?,
            entrant: row.contestant.entrant.clone(),
            total: row.total?,
        })
    };
    standings.iter().filter_map(placing).collect()
}

/// Ranks contestants who hold only the games that count. Ties, and the unranked, are sorted by
/// name.
pub fn rank(contestants: Vec<Contestant>, count: Count) -> Vec<Standing> {
    let unranked = contestants.into_iter().map(|contestant| Standing::new(None, contestant, count));
    let mut standings: Vec<Standing> = unranked.collect();
    let total = |row: &Standing| row.total.filter(|_| row.contestant.disqualified.is_none());
    standings.sort_unstable_by(|one, other| {
        let by_name = || one.contestant.entrant.name.cmp(&other.contestant.entrant.name);
        total(other).cmp(&total(one)).then_with(by_name)
    });
    let mut ranks = Ranks::default();
    standings.iter_mut().for_each(|row| row.rank = total(row).map(|total| ranks.of_next(total)));
    standings
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ranked(count: &str) -> String {
        let count = count.parse().unwrap();
        let players = [
            ("di", &[(100, 9, Ending::Target), (100, 7, Ending::Target)][..]),
            ("ada", &[(100, 5, Ending::Over), (8, 1, Ending::Resigned), (60, 8, Ending::Target)]),
            ("bo", &[(91, 1, Ending::Closed)]),
            ("cheat", &[(900, 1, Ending::Target)]),
            ("cy", &[]),
        ];
        let contestants = players.map(|(player, games)| {
            let games = (1..).zip(games).map(|(attempt, &(score, millis, ending))| GameResult {
                attempt,
                id: format!("#{attempt}"),
                score,
                millis,
                ending,
                is_bot: false,
                flags: None,
                accuracy: Accuracy::Unreviewed,
            });
            let disqualified = (player == "cheat").then(|| "two invitations".into());
            let mut contestant = Contestant {
                entrant: Entrant { name: player.into(), member: None, team: None },
                attempts_used: 3,
                disqualified,
                games: games.collect(),
            };
            contestant.keep_counted(count);
            contestant
        });
        let rows = rows(&rank(contestants.into(), count)).into_iter().map(|row| {
            let (rank, score) = (row.rank.unwrap_or(0), row.score.map(|score| score.shown(count)));
            format!("{rank} {} {}{}", row.player, score.unwrap_or_default(), row.games.concat())
        });
        rows.collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn each_count_ranks_by_its_own_rule() {
        assert_eq!(ranked("best"), "1 ada 100#1, 1 di 100#1, 3 bo 91#1, 0 cheat 900#1, 0 cy ");
        assert_eq!(
            ranked("mean:2"),
            "1 di 100#1#2, 2 ada 80#1#3, 3 bo 45.50#1, 0 cheat 450#1, 0 cy "
        );
        assert_eq!(
            ranked("weighted:2:0.5"),
            "1 di 150#1#2, 2 ada 130#1#3, 3 bo 91#1, 0 cheat 900#1, 0 cy "
        );
        assert_eq!(
            ranked("race:64"),
            "1 di 0:00.007#2, 2 ada 0:00.008#3, 0 bo , 0 cheat 0:00.001#1, 0 cy "
        );
    }
}
