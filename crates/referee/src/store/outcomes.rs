//! What a sealed game has changed for its player.

use replay2048_contest::club::MemberId;
use serde::Serialize;

use super::Database;
use super::attempts::WatchedAttempt;
use super::contests::Contest;
use crate::Result;

/// The answer of `/api/outcomes`.
#[derive(Serialize)]
pub(crate) struct Outcome {
    /// The contest's title, or else its name.
    title: String,
    /// Whether the player is a guest, and so is in no standings yet.
    guest: bool,
    /// The best of their earlier scores on this size.
    previous_best: Option<u64>,
    /// Whether this game beat that.
    new_best: bool,
    /// Their rank with this game, and without it, among the other players as those stand now.
    rank: Option<usize>,
    previous_rank: Option<usize>,
    /// How many have a rank.
    ranked: usize,
    /// The rounds of its series that they have played in a row, up to this one.
    streak: Option<usize>,
    /// Whether that series has a round each day.
    daily: bool,
}

impl Database {
    /// The attempt must be sealed.
    pub(crate) fn outcome(&self, attempt: &WatchedAttempt) -> Result<Outcome> {
        let WatchedAttempt { ref contest, player_id: entry, number, .. } = *attempt;
        let member = self.member_of(entry)?;
        let (score, previous_best) = self.score_and_previous_best(attempt)?;
        let streak = member.zip(contest.round).map(|(member, _)| self.streak(member, contest));
        let series = contest.round.map(|(series, _)| self.series(series)).transpose()?;
        let rank = self.rank_after(contest, entry, number)?;
        Ok(Outcome {
            title: contest.terms.heading().into(),
            guest: self.is_guest_entry(entry)?,
            previous_best,
            new_best: previous_best.is_some_and(|best| score > best),
            rank,
            previous_rank: self.rank_after(contest, entry, number - 1)?,
            ranked: self.count_rivals(contest, entry, i64::MIN)? + usize::from(rank.is_some()),
            streak: streak.transpose()?,
            daily: series.is_some_and(|stored| stored.listing.series.is_daily()),
        })
    }

    /// Someone who is no member is known only in the one contest.
    fn score_and_previous_best(&self, attempt: &WatchedAttempt) -> Result<(u64, Option<u64>)> {
        let (score, ended, is_void): (i64, i64, bool) =
            self.row("SELECT score, ended, is_void FROM attempts WHERE id = ?", [attempt.id])?;
        let member = self.member_of(attempt.player_id)?.map_or(Ok(None), |id| self.member(id))?;
        let best = match member {
            Some(member) => match self.counted_size(&member, attempt.id, ended)? {
                Some(size) => self
                    .best_game_before(&member, size, (ended, attempt.id))?
                    .map(|(score, _)| score),
                None => None,
            },
            None if is_void => None,
            None => {
                let query = "SELECT max(score) FROM attempts WHERE player = ? AND number < ? AND NOT is_void";
                let best: Option<i64> = self.value(query, (attempt.player_id, attempt.number))?;
                best.map(|best| best as u64)
            }
        };
        Ok((score as u64, best))
    }

    /// The rank that an entry's attempts up to this number earn.
    fn rank_after(&self, contest: &Contest, entry: i64, number: u32) -> Result<Option<usize>> {
        let count = contest.terms.count;
        let merits = self.values(
            "SELECT merit FROM attempts JOIN players ON players.id = player
             WHERE player = ? AND merit IS NOT NULL AND number <= ? AND disqualified IS NULL
             ORDER BY merit DESC LIMIT ?",
            (entry, number, count.games() as i64),
        )?;
        count.total(merits).map(|total| self.rank_with(contest, entry, total.0)).transpose()
    }

    pub(super) fn streak(&self, member: MemberId, round: &Contest) -> Result<usize> {
        let rounds: Vec<u32> = self.values(
            "SELECT earlier.round FROM players CROSS JOIN contests earlier ON earlier.id = contest
             CROSS JOIN contests this ON this.id = ? AND this.series = earlier.series
             WHERE member = ? AND window_opened IS NOT NULL AND earlier.round <= this.round ORDER BY 1 DESC",
            (round.id, member.0),
        )?;
        let expected = (1..=round.round.map_or(0, |(_, number)| number)).rev();
        Ok(rounds
            .into_iter()
            .zip(expected)
            .take_while(|(played, expected)| played == expected)
            .count())
    }
}
