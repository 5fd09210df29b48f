//! What the server stores of its clock, so that a step of the system's clock changes no result.

use std::time::Duration;

use replay2048_record::Moment;
use rusqlite::Connection;

use super::{Stored, millis_of, moment_of};

/// While a server ignores a step, it stores its time at least this often.
const FRESH_FOR: Duration = Duration::from_secs(10);

/// The time for an organiser's command: the system's, unless a running server is ignoring a step.
pub(crate) fn now(db: &Connection) -> Stored<Moment> {
    let (stored, ignored_step): (i64, i64) =
        db.query_one("SELECT clock, ignored_step FROM referee", [], |row| row.try_into())?;
    let system = Moment::now();
    let servers = millis_of(system).saturating_sub(ignored_step);
    let is_running = u128::from(servers.abs_diff(stored)) < FRESH_FOR.as_millis();
    Ok(if is_running { moment_of(servers) } else { system })
}

/// Stores the server's time, and how many milliseconds the system's clock is ahead of it.
pub(crate) fn save(db: &Connection, now: Moment, ignored_step: i64) -> Stored<()> {
    let mut update = db.prepare_cached("UPDATE referee SET clock = ?, ignored_step = ?")?;
    Ok(update.execute((millis_of(now), ignored_step)).map(drop)?)
}

/// Moves the server's time by `step` milliseconds from `now`, without adding that to any attempt.
pub(crate) fn follow_step(db: &Connection, now: Moment, step: i64) -> Stored<()> {
    db.execute("UPDATE attempts SET clock_steps = clock_steps + ? WHERE ending IS NULL", [step])?;
    save(db, moment_of(millis_of(now).saturating_add(step)), 0)
}

/// For a server that is starting. If the clock was set back while none ran, attempts keep the time
/// that they had.
pub(crate) fn resume(db: &Connection, now: Moment) -> Stored<()> {
    let stored: i64 = db.query_one("SELECT clock FROM referee", [], |row| row.get(0))?;
    match millis_of(now).saturating_sub(stored) {
        step if step < 0 => follow_step(db, moment_of(stored), step),
        _ => save(db, now, 0),
    }
}
