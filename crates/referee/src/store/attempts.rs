//! Attempts: starting, counting, voiding and sealing them.

use std::collections::HashSet;
use std::num::NonZeroU32;
use std::time::Duration;

use replay2048_contest::club::MemberId;
use replay2048_contest::protocol::{Sealed, game_path, page_path};
use replay2048_core::{Deal, Variant};
use replay2048_record::seal::{Attempt, Ending, Signer};
use replay2048_record::{Coding, Moment, Replay};
use rusqlite::{OptionalExtension, Row};

use super::contests::Contest;
use super::moves::{RecentMoves, Steps};
use super::{Database, Transaction, millis_of, moment_of};
use crate::Result;

/// An attempt that has started and has no seal.
#[derive(Clone)]
pub(crate) struct AttemptUnderWay {
    pub(crate) id: i64,
    /// The id of its entry.
    pub(crate) player: i64,
    pub(crate) variant: Variant,
    pub(crate) attempt: Attempt,
    pub(crate) window_closes: Option<Moment>,
    /// The milliseconds by which the referee's clock has been set forward since it started.
    clock_steps: i64,
}

impl AttemptUnderWay {
    pub(crate) fn deal(&self) -> Deal {
        Deal::new(self.attempt.secret, self.attempt.nonce)
    }

    /// How long it has been under way, however the clock was set meanwhile.
    pub(crate) fn elapsed(&self, now: Moment) -> Duration {
        let millis = millis_of(now) - millis_of(self.attempt.started) - self.clock_steps;
        Duration::from_millis(millis.max(0) as u64)
    }

    /// Returns the attempt's sealed game and its end time, which is `ended` or the time of its last
    /// move, whichever is later.
    pub(super) fn sealed(
        &self,
        signer: &Signer,
        steps: &Steps,
        ending: Ending,
        ended: Moment,
    ) -> Result<(Replay, Moment)> {
        let mut attempt = self.attempt.clone();
        let ended = ended.max(attempt.started.after(Duration::from_millis(steps.millis())));
        (attempt.ending, attempt.ended) = (ending, ended);
        Ok((signer.seal(attempt, self.variant, steps.iter())?, ended))
    }

    fn read(row: &Row, contest: &Contest) -> rusqlite::Result<Self> {
        let (id, player, name, number, secret, nonce, started, is_bot, clock_steps, window) =
            row.try_into()?;
        let terms = &contest.terms;
        let mut attempt =
            Attempt::new(terms.name, name, number, (secret, nonce), moment_of(started));
        attempt.is_bot = is_bot;
        let window_closes =
            Option::and_then(window, |opened| terms.window_closes(moment_of(opened)));
        Ok(Self { id, player, variant: terms.variant(), attempt, window_closes, clock_steps })
    }
}

/// A contest has far more entries than the server has attempts under way, so those are read first.
const UNDER_WAY: &str =
    "SELECT attempts.id, player, played_as, number, secret, nonce, started, is_bot, clock_steps, window_opened
    FROM attempts INDEXED BY under_way CROSS JOIN players ON players.id = player WHERE ending IS NULL";

/// An attempt that a watcher has looked up by its commitment.
#[derive(Clone)]
pub(crate) struct WatchedAttempt {
    pub(crate) id: i64,
    pub(crate) contest: Contest,
    pub(crate) player_id: i64,
    pub(crate) player: String,
    pub(crate) number: u32,
    /// It is `None` until the attempt is sealed.
    pub(crate) ended: Option<Moment>,
}

impl WatchedAttempt {
    /// How much longer its watchers are behind its end, if it has one.
    pub(crate) fn left_to_watch(&self, now: Moment) -> Option<Duration> {
        let delay = self.contest.terms.watch.delay();
        Some(self.ended?.after(delay).since(now).min(delay))
    }
}

impl Database {
    pub(crate) fn attempt_under_way(
        &self,
        contest: &Contest,
        player: i64,
    ) -> Result<Option<AttemptUnderWay>> {
        let mut query = self.sql.prepare_cached(&format!("{UNDER_WAY} AND player = ?"))?;
        Ok(query.query_one([player], |row| AttemptUnderWay::read(row, contest)).optional()?)
    }

    pub(crate) fn attempts_under_way(&self, contest: &Contest) -> Result<Vec<AttemptUnderWay>> {
        let mut query = self.sql.prepare_cached(&format!("{UNDER_WAY} AND contest = ?"))?;
        let attempts = query.query_map([contest.id], |row| AttemptUnderWay::read(row, contest))?;
        Ok(attempts.collect::<Result<_, _>>()?)
    }

    /// The attempts under way that the contest's close or their player's window has ended, each with its end.
    pub(crate) fn overdue_attempts(
        &self,
        contest: &Contest,
        now: Moment,
    ) -> Result<Vec<(AttemptUnderWay, Moment)>> {
        if !contest.is_due(now) && contest.terms.window.is_none() {
            return Ok(Vec::new());
        }
        let with_end = |attempt: AttemptUnderWay| {
            let end = attempt.window_closes.into_iter().chain(contest.terms.closes).min()?;
            (end <= now).then_some((attempt, end))
        };
        Ok(self.attempts_under_way(contest)?.into_iter().filter_map(with_end).collect())
    }

