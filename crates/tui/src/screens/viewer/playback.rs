//! Playing a replay by the clock.

use std::time::Duration;

use replay2048_record::{Timeline, pace};

use crate::widgets::board::FRAME;

/// Speeds are powers of two, from a quarter to 2,048 times.
const DOUBLINGS: std::ops::RangeInclusive<i32> = -2..=11;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Heading {
    Forwards,
    Backwards,
}

pub(super) struct Playback {
    heading: Option<Heading>,
    doublings: i32,
    is_recorded_pace: bool,
    /// When the present position was reached.
    since: Duration,
}

impl Playback {
    pub(super) fn new(is_timed: bool) -> Self {
        Self { heading: None, doublings: 0, is_recorded_pace: is_timed, since: Duration::ZERO }
    }

    pub(super) fn heading(&self) -> Option<Heading> {
        self.heading
    }

    /// Whether moves come too fast for a slide to be seen.
    pub(super) fn is_hurrying(&self) -> bool {
        self.heading.is_some() && self.doublings > 1
    }

    pub(super) fn start(&mut self, heading: Heading, now: Duration) {
        (self.heading, self.since) = (Some(heading), now);
    }

    pub(super) fn stop(&mut self) {
        self.heading = None;
    }

    pub(super) fn change_speed(&mut self, doublings: i32, now: Duration) {
        self.doublings = (self.doublings + doublings).clamp(*DOUBLINGS.start(), *DOUBLINGS.end());
        self.since = now;
    }

    pub(super) fn switch_pace(&mut self, now: Duration) {
        (self.is_recorded_pace, self.since) = (!self.is_recorded_pace, now);
    }

    fn speed(&self) -> f64 {
        2f64.powi(self.doublings)
    }

    /// The next position and when it is due, unless playback is stopped or at its end.
    fn next(&self, timeline: &Timeline, at: usize) -> Option<(usize, Duration)> {
        let next = match self.heading? {
            Heading::Forwards => Some(at + 1).filter(|&next| next <= timeline.moves())?,
            Heading::Backwards => at.checked_sub(1)?,
        };
        let recorded = timeline.replay().time(at.min(next)).filter(|_| self.is_recorded_pace);
        let seconds = f64::from(pace::pause_millis(recorded)) / 1000.0;
        Some((next, self.since + Duration::from_secs_f64(seconds / self.speed())))
    }

    /// The position that playback has reached by `now`.
    pub(super) fn advance(&mut self, timeline: &Timeline, mut at: usize, now: Duration) -> usize {
        loop {
            match self.next(timeline, at) {
                Some((next, due)) if due <= now => (at, self.since) = (next, due),
                Some(_) => return at,
                None => {
                    self.stop();
                    return at;
                }
            }
        }
    }

    pub(super) fn next_frame(
        &self,
        timeline: &Timeline,
        at: usize,
        now: Duration,
    ) -> Option<Duration> {
        self.next(timeline, at).map(|(_, due)| due.max(now + FRAME))
    }

    pub(super) fn describe(&self) -> String {
        let sign = match self.heading {
            Some(Heading::Forwards) => '▶',
            Some(Heading::Backwards) => '◀',
            None => '‖',
        };
        if self.is_recorded_pace {
            format!("{sign} {}×", self.speed())
        } else {
            format!("{sign} {}/s", self.speed() * 1000.0 / f64::from(pace::UNTIMED_MILLIS))
        }
    }
}
