//! The rate limits and concurrency limits on uploads.

use std::net::IpAddr;

use axum::http::StatusCode;
use governor::Quota;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::limits;
use crate::server::http_error::HttpError;
use crate::server::rate_limit::RateLimit;

pub(crate) struct Uploads {
    /// The total bytes that uploads may take up. Zero turns uploads off.
    pub(crate) room: u64,
    rate_limit: RateLimit,
    history_rate_limit: RateLimit,
    preview_rate_limit: RateLimit,
    under_way: Semaphore,
    large: Semaphore,
}

impl Uploads {
    pub(super) fn new(room: u64) -> Self {
        let limit = |each, overall| {
            RateLimit::new(Quota::per_minute(each), Some(Quota::per_minute(overall)))
        };
        Self {
            room,
            rate_limit: limit(limits::UPLOADS_PER_ADDRESS, limits::UPLOADS_IN_ALL),
            history_rate_limit: limit(limits::HISTORY_PER_ADDRESS, limits::HISTORY_IN_ALL),
            preview_rate_limit: limit(limits::UPLOADS_PER_ADDRESS, limits::UPLOADS_IN_ALL),
            under_way: Semaphore::new(limits::UPLOADS_AT_ONCE),
            large: Semaphore::new(limits::LARGE_UPLOADS_AT_ONCE),
        }
    }

    pub(crate) fn is_on(&self) -> bool {
        self.room > 0
    }

    /// Admits one upload, which counts as under way until the permit is dropped.
    pub(crate) fn admit(&self, from: IpAddr) -> Result<SemaphorePermit<'_>, HttpError> {
        self.admit_within(&self.rate_limit, from)
    }

    /// As [`Self::admit`], for one of the many games of a member's history.
    pub(crate) fn admit_history(&self, from: IpAddr) -> Result<SemaphorePermit<'_>, HttpError> {
        self.admit_within(&self.history_rate_limit, from)
    }

    /// As [`Self::admit`], for a replay that is only opened. Strangers may do that, and must not use up
    /// what members may upload.
    pub(crate) fn admit_preview(&self, from: IpAddr) -> Result<SemaphorePermit<'_>, HttpError> {
        self.admit_within(&self.preview_rate_limit, from)
    }

    fn admit_within(
        &self,
        limit: &RateLimit,
        from: IpAddr,
    ) -> Result<SemaphorePermit<'_>, HttpError> {
        if !limit.allow(from) {
            let message = "too many uploads have come in a short time; try again in a minute";
            return Err(HttpError::over_limit(StatusCode::TOO_MANY_REQUESTS, message));
        }
        self.under_way.try_acquire().map_err(|_| HttpError::busy())
    }

    /// Waits until there is memory for one more large upload.
    pub(crate) async fn admit_large(&self) -> Result<SemaphorePermit<'_>, HttpError> {
        self.large.acquire().await.map_err(|_| HttpError::busy())
    }
}
