//! The organiser's public decisions.

use replay2048_contest::{Action, Decision};
use replay2048_record::Moment;
use replay2048_record::seal::ContestName;
use rusqlite::Connection;

use super::{Fault, Stored, announce_change, millis_of, moment_of};

pub(crate) fn record(
    db: &Connection,
    contest: ContestName,
    action: &Action,
    now: Moment,
) -> Stored<()> {
    let insert = "INSERT INTO decisions (contest, at, action) VALUES (?, ?, ?)";
    db.execute(insert, (contest.as_str(), millis_of(now), replay2048_record::text::json(action)))?;
    announce_change(db)
}

/// The oldest first.
pub(crate) fn all(db: &Connection, contest: ContestName) -> Stored<Vec<Decision>> {
    let mut query =
        db.prepare_cached("SELECT at, action FROM decisions WHERE contest = ? ORDER BY id")?;
    let decisions = query.query_and_then([contest.as_str()], |row| {
        let (at, action): (i64, String) = row.try_into()?;
        let action = serde_json::from_str(&action).map_err(Fault::damaged)?;
        Ok(Decision { at: moment_of(at), action })
    })?;
    decisions.collect()
}
