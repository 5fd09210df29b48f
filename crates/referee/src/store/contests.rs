//! Contests: their terms, and closing and deleting them.

use replay2048_contest::club::{MemberId, SIZES};
use replay2048_contest::{Listing, Phase, Reset, ResetCause, Terms};
use replay2048_core::Rules;
use replay2048_record::Moment;
use replay2048_record::seal::{ContestName, Ending, RefereeKey, Signer};
use replay2048_record::text::json;
use rusqlite::Params;

use super::club::free_play_name;
use super::moves::RecentMoves;
use super::{Database, Transaction, moment_of, parsed};
use crate::{Error, Result};

#[derive(Clone)]
pub(crate) struct Contest {
    pub(crate) id: i64,
    pub(crate) terms: Terms,
    /// The series that it is a round of, and its number.
    pub(crate) round: Option<(ContestName, u32)>,
    /// Whether the contest has closed and all its attempts have been sealed.
    is_settled: bool,
    reset: Option<Reset>,
}

impl Contest {
    pub(crate) fn phase(&self, now: Moment) -> Phase {
        if self.is_settled { Phase::Closed } else { self.terms.phase(now) }
    }

    pub(crate) fn listing(self, key: RefereeKey, now: Moment) -> Listing {
        Listing { phase: self.phase(now), terms: self.terms, key, now, reset: self.reset }
    }

    /// Whether it is the free play that the front page has for its size.
    pub(crate) fn is_on_front_page(&self) -> bool {
        let Terms { name, size, rules, count, .. } = self.terms;
        self.terms.is_free_play()
            && (rules, count.target()) == (Rules::Classic, None)
            && SIZES.contains(&&*size.to_string())
            && name == free_play_name(size)
    }

    /// Whether it has closed, and may still have attempts to seal.
    pub(crate) fn is_due(&self, now: Moment) -> bool {
        !self.is_settled && self.phase(now) == Phase::Closed
    }
}

/// The query for contests. A restore counts as a reset for later contests too, since one may have
/// the name of a contest that was lost.
const CONTESTS: &str = "SELECT id, terms, is_settled, restored,
        (SELECT max(at) FROM decisions WHERE contest = name AND action ->> 'kind' = 'delete'),
        (SELECT name FROM series WHERE id = contests.series), round
    FROM contests, referee";

type Columns = (i64, String, bool, Option<i64>, Option<i64>, Option<String>, Option<u32>);

fn read((id, terms, is_settled, restored, deleted, series, round): Columns) -> Result<Contest> {
    let resets = [(restored, ResetCause::Restore), (deleted, ResetCause::Delete)].into_iter();
    let resets = resets.filter_map(|(at, cause)| Some(Reset { at: moment_of(at?), cause }));
    let terms = serde_json::from_str(&terms).map_err(Error::damaged)?;
    let round = series.as_deref().map(parsed).transpose()?.zip(round);
    Ok(Contest { id, terms, round, is_settled, reset: resets.max_by_key(|reset| reset.at) })
}

impl Database {
    fn select_contests(&self, clauses: &str, params: impl Params) -> Result<Vec<Contest>> {
        self.rows(&format!("{CONTESTS} {clauses}"), params)?.into_iter().map(read).collect()
    }

    /// Every contest, the oldest first.
    pub(crate) fn contests(&self) -> Result<Vec<Contest>> {
        self.select_contests("ORDER BY id", [])
    }

    /// The contests that have not closed, or may have attempts to seal.
    pub(crate) fn unsettled_contests(&self) -> Result<Vec<Contest>> {
        self.select_contests("WHERE NOT is_settled ORDER BY id", [])
    }

    /// A series' rounds, in order.
    pub(crate) fn rounds(&self, series: i64) -> Result<Vec<Contest>> {
        self.select_contests("WHERE series = ? ORDER BY round", [series])
    }

