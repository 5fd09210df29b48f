//! The organiser's public decisions.

use replay2048_contest::{Action, Decision};
use replay2048_record::Moment;
use replay2048_record::seal::ContestName;
use rusqlite::Row;

use super::{Database, Transaction, millis_of, moment_of};
use crate::{Error, Result};

fn read(row: &Row) -> Result<Decision> {
    let (at, action): (i64, String) = row.try_into()?;
    Ok(Decision {
        at: moment_of(at),
        action: serde_json::from_str(&action).map_err(Error::damaged)?,
    })
}

impl Database {
    /// A contest's decisions, the oldest first.
    pub(crate) fn decisions(&self, contest: ContestName) -> Result<Vec<Decision>> {
        let query = "SELECT at, action FROM decisions WHERE contest = ? ORDER BY id";
        self.sql.prepare_cached(query)?.query_and_then([contest.as_str()], read)?.collect()
    }

    /// The last `count` decisions, the oldest first, and how many there are in all.
    pub(crate) fn latest_decisions(
        &self,
        contest: ContestName,
        count: u32,
    ) -> Result<(Vec<Decision>, usize)> {
        let total: u32 =
            self.value("SELECT count(*) FROM decisions WHERE contest = ?", [contest.as_str()])?;
        let mut query = self.sql.prepare_cached(
            "SELECT at, action FROM decisions WHERE contest = ? ORDER BY id LIMIT ? OFFSET ?",
        )?;
        let latest =
            query.query_and_then((contest.as_str(), count, total.saturating_sub(count)), read)?;
        Ok((latest.collect::<Result<_>>()?, total as usize))
    }
}

impl Transaction<'_> {
    pub(crate) fn record_decision(
        &self,
        contest: ContestName,
        action: &Action,
        now: Moment,
    ) -> Result<()> {
        let insert = "INSERT INTO decisions (contest, at, action) VALUES (?, ?, ?)";
        self.execute(
            insert,
            (contest.as_str(), millis_of(now), replay2048_record::text::json(action)),
        )?;
        self.announce_change()
    }
}
