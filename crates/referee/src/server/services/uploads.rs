//! The rate limits and concurrency limits on uploads.

use std::net::{IpAddr, Ipv6Addr};

use axum::http::StatusCode;
use governor::clock::{Clock, DefaultClock};
use governor::middleware::NoOpMiddleware;
use governor::state::keyed::HashMapStateStore;
use governor::state::{InMemoryState, NotKeyed};
use governor::{Quota, RateLimiter};
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::limits;
use crate::server::http_error::HttpError;

/// When this many addresses are tracked, those that have not uploaded lately are forgotten.
const MAX_ADDRESSES: usize = 1024;

pub(crate) struct Uploads {
    /// The total bytes that uploads may take up. Zero turns uploads off.
    pub(crate) room: u64,
    rate_limits: RateLimits<DefaultClock>,
    under_way: Semaphore,
    large: Semaphore,
}

struct RateLimits<C: Clock> {
    overall: RateLimiter<NotKeyed, InMemoryState, C, NoOpMiddleware<C::Instant>>,
    by_address: RateLimiter<IpAddr, HashMapStateStore<IpAddr>, C, NoOpMiddleware<C::Instant>>,
}

impl Uploads {
    pub(super) fn new(room: u64) -> Self {
        Self {
            room,
            rate_limits: RateLimits::new(DefaultClock::default()),
            under_way: Semaphore::new(limits::UPLOADS_AT_ONCE),
            large: Semaphore::new(limits::LARGE_UPLOADS_AT_ONCE),
        }
    }

    pub(crate) fn is_on(&self) -> bool {
        self.room > 0
    }

    /// Admits one upload, which counts as under way until the permit is dropped.
    pub(crate) fn admit(&self, from: IpAddr) -> Result<SemaphorePermit<'_>, HttpError> {
        if !self.is_on() {
            return Err(HttpError::forbidden("this site takes no uploads"));
        }
        if !self.rate_limits.allow(from) {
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

impl<C: Clock + Clone> RateLimits<C> {
    fn new(clock: C) -> Self {
        let [overall, by_address] =
            [limits::UPLOADS_IN_ALL, limits::UPLOADS_PER_ADDRESS].map(Quota::per_minute);
        Self {
            overall: RateLimiter::direct_with_clock(overall, clock.clone()),
            by_address: RateLimiter::hashmap_with_clock(by_address, clock),
        }
    }

    /// Whether the rate limits allow an upload. One that is over its address's limit does not count
    /// towards the overall limit.
    fn allow(&self, from: IpAddr) -> bool {
        if self.by_address.len() >= MAX_ADDRESSES {
            self.by_address.retain_recent();
        }
        self.by_address.len() < MAX_ADDRESSES
            && self.by_address.check_key(&subscriber(from)).is_ok()
            && self.overall.check().is_ok()
    }
}

/// The key for an address's rate limit. One subscriber usually has a whole IPv6 /64, so that counts
/// as one address.
fn subscriber(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use governor::clock::FakeRelativeClock;

    use super::*;

    const PER_ADDRESS: usize = limits::UPLOADS_PER_ADDRESS.get() as usize;
    const IN_ALL: usize = limits::UPLOADS_IN_ALL.get() as usize;

    /// How many of 1,000 uploads at one instant are allowed.
    fn allowed(limits: &RateLimits<FakeRelativeClock>, address: fn(u32) -> String) -> usize {
        (0..1000).filter(|&number| limits.allow(address(number).parse().unwrap())).count()
    }

    #[test]
    fn one_subscriber_cannot_use_up_the_overall_limit() {
        let limits = RateLimits::new(FakeRelativeClock::default());
        assert_eq!(allowed(&limits, |number| format!("2001:db8::{number}")), PER_ADDRESS);
        assert_eq!(allowed(&limits, |_| "192.0.2.1".into()), PER_ADDRESS);
        assert_eq!(allowed(&limits, |_| "::ffff:192.0.2.1".into()), 0);
        let many_subscribers = |number| format!("2001:db8:1:{number}::1");
        assert_eq!(allowed(&limits, many_subscribers), IN_ALL - 2 * PER_ADDRESS);
    }

    #[test]
    fn the_limit_refills_up_to_its_burst_and_a_refusal_costs_nothing() {
        let clock = FakeRelativeClock::default();
        let limits = RateLimits::new(clock.clone());
        let allowed_after = |seconds| {
            clock.advance(Duration::from_secs(seconds));
            allowed(&limits, |_| "192.0.2.1".into())
        };
        assert_eq!([0, 1, 1, 4, 1000].map(allowed_after), [PER_ADDRESS, 0, 1, 2, PER_ADDRESS]);
    }
}
