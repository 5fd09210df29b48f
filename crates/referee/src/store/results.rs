//! The queries behind standings and exports. A game is replayed only to check it for flags, or if a
//! close or a window has left it unsealed.

use std::collections::HashMap;
use std::time::Instant;

use replay2048_analysis::{Engine, Flag};
use replay2048_contest::club::MemberId;
use replay2048_contest::export::manifest;
use replay2048_contest::standings::{self, Contestant, Entrant, GameResult, Placing, Standing};
use replay2048_contest::{Accuracy, Measure, Ranks, Total, board_sum};
use replay2048_record::Moment;
use replay2048_record::seal::{Ending, Signer};
use rusqlite::Row;

use super::contests::Contest;
use super::findings::Found;
use super::moves::RecentMoves;
use super::{Database, moment_of};
use crate::{Error, Result};

/// The rows of a contest's standings, in order, read from their index.
const IN_ORDER: &str = "FROM players WHERE contest = ? AND is_listed ORDER BY total DESC, name";

/// Which rows of the standings a page wants.
pub(crate) struct Selection<'a> {
    /// It is `None` if every name is wanted.
    pub(crate) wants: Option<&'a dyn Fn(&str) -> bool>,
    /// The page's number from 1. If there is no such page, the nearest is taken.
    pub(crate) page: usize,
    pub(crate) per_page: usize,
}

impl Selection<'_> {
    fn rows<T>(&self, found: usize, rows: Vec<T>) -> impl Iterator<Item = T> {
        rows.into_iter().skip(self.first_row(found)).take(self.per_page)
    }

    fn first_row(&self, found: usize) -> usize {
        (self.page.min(found.div_ceil(self.per_page)).max(1) - 1) * self.per_page
    }
}

/// One page of the standings.
pub(crate) struct StandingsPage<Row = Standing> {
    pub(crate) rows: Vec<Row>,
    /// How many rows the whole standings have.
    pub(crate) entrants: usize,
    /// How many of those are wanted, on all pages.
    pub(crate) found: usize,
}

fn entrant(name: String, member: Option<i64>, team: Option<String>) -> Entrant {
    Entrant { name, member: member.map(MemberId), team }
}

fn game_result(row: &Row) -> Result<GameResult> {
    type Columns = (u32, String, i64, i64, String, bool, Option<String>, bool, Option<f64>);
    let (attempt, id, score, millis, ending, is_bot, flags, is_reviewed, percent): Columns =
        row.try_into()?;
    Ok(GameResult {
        attempt,
        id,
        score: score as u64,
        millis: millis.max(0) as u64,
        ending: ending.parse().map_err(|_| Error::damaged("an attempt has an unknown ending"))?,
        is_bot,
        flags: flags.map(|json| serde_json::from_str(&json)).transpose().map_err(Error::damaged)?,
        accuracy: match percent {
            Some(percent) => Accuracy::Percent(percent),
            None if is_reviewed => Accuracy::Unfit,
            None => Accuracy::Unreviewed,
        },
    })
}

impl Database {
    /// The ids of the entries that an export lists, each with whether it has been removed.
    pub(crate) fn exported_entries(&self, contest: &Contest) -> Result<Vec<(i64, bool)>> {
        let query = "SELECT id, is_removed FROM players WHERE contest = ? AND (is_listed OR is_removed) ORDER BY id";
        self.rows(query, [contest.id])
    }

    /// An entry with the games that count, and the flags and accuracies that are stored.
    pub(crate) fn contestant(&self, contest: &Contest, entry: i64) -> Result<Contestant> {
        let (name, member, team, disqualified, attempts_used) = self.row(
            "SELECT name, member, team, disqualified,
                (SELECT ifnull(max(number), 0) FROM attempts WHERE player = ?1)
                    - (SELECT count(*) FROM attempts WHERE player = ?1 AND is_void)
             FROM players WHERE id = ?1",
            [entry],
        )?;
        let mut query = self.sql.prepare_cached(
            "SELECT number, game_id, iif(?, sum, score), ended - started, ending, is_bot, findings, is_reviewed, accuracy
             FROM attempts WHERE player = ? AND merit IS NOT NULL ORDER BY merit DESC, number LIMIT ?",
        )?;
        let terms = &contest.terms;
        let values = (terms.measure == Measure::Sum, entry, terms.count.games() as i64);
        let games = query.query_and_then(values, game_result)?.collect::<Result<_>>()?;
        Ok(Contestant { entrant: entrant(name, member, team), attempts_used, disqualified, games })
    }

