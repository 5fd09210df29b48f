//! Limits on how often something may happen.

use std::time::Instant;

/// A steady rate, and how many may come at once.
#[derive(Clone, Copy)]
pub(crate) struct Rate {
    pub(crate) per_second: f64,
    pub(crate) burst: u32,
}

/// How much of a [`Rate`] is unused. It refills with time.
pub(crate) struct Allowance {
    rate: Rate,
    left: f64,
    at: Instant,
}

impl Allowance {
    pub(crate) fn new(rate: Rate, now: Instant) -> Self {
        Self { rate, left: rate.burst.into(), at: now }
    }

    /// Takes one, if one is left.
    pub(crate) fn spend(&mut self, now: Instant) -> bool {
        (self.left, self.at) = (self.left_at(now), now);
        let has_one = self.left >= 1.0;
        self.left -= f64::from(has_one);
        has_one
    }

    pub(crate) fn is_whole(&self, now: Instant) -> bool {
        self.left_at(now) >= self.rate.burst.into()
    }

    fn left_at(&self, now: Instant) -> f64 {
        let refill = now.saturating_duration_since(self.at).as_secs_f64() * self.rate.per_second;
        (self.left + refill).min(self.rate.burst.into())
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn it_refills_up_to_its_burst_and_a_refusal_costs_nothing() {
        let start = Instant::now();
        let mut allowance = Allowance::new(Rate { per_second: 0.5, burst: 3 }, start);
        let mut granted_at = |seconds| {
            (0..10).filter(|_| allowance.spend(start + Duration::from_secs(seconds))).count()
        };
        assert_eq!([0, 1, 2, 6, 1000].map(&mut granted_at), [3, 0, 1, 2, 3]);
    }
}
