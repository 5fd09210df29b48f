//! The queries behind standings and exports. A game is replayed only to check it for flags, or if a
//! close has left it unsealed.

use std::collections::HashMap;
use std::time::Instant;

use replay2048_analysis::Flag;
use replay2048_contest::decision;
use replay2048_contest::export::manifest;
use replay2048_contest::flags_of;
use replay2048_contest::standings::{self, Contestant, GameResult, Standing};
use replay2048_record::Moment;
use replay2048_record::seal::{Ending, Signer};
use rusqlite::{OptionalExtension, Row};

use super::contests::Contest;
use super::moves::RecentMoves;
use super::{Database, Transaction, moment_of};
use crate::{Error, Result};

/// A sealed game that has not been checked for flags.
pub(crate) struct UncheckedGame {
    attempt: i64,
    bytes: Vec<u8>,
}

/// The flags that were found for one attempt, which are not stored yet.
pub(crate) struct CheckedFlags {
    attempt: i64,
    /// Guards against id reuse: if the contest is deleted meanwhile, the attempt's id may go to
    /// another game.
    game_id: String,
    flags: Vec<Flag>,
}

impl UncheckedGame {
    pub(crate) fn check_flags(self) -> Result<CheckedFlags> {
        let replay = replay2048_record::decode(&self.bytes).map_err(Error::damaged)?.replay;
        let (game_id, flags) = (replay.id().to_string(), flags_of(&replay).raised());
        Ok(CheckedFlags { attempt: self.attempt, game_id, flags })
    }
}

fn game_result(row: &Row) -> Result<GameResult> {
    type Columns = (u32, String, i64, i64, String, bool, Option<String>);
    let (attempt, id, score, millis, ending, is_bot, flags): Columns = row.try_into()?;
    Ok(GameResult {
        attempt,
        id,
        score: score as u64,
        millis: millis.max(0) as u64,
        ending: ending.parse().map_err(|_| Error::damaged("an attempt has an unknown ending"))?,
        is_bot,
        flags: flags.map(|json| serde_json::from_str(&json)).transpose().map_err(Error::damaged)?,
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

    /// The standings at one instant. Until `deadline`, it checks the games that count for flags,
    /// the leaders' first. It also returns those new flags, for the caller to store.
    pub(crate) fn standings(
        &self,
        signer: &Signer,
        contest: &Contest,
        now: Moment,
        deadline: Instant,
    ) -> Result<(Vec<Standing>, Vec<CheckedFlags>)> {
        // Sealed games never change, so the slow part needs no snapshot.
        let mut standings = self.snapshot(|db| db.stored_standings(signer, contest, now))?;

        let mut all_checked = Vec::new();
        for Standing { contestant: Contestant { player, games, .. }, .. } in &mut standings {
            for game in
                games.iter_mut().filter(|game| game.flags.is_none() && Instant::now() < deadline)
            {
                if let Some(sealed) =
                    self.unchecked_game(self.attempt_id(contest, player, game.attempt)?)?
                {
                    let checked = sealed.check_flags()?;
                    game.flags = Some(checked.flags.clone());
                    all_checked.push(checked);
                }
            }
        }
        Ok((standings, all_checked))
    }

    /// The standings, with only the flags that are stored. Call it inside a snapshot.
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
            "SELECT number, game_id, score, ended - started, ending, is_bot, findings FROM attempts
             WHERE player = ? AND ending IS NOT NULL AND NOT is_void",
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

    /// Loads a game to check for flags. Returns `None` if the attempt is not sealed.
    fn unchecked_game(&self, attempt: i64) -> Result<Option<UncheckedGame>> {
        let mut query =
            self.sql.prepare_cached("SELECT replay FROM sealed_games WHERE attempt = ?")?;
        Ok(query
            .query_one([attempt], |row| Ok(UncheckedGame { attempt, bytes: row.get(0)? }))
            .optional()?)
    }

    /// The highest-scoring game that has not been checked for flags, since that is the likeliest to
    /// count.
    pub(crate) fn next_unchecked_game(&self) -> Result<Option<UncheckedGame>> {
        let mut query = self.sql.prepare_cached(
            "SELECT id FROM attempts WHERE ending IS NOT NULL AND findings IS NULL ORDER BY score DESC LIMIT 1",
        )?;
        let attempt = query.query_one([], |row| row.get(0)).optional()?;
        attempt.map_or(Ok(None), |attempt| self.unchecked_game(attempt))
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

impl Transaction<'_> {
    /// Stores games' flags. Stored flags have no version, so a release that changes the checks must
    /// clear them in a migration.
    pub(crate) fn store_flags(&self, checked: &[CheckedFlags]) -> Result<()> {
        let mut update = self
            .sql
            .prepare_cached("UPDATE attempts SET findings = ? WHERE id = ? AND game_id = ?")?;
        for game in checked {
            update.execute((
                replay2048_record::text::json(&game.flags),
                game.attempt,
                &game.game_id,
            ))?;
        }
        Ok(())
    }
}
