//! Where one player stands: in a contest, and on a leaderboard. Each is counted in an index, so that no
//! table has to be made.

use replay2048_contest::club::{MemberId, Period, RankedBy};
use replay2048_contest::{Score, Total};
use replay2048_core::Size;
use replay2048_record::Moment;

use super::Database;
use super::contests::Contest;
use crate::Result;

/// A row's place in a table.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) rank: Option<usize>,
    /// The number of rows above it.
    pub(crate) row: usize,
}

/// Why a player cannot play in a contest that is open.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Disqualified,
    NoAttempts,
    WindowClosed,
}

/// A viewer's own entry in a contest.
pub(crate) struct OwnEntry {
    pub(crate) name: String,
    /// It is `None` unless the standings list the entry.
    pub(crate) place: Option<Place>,
    pub(crate) obstacle: Option<Obstacle>,
    pub(crate) is_under_way: bool,
    /// Its score, and the path of its best game's page. A guest's entry has these too.
    pub(crate) result: Option<(Score, String)>,
    /// The rounds of its series that its member has played in a row, up to this one.
    pub(crate) streak: usize,
}

/// A member's result in one contest.
pub(crate) struct ContestPlace {
    pub(crate) contest: Contest,
    pub(crate) rank: usize,
    /// How many players have a rank.
    pub(crate) ranked: usize,
    pub(crate) score: Score,
}

impl Database {
    /// How many entries, other than this one, the standings list with a total of at least `least`.
    pub(super) fn count_rivals(&self, contest: &Contest, entry: i64, least: i64) -> Result<usize> {
        let query = "SELECT count(*) FROM players INDEXED BY standings
            WHERE contest = ? AND is_listed AND total >= ? AND id != ?";
        Ok(self.value::<u32>(query, (contest.id, least, entry))? as usize)
    }

    /// The rank that an entry would have with this total.
    pub(super) fn rank_with(&self, contest: &Contest, entry: i64, total: i64) -> Result<usize> {
        Ok(self.count_rivals(contest, entry, total.saturating_add(1))? + 1)
    }

    /// The entry that the standings list under exactly this name.
    pub(crate) fn listed_entry(&self, contest: &Contest, name: &str) -> Result<Option<i64>> {
        let query = "SELECT id FROM players WHERE contest = ? AND name = ? AND is_listed";
        self.optional_value(query, (contest.id, name))
    }

    pub(crate) fn own_entry(&self, contest: &Contest, entry: i64, now: Moment) -> Result<OwnEntry> {
        let (name, total, is_listed): (String, Option<i64>, bool) =
            self.row("SELECT name, total, is_listed FROM players WHERE id = ?", [entry])?;
        let above =
            "SELECT count(*) FROM players INDEXED BY standings WHERE contest = ?1 AND is_listed
            AND (total > ifnull(?2, ?4) OR total IS ?2 AND name < ?3)";
        let place = is_listed.then(|| -> Result<Place> {
            let rank = total.map(|total| self.rank_with(contest, entry, total)).transpose()?;
            let row: u32 = self.value(above, (contest.id, total, &name, i64::MIN))?;
            Ok(Place { rank, row: row as usize })
        });
        let member = self.member_of(entry)?.filter(|_| contest.round.is_some());
        let best = "SELECT id FROM attempts WHERE player = ? AND merit IS NOT NULL ORDER BY merit DESC, number LIMIT 1";
        let page = self.optional_value(best, [entry])?.map(|id| self.attempt_page_path(id));
        Ok(OwnEntry {
            is_under_way: self.attempt_under_way(contest, entry)?.is_some(),
            result: total
                .map(|total| contest.terms.count.score(Total(total)))
                .zip(page.transpose()?),
            streak: member.map_or(Ok(0), |member| self.streak(member, contest))?,
            place: place.transpose()?,
            obstacle: self.obstacle(contest, entry, now)?,
            name,
        })
    }

    pub(crate) fn obstacle(
        &self,
        contest: &Contest,
        entry: i64,
        now: Moment,
    ) -> Result<Option<Obstacle>> {
        let started = self.attempts_started(entry)?;
        Ok(if self.value("SELECT disqualified IS NOT NULL FROM players WHERE id = ?", [entry])? {
            Some(Obstacle::Disqualified)
        } else if self.attempt_under_way(contest, entry)?.is_some() {
            None
        } else if self.attempts_allowed(contest, entry)?.is_some_and(|max| started >= max.get()) {
            Some(Obstacle::NoAttempts)
        } else {
            let closes = self.window_closes(contest, entry)?;
            closes.is_some_and(|closes| closes <= now).then_some(Obstacle::WindowClosed)
        })
    }

    /// A member's ranks in the contests that they entered last. Only they see those of private contests.
    pub(crate) fn contest_places(
        &self,
        member: MemberId,
        with_private: bool,
        max: usize,
    ) -> Result<Vec<ContestPlace>> {
        let entries = self.rows(
            "SELECT players.id, contest, total FROM players CROSS JOIN contests ON contests.id = contest
             WHERE member = ? AND is_listed AND total IS NOT NULL AND (? OR terms ->> 'private' IS NOT 1)
             ORDER BY contest DESC LIMIT ?",
            (member.0, with_private, max as i64),
        )?;
        let place = |(entry, contest, total)| {
            let contest = self.contest_with_id(contest)?;
            Ok(ContestPlace {
                rank: self.rank_with(&contest, entry, total)?,
                ranked: self.count_rivals(&contest, entry, i64::MIN)? + 1,
                score: contest.terms.count.score(Total(total)),
                contest,
            })
        };
        entries.into_iter().map(place).collect()
    }

    pub(crate) fn leaderboard_place(
        &self,
        member: MemberId,
        size: Size,
        (period, by): (Period, RankedBy),
    ) -> Result<Option<Place>> {
        // Equal results come in the order of their index.
        let (result, tie) = match by {
            RankedBy::Score => {
                ("best_score", "(other.best_ended, other.member) < (own.best_ended, own.member)")
            }
            RankedBy::Rating => ("rating", "other.member < own.member"),
        };
        let others = "SELECT count(*) FROM records other WHERE size = ?2 AND is_week = ?3";
        let query = format!(
            "SELECT ({others} AND other.{result} > own.{result}), ({others} AND other.{result} = own.{result} AND {tie})
             FROM records own WHERE member = ?1 AND size = ?2 AND is_week = ?3 AND {result} IS NOT NULL"
        );
        let counts: Option<(u32, u32)> = self.optional_row(
            &query,
            (member.0, size.landscape().to_string(), period == Period::Week),
        )?;
        Ok(counts.map(|(better, tied)| Place {
            rank: Some(better as usize + 1),
            row: (better + tied) as usize,
        }))
    }
}
