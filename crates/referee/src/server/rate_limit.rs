//! Limits on how often one address, or one member, may do something.

use std::hash::Hash;
use std::net::{IpAddr, Ipv6Addr};

use governor::clock::{Clock, DefaultClock};
use governor::middleware::NoOpMiddleware;
use governor::state::keyed::HashMapStateStore;
use governor::state::{InMemoryState, NotKeyed};
use governor::{Quota, RateLimiter};

/// When this many keys are tracked, those that have not been seen lately are forgotten.
const MAX_KEYS: usize = 16_384;

/// What a limit is counted by. One subscriber usually has a whole IPv6 /64, so that is one address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Address(IpAddr),
    Member(i64),
}

impl From<IpAddr> for Key {
    fn from(address: IpAddr) -> Self {
        Self::Address(match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        })
    }
}

pub(crate) struct RateLimit<C: Clock = DefaultClock> {
    each: RateLimiter<Key, HashMapStateStore<Key>, C, NoOpMiddleware<C::Instant>>,
    overall: Option<RateLimiter<NotKeyed, InMemoryState, C, NoOpMiddleware<C::Instant>>>,
}

impl RateLimit {
    pub(crate) fn new(each: Quota, overall: Option<Quota>) -> Self {
        Self::with_clock(each, overall, DefaultClock::default())
    }
}

impl<C: Clock + Clone> RateLimit<C> {
    fn with_clock(each: Quota, overall: Option<Quota>, clock: C) -> Self {
        let overall = overall.map(|quota| RateLimiter::direct_with_clock(quota, clock.clone()));
        Self { each: RateLimiter::hashmap_with_clock(each, clock), overall }
    }

    /// Whether the limits allow one more. One that is over its own key's limit does not count towards the
    /// overall limit.
    pub(crate) fn allow(&self, key: impl Into<Key>) -> bool {
        if self.each.len() >= MAX_KEYS {
            self.each.retain_recent();
        }
        self.each.len() < MAX_KEYS
            && self.each.check_key(&key.into()).is_ok()
            && self.overall.as_ref().is_none_or(|overall| overall.check().is_ok())
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use governor::clock::FakeRelativeClock;

    use super::*;

    const EACH: usize = 30;
    const IN_ALL: usize = 300;

    fn limit(clock: FakeRelativeClock) -> RateLimit<FakeRelativeClock> {
        let quota = |count: usize| Quota::per_minute((count as u32).try_into().unwrap());
        RateLimit::with_clock(quota(EACH), Some(quota(IN_ALL)), clock)
    }

    /// How many of 1,000 requests at one instant are allowed.
    fn allowed(limit: &RateLimit<FakeRelativeClock>, address: fn(u32) -> String) -> usize {
        (0..1000).filter(|&number| limit.allow(address(number).parse::<IpAddr>().unwrap())).count()
    }

    #[test]
    fn one_subscriber_cannot_use_up_the_overall_limit() {
        let limit = limit(FakeRelativeClock::default());
        assert_eq!(allowed(&limit, |number| format!("2001:db8::{number}")), EACH);
        assert_eq!(allowed(&limit, |_| "192.0.2.1".into()), EACH);
        assert_eq!(allowed(&limit, |_| "::ffff:192.0.2.1".into()), 0);
        let many_subscribers = |number| format!("2001:db8:1:{number}::1");
        assert_eq!(allowed(&limit, many_subscribers), IN_ALL - 2 * EACH);
    }

    #[test]
    fn the_limit_refills_up_to_its_burst_and_a_refusal_costs_nothing() {
        let clock = FakeRelativeClock::default();
        let limit = limit(clock.clone());
        let allowed_after = |seconds| {
            clock.advance(Duration::from_secs(seconds));
            allowed(&limit, |_| "192.0.2.1".into())
        };
        assert_eq!([0, 1, 1, 4, 1000].map(allowed_after), [EACH, 0, 1, 2, EACH]);
    }
}
