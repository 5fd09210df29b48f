//! Contests: their terms, and closing and deleting them.

use replay2048_contest::{Listing, Phase, Reset, ResetCause, Terms};
use replay2048_record::Moment;
use replay2048_record::seal::{ContestName, Ending, RefereeKey, Signer};
use replay2048_record::text::json;
use rusqlite::{OptionalExtension, Row};

use super::moves::RecentMoves;
use super::{Database, Transaction, moment_of};
use crate::{Error, Result};

#[derive(Clone)]
pub(crate) struct Contest {
    pub(crate) id: i64,
    pub(crate) terms: Terms,
    /// A counter that rises with any close, and with any change by the organiser.
    pub(crate) revision: i64,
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

    /// Whether it has closed, and may still have attempts to seal.
    pub(crate) fn is_due(&self, now: Moment) -> bool {
        !self.is_settled && self.phase(now) == Phase::Closed
    }
}

/// The query for contests. A restore counts as a reset for later contests too, since one may have
/// the name of a contest that was lost.
const CONTESTS: &str = "SELECT id, terms, is_settled, changes, restored, (
        SELECT max(at) FROM decisions WHERE contest = name AND action ->> 'kind' = 'delete'
    ) FROM contests, referee";

fn read(row: &Row) -> Result<Contest> {
    let (id, terms, is_settled, revision, restored, deleted): (_, String, _, _, Option<i64>, _) =
        row.try_into()?;
    let resets = [(restored, ResetCause::Restore), (deleted, ResetCause::Delete)].into_iter();
    let resets = resets.filter_map(|(at, cause)| Some(Reset { at: moment_of(at?), cause }));
    let terms = serde_json::from_str(&terms).map_err(Error::damaged)?;
    Ok(Contest { id, terms, revision, is_settled, reset: resets.max_by_key(|reset| reset.at) })
}

impl Database {
    pub(crate) fn contests(&self) -> Result<Vec<Contest>> {
        self.sql
            .prepare_cached(&format!("{CONTESTS} ORDER BY id"))?
            .query_and_then([], read)?
            .collect()
    }

    /// Finds a contest by name, ignoring case, since a phone may have capitalised the name.
    pub(crate) fn contest(&self, name: ContestName) -> Result<Contest> {
        let mut query = self.sql.prepare_cached(&format!("{CONTESTS} WHERE name = ?"))?;
        let contest = query.query_one([name.as_str()], |row| Ok(read(row))).optional()?;
        contest.ok_or(Error::NoContest(name))?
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
        self.refill_first_seals()?;
        self.execute("DELETE FROM players WHERE contest = ?", [contest.id])?;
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
            self.seal_attempt(signer, recent, attempt, Ending::Closed, closes)?;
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
