//! The queries behind standings and exports. A game is replayed only to check it for flags, or if a
//! close has left it unsealed.

use std::collections::HashMap;
use std::time::Instant;

use replay2048_analysis::{Engine, Flag};
use replay2048_contest::export::manifest;
use replay2048_contest::standings::{self, Contestant, GameResult, Standing};
use replay2048_contest::{Accuracy, decision};
use replay2048_record::Moment;
use replay2048_record::seal::{Ending, Signer};
use rusqlite::Row;

use super::contests::Contest;
use super::findings::Found;
use super::moves::RecentMoves;
use super::{Database, moment_of};
use crate::{Error, Result};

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
    /// Everyone who has started an attempt or been the subject of a decision: their id, their name and
    /// the attempts that they have used.
    pub(crate) fn entrants(&self, contest: &Contest) -> Result<Vec<(i64, String, u32)>> {
        let mut query = self.sql.prepare_cached(
            "SELECT id, name, started - (SELECT count(*) FROM attempts WHERE player = entrant.id AND is_void)
             FROM (
                 SELECT id, name, (SELECT ifnull(max(number), 0) FROM attempts WHERE player = players.id) AS started
                 FROM players WHERE contest = ?
             ) AS entrant
             WHERE started > 0 OR name IN (SELECT action ->> 'player' FROM decisions WHERE contest = ?)
             ORDER BY id",
        )?;
        let entrants =
            query.query_map((contest.id, contest.terms.name.as_str()), |row| row.try_into())?;
        Ok(entrants.collect::<Result<_, _>>()?)
    }

    /// The standings at one instant, with the flags and accuracies that are stored.
    pub(crate) fn standings(
        &self,
        signer: &Signer,
        contest: &Contest,
        now: Moment,
    ) -> Result<Vec<Standing>> {
        self.snapshot(|db| db.stored_standings(signer, contest, now))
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
        for Standing { contestant: Contestant { player, games, .. }, .. } in standings {
            for game in
                games.iter_mut().filter(|game| game.flags.is_none() && Instant::now() < deadline)
            {
                if let Some(sealed) =
                    self.sealed_attempt(self.attempt_id(contest, player, game.attempt)?)?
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
            move |Standing { contestant: Contestant { player, games, .. }, .. }| {
                let games = games.iter().filter(|game| game.accuracy == Accuracy::Unreviewed);
                games.map(move |game| self.attempt_id(contest, player, game.attempt))
            },
        )
    }

    /// As [`Self::standings`], for a caller who is already inside a snapshot.
    pub(crate) fn stored_standings(
        &self,
        signer: &Signer,
        contest: &Contest,
        now: Moment,
    ) -> Result<Vec<Standing>> {
        let decisions = self.decisions(contest.terms.name)?;
        let disqualified = decision::disqualified(&decisions);
        let mut unsealed = self.unsealed_at_close(signer, contest, now)?;
        let mut query = self.sql.prepare_cached(
            "SELECT number, game_id, score, ended - started, ending, is_bot, findings, is_reviewed, accuracy
             FROM attempts WHERE player = ? AND ending IS NOT NULL AND NOT is_void",
        )?;
        let mut all = Vec::new();
        for (id, player, attempts_used) in self.entrants(contest)? {
            let mut games: Vec<_> =
                query.query_and_then([id], game_result)?.collect::<Result<_>>()?;
            games.extend(unsealed.remove(&player));
            let disqualified = disqualified.get(&*player).map(|&why| why.to_owned());
            let mut contestant = Contestant { player, attempts_used, disqualified, games };
            contestant.keep_counted(contest.terms.count);
            all.push(contestant);
        }
        Ok(standings::rank(all, contest.terms.count))
    }

    /// The result of each attempt that the close has ended but that is not sealed yet, because no
    /// server is running or its disk is full. This makes final standings right from the moment of
    /// the close.
    fn unsealed_at_close(
        &self,
        signer: &Signer,
        contest: &Contest,
        now: Moment,
    ) -> Result<HashMap<String, GameResult>> {
        let closes = match contest.terms.closes {
            Some(closes) if contest.is_due(now) => closes,
            _ => return Ok(HashMap::new()),
        };
        let recent = RecentMoves::load(self)?;
        let results = self.attempts_under_way(contest)?.into_iter().map(|under_way| {
            let steps = recent.steps(self, under_way.id)?;
            let (replay, ended) = under_way.sealed(signer, &steps, Ending::Closed, closes)?;
            let attempt = under_way.attempt;
            let game_result = GameResult {
                attempt: attempt.number,
                id: replay.id().to_string(),
                score: replay.claim().unwrap_or(0),
                millis: ended.since(attempt.started).as_millis() as u64,
                ending: Ending::Closed,
                is_bot: attempt.is_bot,
                flags: None,
                accuracy: Accuracy::Unreviewed,
            };
            Ok((attempt.player, game_result))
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

    /// Calls `handle_game` with the number and bytes of each of a player's sealed games, in order.
    /// Returns their entries for the manifest.
    pub(crate) fn for_each_sealed_game(
        &self,
        player: i64,
        mut handle_game: impl FnMut(u32, &[u8]) -> Result<()>,
    ) -> Result<Vec<manifest::Sealed>> {
        let mut query = self.sql.prepare_cached(
            "SELECT number, replay, game_id, ended, is_void FROM attempts JOIN sealed_games ON attempt = id
             WHERE player = ? ORDER BY number",
        )?;
        let games = query.query_and_then([player], |row| {
            let (number, replay, id, ended, void): (_, Vec<u8>, _, _, _) = row.try_into()?;
            handle_game(number, &replay).map(|()| manifest::Sealed {
                id,
                ended: moment_of(ended),
                void,
            })
        })?;
        games.collect()
    }

    /// The number of players, of attempts used, and of those under way.
    pub(crate) fn tally(&self, contest: &Contest) -> Result<(u32, u32, u32)> {
        let mut query = self.sql.prepare_cached(
            "SELECT count(DISTINCT players.id), count(number) FILTER (WHERE NOT is_void), count(number) - count(ending)
             FROM players LEFT JOIN attempts ON player = players.id WHERE contest = ?",
        )?;
        Ok(query.query_one([contest.id], |row| row.try_into())?)
    }

    /// The number of players who were invited or have joined. It takes far less work than [`Self::tally`].
    pub(crate) fn count_players(&self, contest: &Contest) -> Result<u32> {
        self.value("SELECT count(*) FROM players WHERE contest = ?", [contest.id])
    }
}
