//! Warnings that any visitor can cause, and that therefore must not be able to flood the log.

use std::fmt::Display;
use std::sync::Mutex;
use std::time::Instant;

use super::allowance::{Allowance, Rate};
use super::shared::lock;

const RATE: Rate = Rate { per_second: 1.0 / 60.0, burst: 3 };

/// Each kind has its own rate limit, so that a flood of one hides no other.
#[derive(Default)]
pub(super) struct Warnings {
    pub(super) wrong_origin: Warning,
    pub(super) no_upgrade: Warning,
    pub(super) full: Warning,
}

pub(super) struct Warning(Mutex<Allowance>);

impl Default for Warning {
    fn default() -> Self {
        Self(Mutex::new(Allowance::new(RATE, Instant::now())))
    }
}

impl Warning {
    pub(super) fn log(&self, message: impl Display) {
        if lock(&self.0).spend(Instant::now()) {
            tracing::warn!("{message}");
        }
    }
}
