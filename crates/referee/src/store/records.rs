//! Each member's best games on each size, which profiles and leaderboards are read from.
//!
//! A record of the last seven days says when its oldest game leaves that week. It must be
//! [renewed](Transaction::renew_records) before it is read after that.

use std::ops::Range;

use replay2048_contest::Ranks;
use replay2048_contest::club::{
    LeaderRow, MemberId, Period, PlayedGame, Profile, RATED_GAMES, RankedBy, SizeRecord, rating,
};
use replay2048_contest::protocol::page_path;
use replay2048_core::Size;
use replay2048_record::Moment;

use super::members::Member;
use super::{Database, Transaction, millis_of, moment_of, parsed};
use crate::Result;

const WEEK_MILLIS: i64 = 7 * 24 * 60 * 60 * 1000;

/// An attempt's id, score, board sum and end.
type RankedGame = (i64, i64, i64, i64);

impl Database {
    pub(crate) fn profile(&self, member: &Member) -> Result<Profile> {
        let rows: Vec<(String, u32, i64, _)> = self.rows(
            "SELECT size, games, best_score, rating FROM records WHERE member = ? AND NOT is_week
             ORDER BY games DESC, size DESC",
            [member.id.0],
        )?;
        let sizes = rows.into_iter().map(|(size, games, best, rating)| {
            Ok(SizeRecord {
                size: parsed(&size)?,
                games: games.into(),
                best_score: best as u64,
                rating,
            })
        });
        let (player, team) = (member.shown_name(), member.team.clone());
        let sizes = if member.is_guest() { self.guest_records(member) } else { sizes.collect() }?;
        Ok(Profile { player, member: member.id, team, sizes })
    }

    /// Part of the list of a member's sealed games, the newest first.
    pub(crate) fn games_of(
        &self,
        member: MemberId,
        with_private: bool,
        part: Range<usize>,
    ) -> Result<Vec<PlayedGame>> {
        let rows: Vec<(_, _, String, String, i64, i64, _, _, _)> = self.rows(
            "SELECT attempts.id, game_id, contests.name, size, score, sum, ended, ranked_size IS NOT NULL, commitment
             FROM attempts CROSS JOIN players ON players.id = player CROSS JOIN contests ON contests.id = contest
             WHERE attempts.member = ? AND size IS NOT NULL AND (? OR terms ->> 'private' IS NOT 1)
             ORDER BY ended DESC, attempts.id DESC LIMIT ? OFFSET ?",
            (member.0, with_private, part.len() as i64, part.start as i64),
        )?;
        let games = rows.into_iter().map(|row| {
            let (attempt, id, contest, size, score, sum, ended, ranked, commitment) = row;
            Ok(PlayedGame {
                id,
                contest: parsed(&contest)?,
                size: parsed(&size)?,
                score: score as u64,
                sum: sum as u64,
                ended: moment_of(ended),
                ranked,
                commitment,
                page: page_path(&self.game_key(attempt)?),
            })
        });
        games.collect()
    }

    /// Part of a leaderboard. Of equal scores, the earlier comes first.
    pub(crate) fn leaderboard(
        &self,
        size: Size,
        (period, by): (Period, RankedBy),
        part: Range<usize>,
    ) -> Result<Vec<LeaderRow>> {
        let (size, is_week) = (size.landscape().to_string(), period == Period::Week);
        // A rank depends on the rows above it, which are read from the index alone.
        let query = match by {
            RankedBy::Score => {
                "SELECT member, best_score FROM records WHERE size = ? AND is_week = ?
                 ORDER BY best_score DESC, best_ended LIMIT ?"
            }
            RankedBy::Rating => {
                "SELECT member, rating FROM records WHERE size = ? AND is_week = ? AND rating IS NOT NULL
                 ORDER BY rating DESC LIMIT ?"
            }
        };
        let (ordered, mut ranks): (Vec<(i64, f64)>, _) =
            (self.rows(query, (&size, is_week, part.end as i64))?, Ranks::default());
        let ranked = ordered.into_iter().map(|(member, result)| (member, ranks.of_next(result)));
        let rows = ranked.skip(part.start).map(|(member, rank)| {
            let (player, score, rating, attempt): (_, i64, _, _) = self.row(
                "SELECT name, best_score, rating, best_attempt FROM records JOIN members ON id = member
                 WHERE member = ? AND size = ? AND is_week = ?",
                (member, &size, is_week),
            )?;
            let (member, game) = (MemberId(member), self.game_key(attempt)?);
            Ok(LeaderRow { rank, player, member, score: score as u64, rating, game })
        });
        rows.collect()
    }

    pub(crate) fn has_expired_records(&self, now: Moment) -> Result<bool> {
        self.value(
            "SELECT EXISTS (SELECT 1 FROM records WHERE is_week AND expires <= ?)",
            [millis_of(now)],
        )
    }

