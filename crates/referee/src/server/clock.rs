//! The time by which contests open and close.
//!
//! It is the system's time, except that a sudden step (a jump forward or back) is ignored until it
//! has lasted for a while. A close seals games and publishes their secrets, so a clock that is
//! briefly wrong must not cause one.

use std::fmt::Debug;
use std::time::Duration;

use parking_lot::Mutex;
use replay2048_record::Moment;

/// A smaller difference is ordinary adjustment, and is followed at once.
const MIN_STEP: Duration = Duration::from_secs(2);
/// A step that lasts this long is accepted as a correction.
const STEP_ACCEPTED_AFTER: Duration = Duration::from_secs(5 * 60);

/// Where a server gets the time of day. Timeouts and the times of moves do not come from here.
pub trait Clock: Debug + Send + Sync {
    /// The time of day, which someone may set forward or back.
    fn now(&self) -> Moment;

    /// The time since some fixed instant. It is never set, and runs on while the machine sleeps.
    fn uptime(&self) -> Duration;
}

/// The machine's own clock.
#[derive(Clone, Copy, Debug)]
pub struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Moment {
        Moment::now()
    }

    // On Unix, `Instant` stops during sleep, so a laptop that woke would take that for a step.
    fn uptime(&self) -> Duration {
        #[cfg(unix)]
        {
            use rustix::time::{ClockId, clock_gettime};

            #[cfg(target_os = "linux")]
            let time = clock_gettime(ClockId::Boottime);
            #[cfg(not(target_os = "linux"))]
            let time = clock_gettime(ClockId::Monotonic);
            Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
        }
        #[cfg(not(unix))]
        {
            use std::sync::LazyLock;
            use std::time::Instant;

            static START: LazyLock<Instant> = LazyLock::new(Instant::now);
            START.elapsed()
        }
    }
}

/// Follows a [`Clock`], but ignores its steps until they have lasted.
#[derive(Debug)]
pub(crate) struct StableClock {
    source: Box<dyn Clock>,
    trusted: Mutex<TrustedTime>,
}

/// A difference between the system's clock and ours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ClockStep {
    /// How far the system's clock is ahead.
    pub(crate) millis: i64,
    /// Whether it has lasted long enough to be followed.
    pub(crate) has_lasted: bool,
}

impl StableClock {
    pub(crate) fn new(source: Box<dyn Clock>) -> Self {
        let trusted = TrustedTime::new(source.now(), source.uptime()).into();
        Self { source, trusted }
    }

    pub(crate) fn now(&self) -> Moment {
        self.trusted.lock().time_at(self.source.uptime())
    }

    /// Compares with the system's clock. It follows a small difference at once, and returns a
    /// larger one as a step.
    pub(crate) fn compare(&self) -> Option<ClockStep> {
        self.trusted.lock().compare(self.source.now(), self.source.uptime())
    }

    /// Accepts a step, by moving this clock `millis` forward or back.
    pub(crate) fn follow_step(&self, millis: i64) {
        let time = self.now().unix_millis().saturating_add_signed(millis);
        let time = Moment::from_unix_millis(time).unwrap_or_default();
        *self.trusted.lock() = TrustedTime::new(time, self.source.uptime());
        tracing::warn!("the referee now follows the system's clock again");
    }
}

/// The last time of day that was trusted, and the uptime at that moment.
#[derive(Debug)]
struct TrustedTime {
    time: Moment,
    uptime: Duration,
    /// The uptime at which the current step was first seen.
    step_seen: Option<Duration>,
}

impl TrustedTime {
    fn new(time: Moment, uptime: Duration) -> Self {
        Self { time, uptime, step_seen: None }
    }

    fn time_at(&self, uptime: Duration) -> Moment {
        self.time.after(uptime.saturating_sub(self.uptime))
    }

    fn compare(&mut self, system: Moment, uptime: Duration) -> Option<ClockStep> {
        let ours = self.time_at(uptime);
        let millis = system.unix_millis() as i64 - ours.unix_millis() as i64;
        if u128::from(millis.unsigned_abs()) < MIN_STEP.as_millis() {
            *self = Self::new(system, uptime);
            return None;
        }
        let step_seen = *self.step_seen.get_or_insert_with(|| {
            tracing::warn!(
                "the system's clock has jumped from {ours} to {system}; the referee keeps its own \
                 time, and follows the new one if it lasts for {} minutes",
                STEP_ACCEPTED_AFTER.as_secs() / 60
            );
            uptime
        });
        Some(ClockStep {
            millis,
            has_lasted: uptime.saturating_sub(step_seen) >= STEP_ACCEPTED_AFTER,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: u64 = 1_000_000;

    /// Compares the clocks at each pair of monotonic and system seconds, and returns our own time.
    fn run(readings: &[(u64, u64)]) -> Vec<(u64, Option<ClockStep>)> {
        let moment = |seconds| Moment::from_unix_millis(seconds * 1000).unwrap();
        let mut trusted = TrustedTime::new(moment(START), Duration::ZERO);
        let read = |&(monotonic, system): &(u64, u64)| {
            let uptime = Duration::from_secs(monotonic);
            let step = trusted.compare(moment(system), uptime);
            (trusted.time_at(uptime).unix_millis() / 1000 - START, step)
        };
        readings.iter().map(read).collect()
    }

    #[test]
    fn a_small_adjustment_is_followed_at_once() {
        assert_eq!(run(&[(10, START + 11), (20, START + 20)]), [(11, None), (20, None)]);
    }

    #[test]
    fn a_step_is_ignored_until_it_has_lasted() {
        let back = |has_lasted| Some(ClockStep { millis: -3_600_000, has_lasted });
        let readings = [10, 309, 310].map(|seconds| (seconds, START + seconds - 3600));
        assert_eq!(run(&readings), [(10, back(false)), (309, back(false)), (310, back(true))]);
    }

    #[test]
    fn a_step_that_is_undone_is_forgotten() {
        let ahead = Some(ClockStep { millis: 90_000, has_lasted: false });
        let readings = [(10, START + 100), (20, START + 20), (400, START + 490)];
        assert_eq!(run(&readings), [(10, ahead), (20, None), (400, ahead)]);
    }
}
