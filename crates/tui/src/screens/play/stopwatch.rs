//! The stopwatch that times each move.

use std::time::Duration;

/// A clock that can be stopped. It starts stopped, at zero.
#[derive(Clone, Copy, Default)]
pub(super) struct Stopwatch {
    accumulated: Duration,
    running_since: Option<Duration>,
}

impl Stopwatch {
    pub(super) fn read(self, now: Duration) -> Duration {
        self.accumulated
            + self.running_since.map_or(Duration::ZERO, |since| now.saturating_sub(since))
    }

    pub(super) fn is_running(self) -> bool {
        self.running_since.is_some()
    }

    pub(super) fn set_running(&mut self, is_running: bool, now: Duration) {
        *self = Self { accumulated: self.read(now), running_since: is_running.then_some(now) };
    }
}