    /// A member's best games on a size: of all time, or else of the week before `week_ends`.
    fn best_games(
        &self,
        member: i64,
        size: &str,
        week_ends: Option<i64>,
    ) -> Result<Vec<RankedGame>> {
        let index = if week_ends.is_some() { "attempts_by_member" } else { "ranked_attempts" };
        self.rows(
            &format!(
                "SELECT id, score, sum, ended FROM attempts INDEXED BY {index}
                 WHERE member = ? AND ranked_size = ? AND ended > ?
                 ORDER BY score DESC, sum DESC, id LIMIT {RATED_GAMES}"
            ),
            (member, size, week_ends.map_or(i64::MIN, |end| end - WEEK_MILLIS)),
        )
    }
}

impl Transaction<'_> {
    /// Stores a record, or deletes it if there are no games. It keeps its count of games.
    fn store_record(
        &self,
        member: i64,
        size: &str,
        is_week: bool,
        best: &[RankedGame],
    ) -> Result<()> {
        let Some(&(attempt, score, _, ended)) = best.first() else {
            let delete = "DELETE FROM records WHERE member = ? AND size = ? AND is_week = ?";
            return self.execute(delete, (member, size, is_week)).map(drop);
        };
        let last = best.get(RATED_GAMES - 1).map(|&(_, score, sum, _)| (score, sum));
        let mean_sum =
            best.iter().map(|&(_, _, sum, _)| sum as f64).sum::<f64>() / RATED_GAMES as f64;
        let rating = last.and(rating(parsed(size)?, mean_sum));
        let expires = best.iter().map(|&(.., ended)| ended + WEEK_MILLIS).min();
        let (last_score, last_sum) = last.unzip();
        self.execute(
            "INSERT INTO records VALUES (?1, ?2, ?3, 0, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
             ON CONFLICT DO UPDATE SET best_attempt = ?4, best_score = ?5, best_ended = ?6, rating = ?7,
                last_score = ?8, last_sum = ?9, expires = ?10",
            (member, size, is_week, attempt, score, ended, rating, last_score, last_sum, expires),
        )
        .map(drop)
    }

    /// Counts a game that has just been sealed. Most games are not among their player's best, and change
    /// only the count.
    pub(super) fn add_to_records(&self, attempt: i64) -> Result<()> {
        let query = "SELECT member, ranked_size, score, sum, ended FROM attempts WHERE id = ? AND ranked_size IS NOT NULL";
        let Some((member, size, score, sum, ended)) = self.optional_row(query, [attempt])? else {
            return Ok(());
        };
        let (size, score, sum): (String, i64, i64) = (size, score, sum);
        for week_ends in [None, Some(ended)] {
            let is_outdone: Option<Option<bool>> = self.optional_value(
                "SELECT (last_score, last_sum) >= (?, ?) FROM records WHERE member = ? AND size = ? AND is_week = ?",
                (score, sum, member, &size, week_ends.is_some()),
            )?;
            if is_outdone.flatten() != Some(true) {
                let best = self.best_games(member, &size, week_ends)?;
                self.store_record(member, &size, week_ends.is_some(), &best)?;
            }
        }
        let update =
            "UPDATE records SET games = games + 1 WHERE member = ? AND size = ? AND is_week = 0";
        self.execute(update, (member, size)).map(drop)
    }

    /// Works out a member's records again.
    pub(super) fn refresh_records(&self, MemberId(member): MemberId) -> Result<()> {
        self.execute("DELETE FROM records WHERE member = ?", [member])?;
        let sizes: Vec<(String, u32)> = self.rows(
            "SELECT ranked_size, count(*) FROM attempts WHERE member = ? AND ranked_size IS NOT NULL GROUP BY 1",
            [member],
        )?;
        for (size, games) in sizes {
            // The best of all time are the week's best too, unless one is older. Then the record has expired.
            let best = self.best_games(member, &size, None)?;
            [false, true]
                .into_iter()
                .try_for_each(|is_week| self.store_record(member, &size, is_week, &best))?;
            self.execute(
                "UPDATE records SET games = ? WHERE member = ? AND size = ?",
                (games, member, size),
            )?;
        }
        Ok(())
    }

    /// Works out up to `max` of the week's records that have expired.
    pub(crate) fn renew_records(&self, now: Moment, max: u32) -> Result<()> {
        let (query, now) = (
            "SELECT member, size FROM records WHERE is_week AND expires <= ? LIMIT ?",
            millis_of(now),
        );
        let expired: Vec<(i64, String)> = self.rows(query, (now, max))?;
        expired.into_iter().try_for_each(|(member, size)| {
            self.store_record(member, &size, true, &self.best_games(member, &size, Some(now))?)
        })
    }
}