    /// The whole standings at one instant.
    pub(crate) fn standings(
        &self,
        signer: &Signer,
        contest: &Contest,
        now: Moment,
    ) -> Result<Vec<Standing>> {
        self.snapshot(|db| {
            let (count, mut unsealed) =
                (contest.terms.count, db.unsealed_results(signer, contest, now)?);
            let contestant = |entry| {
                let mut contestant = db.contestant(contest, entry)?;
                contestant.games.extend(unsealed.remove(&entry));
                contestant.keep_counted(count);
                Ok(contestant)
            };
            let entries = db.values(&format!("SELECT id {IN_ORDER}"), [contest.id])?;
            Ok(standings::rank(entries.into_iter().map(contestant).collect::<Result<_>>()?, count))
        })
    }

    /// One page of the standings. Only its own players' games are read.
    pub(crate) fn standings_page(
        &self,
        signer: &Signer,
        contest: &Contest,
        selection: &Selection,
        now: Moment,
    ) -> Result<StandingsPage> {
        let wants = |name: &str| selection.wants.is_none_or(|wants| wants(name));
        self.snapshot(|db| {
            if !db.overdue_attempts(contest, now)?.is_empty() {
                let mut all = db.standings(signer, contest, now)?;
                let entrants = all.len();
                all.retain(|row| wants(&row.contestant.entrant.name));
                let found = all.len();
                return Ok(StandingsPage {
                    rows: selection.rows(found, all).collect(),
                    entrants,
                    found,
                });
            }
            let entrants = db.count_listed(contest)?;
            // A rank depends on the rows above it, and a search on them all.
            let needed = match selection.wants {
                Some(_) => entrants,
                None => selection.first_row(entrants) + selection.per_page,
            };
            let query = format!("SELECT id, name, total {IN_ORDER} LIMIT ?");
            let (ordered, mut ranks): (Vec<(i64, String, Option<i64>)>, _) =
                (db.rows(&query, (contest.id, needed as i64))?, Ranks::default());
            let ranked = ordered.into_iter().filter_map(|(entry, name, total)| {
                let rank = total.map(|total| ranks.of_next(total));
                wants(&name).then_some((entry, rank))
            });
            let ranked: Vec<_> = ranked.collect();
            let found = if selection.wants.is_some() { ranked.len() } else { entrants };
            let rows = selection.rows(found, ranked).map(|(entry, rank)| {
                Ok(Standing::new(rank, db.contestant(contest, entry)?, contest.terms.count))
            });
            Ok(StandingsPage { rows: rows.collect::<Result<_>>()?, entrants, found })
        })
    }

    /// The ranked players, the best first. No game is read, unless one is still to be sealed.
    pub(crate) fn placings(
        &self,
        signer: &Signer,
        contest: &Contest,
        now: Moment,
    ) -> Result<Vec<Placing>> {
        if !self.overdue_attempts(contest, now)?.is_empty() {
            return Ok(standings::placings(&self.standings(signer, contest, now)?));
        }
        let mut ranks = Ranks::default();
        let placing = |(name, member, team, total): (_, _, _, Option<i64>)| {
            let (total, entrant) = (Total(total?), entrant(name, member, team));
            Some(Placing { rank: ranks.of_next(total), entrant, total })
        };
        let rows =
            self.rows(&format!("SELECT name, member, team, total {IN_ORDER}"), [contest.id])?;
        Ok(rows.into_iter().map_while(placing).collect())
    }

    /// Checks the unchecked games in standings for flags until `deadline`, the leaders' first. It
    /// returns those new flags, for the caller to store. Sealed games never change, so this needs no
    /// snapshot.
    pub(crate) fn check_flags(
        &self,
        contest: &Contest,
        standings: &mut [Standing],
        engine: &Engine,
        deadline: Instant,
    ) -> Result<Vec<Found<Vec<Flag>>>> {
        let mut all_checked = Vec::new();
        for Standing { contestant: Contestant { entrant, games, .. }, .. } in standings {
            for game in
                games.iter_mut().filter(|game| game.flags.is_none() && Instant::now() < deadline)
            {
                if let Some(sealed) =
                    self.sealed_attempt(self.attempt_id(contest, &entrant.name, game.attempt)?)?
                {
                    let checked = sealed.decode()?.flags(engine);
                    game.flags = Some(checked.value.clone());
                    all_checked.push(checked);
                }
            }
        }
        Ok(all_checked)
    }