    /// When the player's window closes, if they have opened one.
    pub(crate) fn window_closes(&self, contest: &Contest, player: i64) -> Result<Option<Moment>> {
        if contest.terms.window.is_none() {
            return Ok(None);
        }
        let opened: Option<i64> =
            self.value("SELECT window_opened FROM players WHERE id = ?", [player])?;
        Ok(opened.and_then(|opened| contest.terms.window_closes(moment_of(opened))))
    }

    /// The ids of the attempts under way in every contest.
    pub(crate) fn attempt_ids_under_way(&self) -> Result<HashSet<i64>> {
        let query = "SELECT id FROM attempts INDEXED BY under_way WHERE ending IS NULL";
        Ok(self.values(query, [])?.into_iter().collect())
    }

    /// The contests in which a member has a game under way that can be ranked.
    pub(crate) fn contests_in_play(&self, member: MemberId) -> Result<Vec<Contest>> {
        let query = "SELECT contest FROM players CROSS JOIN attempts INDEXED BY under_way ON player = players.id
            WHERE players.member = ? AND ending IS NULL AND NOT is_untouched AND NOT is_withdrawn
                AND disqualified IS NULL";
        self.values(query, [member.0])?.into_iter().map(|id| self.contest_with_id(id)).collect()
    }

    pub(crate) fn has_play_begun(&self, contest: &Contest) -> Result<bool> {
        let query = "SELECT 1 FROM players JOIN attempts ON player = players.id WHERE contest = ?";
        Ok(self.sql.prepare_cached(query)?.exists([contest.id])?)
    }

    /// The player who has used the most attempts, and how many. A void attempt is not used.
    pub(crate) fn most_attempts_used(&self, contest: &Contest) -> Result<Option<(String, u32)>> {
        let query = "SELECT name, count(*) FROM players JOIN attempts ON player = players.id
            WHERE contest = ? AND NOT is_void AND NOT is_removed GROUP BY player ORDER BY count(*) DESC LIMIT 1";
        Ok(self.sql.query_one(query, [contest.id], |row| row.try_into()).optional()?)
    }

    /// The highest number that the player's attempts may have: each void one gives another.
    pub(crate) fn attempts_allowed(
        &self,
        contest: &Contest,
        player: i64,
    ) -> Result<Option<NonZeroU32>> {
        let Some(max) = contest.terms.attempts else { return Ok(None) };
        let query = "SELECT count(*) FROM attempts WHERE player = ? AND is_void";
        Ok(Some(max.saturating_add(self.value(query, [player])?)))
    }

    /// The number of the player's latest attempt, or 0.
    pub(crate) fn attempts_started(&self, player: i64) -> Result<u32> {
        self.value("SELECT ifnull(max(number), 0) FROM attempts WHERE player = ?", [player])
    }

    /// The attempts that a contest's uninvited players have started.
    pub(crate) fn uninvited_attempts(&self, contest: &Contest) -> Result<u32> {
        self.value("SELECT open_attempts FROM contests WHERE id = ?", [contest.id])
    }

    /// Builds the `sealed` message for an attempt.
    pub(crate) fn receipt(&self, attempt: i64) -> Result<Sealed> {
        let mut query = self.sql.prepare_cached(
            "SELECT ending, score, game_id, commitment FROM attempts WHERE id = ?",
        )?;
        let (ending, score, id, commitment): (_, i64, _, _) =
            query.query_one([attempt], |row| row.try_into())?;
        let (file, page) = (game_path(&commitment), page_path(&self.game_key(attempt)?));
        Ok(Sealed { ending, score: score as u64, id, file, page })
    }

    pub(crate) fn watched_attempt(&self, commitment: &[u8; 32]) -> Result<Option<WatchedAttempt>> {
        let query = "SELECT attempts.id, contest, player, name, number, ended
            FROM attempts JOIN players ON players.id = player WHERE commitment = ? AND NOT is_removed";
        let Some((id, contest, player_id, player, number, ended)) =
            self.optional_row(query, [commitment])?
        else {
            return Ok(None);
        };
        let contest = self.contest_with_id(contest)?;
        let ended = Option::map(ended, moment_of);
        Ok(Some(WatchedAttempt { id, contest, player_id, player, number, ended }))
    }
}

