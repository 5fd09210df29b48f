//! Playing a replay by the clock.

use std::time::Duration;

use cursive::event::Event;
use replay2048_record::pace;

use super::board::FRAME;

/// Speeds are powers of two, from a quarter to 2,048 times.
const DOUBLINGS: std::ops::RangeInclusive<i32> = -2..=11;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Heading {
    Forwards,
    Backwards,
}

impl Heading {
    /// The nearest of `stops` that lies this way.
    pub(crate) fn nearest(
        self,
        at: usize,
        stops: impl IntoIterator<Item = usize>,
    ) -> Option<usize> {
        match self {
            Self::Forwards => stops.into_iter().filter(|&stop| stop > at).min(),
            Self::Backwards => stops.into_iter().filter(|&stop| stop < at).max(),
        }
    }
}

/// It runs over positions from 0 to a last one. `pause` gives the recorded milliseconds after each.
pub(crate) struct Playback {
    heading: Option<Heading>,
    doublings: i32,
    is_recorded_pace: bool,
    /// When the present position was reached.
    since: Duration,
}

impl Playback {
    pub(crate) fn new(is_timed: bool) -> Self {
        Self { heading: None, doublings: 0, is_recorded_pace: is_timed, since: Duration::ZERO }
    }

    /// The legend's word for Space.
    pub(crate) fn space_does(&self) -> &'static str {
        if self.heading.is_some() { "stop" } else { "play" }
    }

    /// Whether moves come too fast for a slide to be seen.
    pub(crate) fn is_hurrying(&self) -> bool {
        self.heading.is_some() && self.doublings > 1
    }

    /// Obeys a key that plays, stops or changes the speed, and gives the position to go on from.
    pub(crate) fn on_event(
        &mut self,
        event: &Event,
        at: usize,
        last: usize,
        now: Duration,
    ) -> usize {
        let heading = self.heading;
        let mut play = |heading| {
            (self.heading, self.since) = (Some(heading), now);
            match heading {
                Heading::Forwards if at == last => 0,
                Heading::Backwards if at == 0 => last,
                _ => at,
            }
        };
        match (event, heading) {
            (Event::Char(' '), None) | (Event::Char('r'), Some(Heading::Backwards)) => {
                return play(Heading::Forwards);
            }
            (Event::Char('r'), _) => return play(Heading::Backwards),
            (Event::Char(' '), Some(_)) => self.stop(),
            (Event::Char('+' | '='), _) => self.change_speed(1, now),
            (Event::Char('-' | '_'), _) => self.change_speed(-1, now),
            _ => {}
        }
        at
    }

    pub(crate) fn stop(&mut self) {
        self.heading = None;
    }

    fn change_speed(&mut self, doublings: i32, now: Duration) {
        self.doublings = (self.doublings + doublings).clamp(*DOUBLINGS.start(), *DOUBLINGS.end());
        self.since = now;
    }

    pub(crate) fn switch_pace(&mut self, now: Duration) {
        (self.is_recorded_pace, self.since) = (!self.is_recorded_pace, now);
    }

    fn speed(&self) -> f64 {
        2f64.powi(self.doublings)
    }

    /// The next position and when it is due, unless playback is stopped or at its end.
    fn next(
        &self,
        at: usize,
        last: usize,
        pause: impl Fn(usize) -> Option<u32>,
    ) -> Option<(usize, Duration)> {
        let next = match self.heading? {
            Heading::Forwards => Some(at + 1).filter(|&next| next <= last)?,
            Heading::Backwards => at.checked_sub(1)?,
        };
        let recorded = self.is_recorded_pace.then(|| pause(at.min(next))).flatten();
        let seconds = f64::from(pace::pause_millis(recorded)) / 1000.0;
        Some((next, self.since + Duration::from_secs_f64(seconds / self.speed())))
    }

    /// The position that playback has reached by `now`.
    pub(crate) fn advance(
        &mut self,
        mut at: usize,
        last: usize,
        pause: impl Fn(usize) -> Option<u32>,
        now: Duration,
    ) -> usize {
        loop {
            match self.next(at, last, &pause) {
                Some((next, due)) if due <= now => (at, self.since) = (next, due),
                Some(_) => return at,
                None => {
                    self.stop();
                    return at;
                }
            }
        }
    }

    pub(crate) fn next_frame(
        &self,
        at: usize,
        last: usize,
        pause: impl Fn(usize) -> Option<u32>,
        now: Duration,
    ) -> Option<Duration> {
        self.next(at, last, pause).map(|(_, due)| due.max(now + FRAME))
    }

    pub(crate) fn describe(&self) -> String {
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
