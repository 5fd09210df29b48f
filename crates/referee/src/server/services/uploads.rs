//! Who may upload, and how much.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Mutex;
use std::time::Instant;

use axum::http::StatusCode;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::limits;
use crate::server::allowance::{Allowance, Rate};
use crate::server::failure::Failure;
use crate::server::routes::state::lock;

const FROM_EACH: Rate = per_minute(limits::UPLOADS_PER_ADDRESS);
const FROM_ALL: Rate = per_minute(limits::UPLOADS_IN_ALL);
/// Past this many, addresses that have not uploaded lately are forgotten.
const MOST_ADDRESSES: usize = 1024;

const fn per_minute(count: u32) -> Rate {
    Rate { per_second: count as f64 / 60.0, burst: count }
}

pub(crate) struct Uploads {
    /// The most bytes to keep. With none, uploads are off.
    pub(crate) room: u64,
    allowances: Mutex<Allowances>,
    under_way: Semaphore,
    large: Semaphore,
}

struct Allowances {
    all: Allowance,
    each: HashMap<IpAddr, Allowance>,
}

impl Uploads {
    pub(crate) fn new(room: u64) -> Self {
        let all = Allowance::new(FROM_ALL, Instant::now());
        let allowances = Mutex::new(Allowances { all, each: HashMap::new() });
        Self {
            room,
            allowances,
            under_way: Semaphore::new(limits::UPLOADS_AT_ONCE),
            large: Semaphore::new(limits::LARGE_UPLOADS_AT_ONCE),
        }
    }

    pub(crate) fn is_on(&self) -> bool {
        self.room > 0
    }

    /// Lets one upload begin. It holds its place until the permit is dropped.
    pub(crate) fn admit(&self, from: IpAddr) -> Result<SemaphorePermit<'_>, Failure> {
        if !self.is_on() {
            return Err(Failure::forbidden("this site takes no uploads"));
        }
        let mut allowances = lock(&self.allowances);
        if !allowances.spend(from, Instant::now()) {
            let words = "too many uploads have come in a short time; try again in a minute";
            return Err(Failure::over_limit(StatusCode::TOO_MANY_REQUESTS, words));
        }
        self.under_way.try_acquire().map_err(|_| Failure::busy())
    }

    /// Waits until there is memory for one more large upload.
    pub(crate) async fn admit_large(&self) -> Result<SemaphorePermit<'_>, Failure> {
        self.large.acquire().await.map_err(|_| Failure::busy())
    }
}

impl Allowances {
    /// An address that is past its own allowance uses none of the others'.
    fn spend(&mut self, from: IpAddr, now: Instant) -> bool {
        if self.each.len() >= MOST_ADDRESSES {
            self.each.retain(|_, allowance| !allowance.is_whole(now));
        }
        if self.each.len() >= MOST_ADDRESSES {
            return false;
        }
        let own = self.each.entry(subscriber(from));
        own.or_insert_with(|| Allowance::new(FROM_EACH, now)).spend(now) && self.all.spend(now)
    }
}

/// One home has all the IPv6 addresses that share their first half.
fn subscriber(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_home_cannot_use_up_the_allowance_of_all() {
        let now = Instant::now();
        let mut allowances = Uploads::new(1).allowances.into_inner().unwrap();
        let mut granted = |address: fn(u32) -> String| {
            (0..1000).filter(|&it| allowances.spend(address(it).parse().unwrap(), now)).count()
                as u32
        };
        assert_eq!(granted(|it| format!("2001:db8::{it}")), limits::UPLOADS_PER_ADDRESS);
        assert_eq!(granted(|_| "192.0.2.1".into()), limits::UPLOADS_PER_ADDRESS);
        assert_eq!(granted(|_| "::ffff:192.0.2.1".into()), 0);
        assert_eq!(
            granted(|it| format!("2001:db8:1:{it}::1")),
            limits::UPLOADS_IN_ALL - 2 * limits::UPLOADS_PER_ADDRESS
        );
    }
}