impl Transaction<'_> {
    /// Voids an attempt. Returns false if it was void already.
    pub(crate) fn void_attempt(&self, player: i64, number: u32) -> Result<bool> {
        let update =
            "UPDATE attempts SET is_void = 1 WHERE player = ? AND number = ? AND NOT is_void";
        Ok(self.execute(update, (player, number))? > 0)
    }

    /// Voids all of a contest's attempts, and returns how many were not void already.
    pub(crate) fn void_all_attempts(&self, contest: &Contest) -> Result<u32> {
        let update = "UPDATE attempts SET is_void = 1
            WHERE NOT is_void AND player IN (SELECT id FROM players WHERE contest = ?)";
        Ok(self.execute(update, [contest.id])? as u32)
    }

    pub(crate) fn start_attempt(
        &self,
        contest: &Contest,
        player: i64,
        attempt: Attempt,
    ) -> Result<AttemptUnderWay> {
        let Attempt { number, secret, nonce, started, is_bot, .. } = attempt;
        let mut insert = self.sql.prepare_cached(
            "INSERT INTO attempts (player, number, secret, nonce, commitment, started, is_bot, played_as, is_untouched)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )?;
        let id = insert.insert((
            player,
            number,
            secret,
            nonce,
            Deal::commitment(&secret),
            millis_of(started),
            is_bot,
            &attempt.player,
            contest.is_on_front_page(),
        ))?;
        // A member may only have opened the front page, so there `note_touch` lists them.
        self.execute(
            "UPDATE players SET is_listed = 1
             WHERE id = ? AND NOT (is_listed OR is_guest OR (? AND member IS NOT NULL))",
            (player, contest.is_on_front_page()),
        )?;
        let is_first = self.execute(
            "UPDATE players SET window_opened = ? WHERE id = ? AND window_opened IS NULL",
            (millis_of(started), player),
        )? > 0;
        if is_first && let Some(member) = self.member_of(player)? {
            self.postpone_lapse(member, started)?;
        }
        self.execute(
            "UPDATE contests SET open_attempts = open_attempts + 1
             WHERE id = (SELECT contest FROM players WHERE id = ? AND NOT is_invited)",
            [player],
        )?;
        let (variant, window_closes) =
            (contest.terms.variant(), self.window_closes(contest, player)?);
        Ok(AttemptUnderWay { id, player, variant, attempt, window_closes, clock_steps: 0 })
    }

    /// Notes that an attempt has a move, or that its player has ended it. Until then, one that the
    /// front page started is no sign that its visitor plays here.
    pub(crate) fn note_touch(&self, player: i64, attempt: i64, now: Moment) -> Result<()> {
        let update = "UPDATE attempts SET is_untouched = 0 WHERE id = ? AND is_untouched";
        if self.execute(update, [attempt])? == 0 {
            return Ok(());
        }
        self.list_player(player)?;
        self.member_of(player)?.map_or(Ok(()), |member| self.postpone_lapse(member, now))
    }

    pub(crate) fn mark_as_bot(&self, attempt: i64) -> Result<()> {
        self.execute("UPDATE attempts SET is_bot = 1 WHERE id = ?", [attempt])?;
        Ok(())
    }

    /// Seals an attempt, which ends at `ended` or with its last move, whichever is later.
    pub(crate) fn seal_attempt(
        &self,
        signer: &Signer,
        recent: &mut RecentMoves,
        contest: &Contest,
        under_way: &AttemptUnderWay,
        (ending, ended): (Ending, Moment),
    ) -> Result<()> {
        let id = under_way.id;
        let (replay, ended) = under_way.sealed(signer, &recent.steps(self, id)?, ending, ended)?;
        let (score, game_id) = (replay.claim().unwrap_or(0) as i64, replay.id().to_string());
        self.execute(
            "UPDATE attempts SET ending = ?, ended = ?, score = ?, game_id = ? WHERE id = ?",
            (ending.name(), millis_of(ended), score, &game_id, id),
        )?;
        self.store_last_board(id, replay.log().play_out().game.board())?;
        if !matches!(ending, Ending::Closed | Ending::Stopped) {
            self.note_touch(under_way.player, id, ended)?;
        }
        self.rank_sealed(&contest.terms, under_way.player, id)?;
        self.record_first_seal(id, &game_id)?;
        // Plain coding is the quickest to write, and every player is waiting.
        self.execute(
            "INSERT INTO sealed_games (attempt, replay) VALUES (?, ?)",
            (id, replay.to_binary(Coding::Plain)),
        )?;
        recent.forget(self, id)
    }

    /// Seals the attempts that a close or a window has ended, and returns them.
    pub(crate) fn seal_overdue(
        &self,
        signer: &Signer,
        recent: &mut RecentMoves,
        contest: &Contest,
        now: Moment,
    ) -> Result<Vec<AttemptUnderWay>> {
        let seal = |(attempt, end)| {
            self.seal_attempt(signer, recent, contest, &attempt, (Ending::Closed, end))
                .map(|()| attempt)
        };
        self.overdue_attempts(contest, now)?.into_iter().map(seal).collect()
    }

    /// Seals attempts as they stand, because the organiser has stopped them.
    pub(crate) fn stop_attempts(
        &self,
        signer: &Signer,
        contest: &Contest,
        attempts: &[AttemptUnderWay],
    ) -> Result<()> {
        if attempts.is_empty() {
            return Ok(());
        }
        let mut recent = RecentMoves::load(self)?;
        for attempt in attempts {
            self.seal_attempt(
                signer,
                &mut recent,
                contest,
                attempt,
                (Ending::Stopped, Moment::default()),
            )?;
        }
        self.announce_change()
    }
}
