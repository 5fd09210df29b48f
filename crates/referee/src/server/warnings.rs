//! Warnings that any visitor can cause, and that therefore must not be able to flood the log.

use std::fmt::Display;
use std::sync::Mutex;
use std::time::Instant;

use super::allowance::{Allowance, Rate};
use super::routes::state::lock;

const RATE: Rate = Rate { per_second: 1.0 / 60.0, burst: 3 };

/// Each kind has its own rate limit, so that a flood of one hides no other.
#[derive(Default)]
pub(crate) struct Warnings {
    pub(crate) wrong_origin: Warning,
    pub(crate) no_upgrade: Warning,
    pub(crate) full: Warning,
}

pub(crate) struct Warning(Mutex<Allowance>);

impl Default for Warning {
    fn default() -> Self {
        Self(Mutex::new(Allowance::new(RATE, Instant::now())))
    }
}

impl Warning {
    pub(crate) fn log(&self, message: impl Display) {
        if lock(&self.0).spend(Instant::now()) {
            tracing::warn!("{message}");
        }
    }
}
