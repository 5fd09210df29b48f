//! Playing a replay automatically, at its recorded pace or a fixed one.

use std::time::Duration;

use cursive::event::Event;
use replay2048_record::pace;

use super::board::FRAME;

/// Speeds are powers of two, from a quarter to 2,048 times.
const DOUBLINGS: std::ops::RangeInclusive<i32> = -2..=11;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PlayDirection {
    Forwards,
    Backwards,
}

impl PlayDirection {
    /// The nearest of `stops` in this direction from `at`.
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

/// The state of playback over the positions from 0 to `last`. The methods' `pause` argument gives
/// the recorded milliseconds after each position.
pub(crate) struct Playback {
    direction: Option<PlayDirection>,
    doublings: i32,
    is_recorded_pace: bool,
    /// When the present position was reached.
    since: Duration,
}

impl Playback {
    pub(crate) fn new(is_timed: bool) -> Self {
        Self { direction: None, doublings: 0, is_recorded_pace: is_timed, since: Duration::ZERO }
    }

    /// What Space does at the moment, for the legend.
    pub(crate) fn space_does(&self) -> &'static str {
        if self.direction.is_some() { "stop" } else { "play" }
    }

    /// Whether moves come too fast for a slide to be seen.
    pub(crate) fn is_hurrying(&self) -> bool {
        self.direction.is_some() && self.doublings > 1
    }

    /// Handles a key that plays, stops or changes the speed, and returns the position to go on
    /// from.
    pub(crate) fn on_event(
        &mut self,
        event: &Event,
        at: usize,
        last: usize,
        now: Duration,
    ) -> usize {
        let direction = self.direction;
        let mut play = |direction| {
            (self.direction, self.since) = (Some(direction), now);
            match direction {
                PlayDirection::Forwards if at == last => 0,
                PlayDirection::Backwards if at == 0 => last,
                _ => at,
            }
        };
        match (event, direction) {
            (Event::Char(' '), None) | (Event::Char('r'), Some(PlayDirection::Backwards)) => {
                return play(PlayDirection::Forwards);
            }
            (Event::Char('r'), _) => return play(PlayDirection::Backwards),
            (Event::Char(' '), Some(_)) => self.stop(),
            (Event::Char('+' | '='), _) => self.change_speed(1, now),
            (Event::Char('-' | '_'), _) => self.change_speed(-1, now),
            _ => {}
        }
        at
    }

    pub(crate) fn stop(&mut self) {
        self.direction = None;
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
        let next = match self.direction? {
            PlayDirection::Forwards => Some(at + 1).filter(|&next| next <= last)?,
            PlayDirection::Backwards => at.checked_sub(1)?,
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
        let sign = match self.direction {
            Some(PlayDirection::Forwards) => '▶',
            Some(PlayDirection::Backwards) => '◀',
            None => '‖',
        };
        if self.is_recorded_pace {
            format!("{sign} {}×", self.speed())
        } else {
            format!("{sign} {}/s", self.speed() * 1000.0 / f64::from(pace::UNTIMED_MILLIS))
        }
    }
}
