//! Rate-limited warnings. Any client can cause these, so they must not be able to flood the log.

use std::fmt::Display;
use std::num::NonZeroU32;

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};

const QUOTA: Quota = Quota::per_minute(NonZeroU32::MIN).allow_burst(NonZeroU32::new(3).unwrap());

/// Each kind has its own rate limit, so that a flood of one hides no other.
#[derive(Default)]
pub(crate) struct Warnings {
    pub(crate) wrong_origin: Warning,
    pub(crate) no_upgrade: Warning,
    pub(crate) full: Warning,
}

pub(crate) struct Warning(DefaultDirectRateLimiter);

impl Default for Warning {
    fn default() -> Self {
        Self(RateLimiter::direct(QUOTA))
    }
}

impl Warning {
    pub(crate) fn log(&self, message: impl Display) {
        if self.0.check().is_ok() {
            tracing::warn!("{message}");
        }
    }
}
