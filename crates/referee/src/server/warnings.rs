//! Rate-limited warnings. Any client can cause these, so they must not be able to flood the log.

use std::fmt::Display;
use std::net::IpAddr;
use std::num::NonZeroU32;

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use replay2048_contest::protocol::{Refusal, RefusalKind};

const QUOTA: Quota = Quota::per_minute(NonZeroU32::MIN).allow_burst(NonZeroU32::new(3).unwrap());

/// Each kind has its own rate limit, so that a flood of one hides no other.
#[derive(Default)]
pub(crate) struct Warnings {
    pub(crate) wrong_origin: Warning,
    pub(crate) no_upgrade: Warning,
    pub(crate) full: Warning,
    bad_token: Warning,
    forbidden: Warning,
}

impl Warnings {
    /// Logs a refusal of someone who has no right to what they asked for. No such message has a secret.
    pub(crate) fn log_refusal(&self, from: IpAddr, refusal: &Refusal) {
        let warning = match refusal.kind {
            RefusalKind::BadToken => &self.bad_token,
            RefusalKind::Forbidden => &self.forbidden,
            RefusalKind::Limit => &self.full,
            _ => return,
        };
        warning.log(format_args!("{from} was refused: {refusal}"));
    }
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