    /// Finds a contest by name, ignoring case, since a phone may have capitalised the name.
    pub(crate) fn contest(&self, name: ContestName) -> Result<Contest> {
        self.select_contests("WHERE name = ?", [name.as_str()])?.pop().ok_or(Error::NoContest(name))
    }

    pub(crate) fn find_contest(&self, id: i64) -> Result<Option<Contest>> {
        Ok(self.select_contests("WHERE id = ?", [id])?.pop())
    }

    /// As [`Self::find_contest`], for an id that another row holds.
    pub(crate) fn contest_with_id(&self, id: i64) -> Result<Contest> {
        self.find_contest(id)?.ok_or_else(|| Error::damaged("a contest is gone"))
    }
}

impl Transaction<'_> {
    pub(crate) fn create_contest(&self, terms: &Terms) -> Result<()> {
        let insert = "INSERT INTO contests (name, terms) VALUES (?, ?) ON CONFLICT DO NOTHING";
        if self.execute(insert, (terms.name.as_str(), json(terms)))? == 0 {
            return Err(Error::ContestExists(terms.name));
        }
        self.announce_change()
    }

    /// Replaces a contest's terms. The contest is then open or closed as the new terms say.
    pub(crate) fn set_terms(&self, contest: &Contest, terms: &Terms) -> Result<()> {
        let update = "UPDATE contests SET is_settled = 0, terms = ? WHERE id = ?";
        self.execute(update, (json(terms), contest.id))?;
        self.announce_change()
    }

    /// Deletes a contest with all that belongs to it, and returns the number of its attempts.
    pub(crate) fn delete_contest(&self, contest: &Contest) -> Result<u32> {
        const PLAYERS: &str = "SELECT id FROM players WHERE contest = ?";
        // SQLite reuses ids, so no recent move may be left with the id of a deleted attempt.
        RecentMoves::load(self)?.compact(self)?;
        for table in ["moves", "sealed_games", "first_seals"] {
            let attempts = format!("SELECT id FROM attempts WHERE player IN ({PLAYERS})");
            self.execute(
                &format!("DELETE FROM {table} WHERE attempt IN ({attempts})"),
                [contest.id],
            )?;
        }
        let attempts = self
            .execute(&format!("DELETE FROM attempts WHERE player IN ({PLAYERS})"), [contest.id])?;
        if attempts > 0 {
            self.refill_first_seals()?;
        }
        let members: Vec<Option<i64>> =
            self.values("DELETE FROM players WHERE contest = ? RETURNING member", [contest.id])?;
        members.into_iter().flatten().try_for_each(|id| self.refresh_records(MemberId(id)))?;
        self.execute("DELETE FROM contests WHERE id = ?", [contest.id])?;
        self.execute(
            "DELETE FROM decisions WHERE contest = ? AND action ->> 'kind' != 'delete'",
            [contest.terms.name.as_str()],
        )?;
        self.announce_change()?;
        Ok(attempts as u32)
    }

    /// Closes a contest, and seals its attempts under way as they stand. Returns their number.
    ///
    /// The attempts end at the time of the close, however much later this is called.
    pub(crate) fn close_contest(
        &self,
        signer: &Signer,
        recent: &mut RecentMoves,
        contest: &Contest,
        now: Moment,
    ) -> Result<usize> {
        let closes = contest.terms.closes.map_or(now, |closes| closes.min(now));
        let under_way = self.attempts_under_way(contest)?;
        for attempt in &under_way {
            let ended = attempt.window_closes.map_or(closes, |window| window.min(closes));
            self.seal_attempt(signer, recent, contest, attempt, (Ending::Closed, ended))?;
        }
        let mut terms = Terms { closes: Some(closes), ..contest.terms.clone() };
        terms.announced_close =
            terms.announced_close.or(contest.terms.closes.filter(|&announced| closes < announced));
        let update = "UPDATE contests SET is_settled = 1, terms = ? WHERE id = ?";
        self.execute(update, (json(&terms), contest.id))?;
        self.announce_change()?;
        Ok(under_way.len())
    }
}