    /// The ids of the attempts in standings that have not been reviewed, the leaders' first.
    pub(crate) fn unreviewed_attempts(
        &self,
        contest: &Contest,
        standings: &[Standing],
    ) -> impl Iterator<Item = Result<i64>> {
        standings.iter().flat_map(
            move |Standing { contestant: Contestant { entrant, games, .. }, .. }| {
                let games = games.iter().filter(|game| game.accuracy == Accuracy::Unreviewed);
                games.map(move |game| self.attempt_id(contest, &entrant.name, game.attempt))
            },
        )
    }

    /// By entry, the result of each attempt that a close or a window has ended but that is not sealed yet,
    /// because no server is running or its disk is full. This makes standings right from that moment on.
    fn unsealed_results(
        &self,
        signer: &Signer,
        contest: &Contest,
        now: Moment,
    ) -> Result<HashMap<i64, GameResult>> {
        let overdue = self.overdue_attempts(contest, now)?;
        let recent =
            if overdue.is_empty() { RecentMoves::default() } else { RecentMoves::load(self)? };
        let results = overdue.into_iter().map(|(under_way, end)| {
            let steps = recent.steps(self, under_way.id)?;
            let (replay, ended) = under_way.sealed(signer, &steps, Ending::Closed, end)?;
            let (attempt, game) = (under_way.attempt, replay.log().play_out().game);
            let game_result = GameResult {
                attempt: attempt.number,
                id: replay.id().to_string(),
                score: match contest.terms.measure {
                    Measure::Score => game.score(),
                    Measure::Sum => board_sum(game.board()),
                },
                millis: ended.since(attempt.started).as_millis() as u64,
                ending: Ending::Closed,
                is_bot: attempt.is_bot,
                flags: None,
                accuracy: Accuracy::Unreviewed,
            };
            Ok((under_way.player, game_result))
        });
        results.collect()
    }

    /// The database's id for a player's attempt with that number.
    pub(crate) fn attempt_id(&self, contest: &Contest, player: &str, number: u32) -> Result<i64> {
        self.value(
            "SELECT attempts.id FROM players JOIN attempts ON player = players.id
             WHERE contest = ? AND name = ? AND number = ?",
            (contest.id, player, number),
        )
    }

    /// Lists an entry's sealed games for the manifest, and calls `handle_game` with the number and bytes of
    /// each that has not been erased.
    pub(crate) fn for_each_sealed_game(
        &self,
        player: i64,
        mut handle_game: impl FnMut(u32, &[u8]) -> Result<()>,
    ) -> Result<Vec<manifest::Sealed>> {
        let mut query = self.sql.prepare_cached(
            "SELECT number, replay, game_id, ended, is_void, iif(is_removed, NULL, nullif(played_as, name))
             FROM attempts JOIN players ON players.id = player LEFT JOIN sealed_games ON attempt = attempts.id
             WHERE player = ? AND ending IS NOT NULL ORDER BY number",
        )?;
        let games = query.query_and_then([player], |row| {
            let (number, replay, id, ended, void, played_as): (_, Option<Vec<u8>>, _, _, _, _) =
                row.try_into()?;
            replay.map_or(Ok(()), |replay| handle_game(number, &replay))?;
            Ok(manifest::Sealed { id, ended: moment_of(ended), void, played_as })
        })?;
        games.collect()
    }

    /// The number of players, of attempts used, and of those under way. Guests' attempts count only if
    /// they are under way.
    pub(crate) fn tally(&self, contest: &Contest) -> Result<(u32, u32, u32)> {
        self.row(
            "SELECT count(DISTINCT players.id) FILTER (WHERE NOT is_guest),
                count(number) FILTER (WHERE NOT is_void AND NOT is_guest), count(number) - count(ending)
             FROM players LEFT JOIN attempts ON player = players.id WHERE contest = ? AND NOT is_removed",
            [contest.id],
        )
    }

    /// The number of rows in the standings.
    pub(crate) fn count_listed(&self, contest: &Contest) -> Result<usize> {
        let query =
            "SELECT count(*) FROM players INDEXED BY standings WHERE contest = ? AND is_listed";
        Ok(self.value::<u32>(query, [contest.id])? as usize)
    }
}
