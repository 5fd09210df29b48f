//! The server's stored time, which keeps a step (a jump) of the system's clock from changing any
//! result.

use std::time::Duration;

use replay2048_record::Moment;

use super::{Database, Transaction, millis_of, moment_of};
use crate::Result;

/// While a server ignores a step, it stores its time at least this often.
const FRESH_FOR: Duration = Duration::from_secs(10);

impl Database {
    /// The time for an organiser's command: the system's, unless a running server is ignoring a step.
    pub(crate) fn now(&self) -> Result<Moment> {
        let (stored, ignored_step): (i64, i64) =
            self.sql
                .query_one("SELECT clock, ignored_step FROM referee", [], |row| row.try_into())?;
        let system = Moment::now();
        let server_time = millis_of(system).saturating_sub(ignored_step);
        let is_running = u128::from(server_time.abs_diff(stored)) < FRESH_FOR.as_millis();
        Ok(if is_running { moment_of(server_time) } else { system })
    }
}

impl Transaction<'_> {
    /// Stores the server's time, and how many milliseconds the system's clock is ahead of it.
    pub(crate) fn save_clock(&self, now: Moment, ignored_step: i64) -> Result<()> {
        self.execute(
            "UPDATE referee SET clock = ?, ignored_step = ?",
            (millis_of(now), ignored_step),
        )?;
        Ok(())
    }

    /// Moves the server's time by `step` milliseconds from `now`, without adding that to any attempt.
    pub(crate) fn follow_clock_step(&self, now: Moment, step: i64) -> Result<()> {
        self.execute(
            "UPDATE attempts SET clock_steps = clock_steps + ? WHERE ending IS NULL",
            [step],
        )?;
        self.save_clock(moment_of(millis_of(now).saturating_add(step)), 0)
    }

    /// Resumes the clock when a server starts. If the clock was set back while no server ran,
    /// attempts keep the elapsed time that they had.
    pub(crate) fn resume_clock(&self, now: Moment) -> Result<()> {
        let stored: i64 = self.value("SELECT clock FROM referee", [])?;
        match millis_of(now).saturating_sub(stored) {
            step if step < 0 => self.follow_clock_step(moment_of(stored), step),
            _ => self.save_clock(now, 0),
        }
    }
}
