//! A player's games on one size, for their charts and their bests.
//!
//! A member's are those that count for the leaderboards. A guest's are all those of a kind that
//! counts, though any in a contest that closes before they take a name never will.

use replay2048_contest::club::{RATED_GAMES, SizeRecord};
use replay2048_core::Size;

use super::members::Member;
use super::{Database, parsed};
use crate::Result;

pub(crate) struct Progress {
    pub(crate) record: SizeRecord,
    /// The latest games, the oldest first.
    pub(crate) games: Vec<CountedGame>,
    /// The score and the board sum of the best games before those, as many as a rating needs.
    pub(crate) earlier_best: Vec<(u64, u64)>,
}

pub(crate) struct CountedGame {
    pub(crate) score: u64,
    pub(crate) sum: u64,
    /// The largest tile.
    pub(crate) tile: u64,
}

/// A subquery for the games of the member whose id is `?1`, each with its leaderboard as `counted_size`.
fn counted_games(member: &Member, index: &str) -> String {
    if member.is_guest() {
        "(SELECT attempts.*, size AS counted_size
          FROM attempts CROSS JOIN players ON players.id = player CROSS JOIN contests ON contests.id = contest
          WHERE attempts.member = ?1 AND size IS NOT NULL AND NOT (is_void OR is_untouched OR is_bot)
            AND disqualified IS NULL AND terms ->> 'rules' = 'classic' AND terms ->> 'private' IS NOT 1)"
            .into()
    } else {
        format!(
            "(SELECT *, ranked_size AS counted_size FROM attempts INDEXED BY {index}
              WHERE member = ?1 AND ranked_size IS NOT NULL)"
        )
    }
}

impl Database {
    /// Reads up to `max` of the latest games on a record's size.
    pub(crate) fn progress(
        &self,
        member: &Member,
        record: SizeRecord,
        max: usize,
    ) -> Result<Progress> {
        let (id, size) = (member.id.0, record.size.to_string());
        let latest: Vec<(i64, i64, i64, i64, i64)> = self.rows(
            &format!(
                "SELECT score, sum, ifnull(tile, 0), ended, id FROM {} WHERE counted_size = ?2
                 ORDER BY ended DESC, id DESC LIMIT ?3",
                counted_games(member, "attempts_by_member")
            ),
            (id, &size, max as i64),
        )?;
        let earlier_best: Vec<(i64, i64)> = match latest.get(max - 1) {
            Some(&(.., ended, attempt)) => self.rows(
                &format!(
                    "SELECT score, sum FROM {} WHERE counted_size = ?2 AND (ended, id) < (?3, ?4)
                     ORDER BY score DESC, sum DESC LIMIT {RATED_GAMES}",
                    counted_games(member, "ranked_attempts")
                ),
                (id, &size, ended, attempt),
            )?,
            None => Vec::new(),
        };
        let game = |(score, sum, tile, _, _)| CountedGame {
            score: score as u64,
            sum: sum as u64,
            tile: tile as u64,
        };
        Ok(Progress {
            record,
            games: latest.into_iter().rev().map(game).collect(),
            earlier_best: earlier_best
                .into_iter()
                .map(|(score, sum)| (score as u64, sum as u64))
                .collect(),
        })
    }

    /// The score and the attempt of the best game.
    pub(crate) fn best_game(&self, member: &Member, size: Size) -> Result<Option<(u64, i64)>> {
        self.best_game_before(member, size, (i64::MAX, i64::MAX))
    }

    /// As [`Self::best_game`], among those that ended before an attempt, given by its end and its id.
    pub(super) fn best_game_before(
        &self,
        member: &Member,
        size: Size,
        (ended, attempt): (i64, i64),
    ) -> Result<Option<(u64, i64)>> {
        let games = counted_games(member, "ranked_attempts");
        let best: Option<(i64, _)> = self.optional_row(
            &format!(
                "SELECT score, id FROM {games} WHERE counted_size = ?2 AND (ended, id) < (?3, ?4)
                 ORDER BY score DESC, sum DESC LIMIT 1"
            ),
            (member.id.0, size.to_string(), ended, attempt),
        )?;
        Ok(best.map(|(score, attempt)| (score as u64, attempt)))
    }

    /// The size for which one of a member's attempts counts, if it counts.
    pub(super) fn counted_size(
        &self,
        member: &Member,
        attempt: i64,
        ended: i64,
    ) -> Result<Option<Size>> {
        let games = counted_games(member, "attempts_by_member");
        let query = format!("SELECT counted_size FROM {games} WHERE ended = ?2 AND id = ?3");
        let size: Option<String> = self.optional_value(&query, (member.id.0, ended, attempt))?;
        size.as_deref().map(parsed).transpose()
    }

    /// What a guest's records would be. They have no rating.
    pub(super) fn guest_records(&self, guest: &Member) -> Result<Vec<SizeRecord>> {
        let games = counted_games(guest, "attempts_by_member");
        let rows: Vec<(String, u32, i64)> = self.rows(
            &format!("SELECT counted_size, count(*), max(score) FROM {games} GROUP BY 1 ORDER BY 2 DESC, 1 DESC"),
            [guest.id.0],
        )?;
        let record = |(size, games, best): (String, u32, i64)| {
            Ok(SizeRecord {
                size: parsed(&size)?,
                games: games.into(),
                best_score: best as u64,
                rating: None,
            })
        };
        rows.into_iter().map(record).collect()
    }
}
