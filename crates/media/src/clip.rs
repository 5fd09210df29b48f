//! The part of a game to render, and its speed.

use std::ops::RangeInclusive;

use replay2048_core::Size;
use replay2048_record::{Rejection, Timeline, pace};

use crate::Error;

/// Which part of a game to show, and how fast. The default is all of it at speed 1.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Clip {
    range: Option<(usize, usize)>,
    speed: f64,
}

impl Default for Clip {
    fn default() -> Self {
        Self { range: None, speed: 1.0 }
    }
}

impl Clip {
    /// The [speeds](Clip::speed) that can be rendered.
    pub const SPEEDS: RangeInclusive<f64> = 0.01..=10_000.0;

    /// Shows only the positions from the one after `from` moves to the one after `to` moves, both
    /// included.
    pub fn range(self, from: usize, to: usize) -> Self {
        Self { range: Some((from, to)), ..self }
    }

    /// Multiplies the pace by a number from 0.01 to 10,000.
    ///
    /// Speed 1 is the recorded pace, with each pause kept between 20 ms and 2 s. Moves that have no
    /// time play at four a second.
    pub fn speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    /// Checks the clip against a game.
    pub(crate) fn of<'a>(&self, timeline: &'a Timeline) -> Result<Excerpt<'a>, Error> {
        let moves = timeline.moves();
        let (from, to) = self.range.unwrap_or((0, moves));
        if from > to {
            return Err(Error::Backwards { from, to });
        }
        if to > moves {
            return Err(Error::PastTheEnd { to, moves });
        }
        if !Self::SPEEDS.contains(&self.speed) {
            return Err(Error::Speed(self.speed));
        }
        Ok(Excerpt { timeline, from, to, speed: self.speed })
    }
}

/// A [`Clip`] that has been checked against its game.
pub(crate) struct Excerpt<'a> {
    pub(crate) timeline: &'a Timeline,
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) speed: f64,
}

impl<'a> Excerpt<'a> {
    pub(crate) fn whole(timeline: &'a Timeline) -> Self {
        Self { timeline, from: 0, to: timeline.moves(), speed: 1.0 }
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.moves() == self.timeline.moves()
    }

    pub(crate) fn moves(&self) -> usize {
        self.to - self.from
    }

    pub(crate) fn size(&self) -> Size {
        self.timeline.end().board().size()
    }

    pub(crate) fn contains(&self, at: usize) -> bool {
        (self.from..=self.to).contains(&at)
    }

    /// How many milliseconds the position after `at` moves is shown for, at speed 1.
    pub(crate) fn pause(&self, at: usize) -> u32 {
        pace::pause_millis(self.timeline.replay().time(at))
    }

    /// A notice that says why the replay fails verification, if it does.
    pub(crate) fn rejection_notice(&self) -> Option<String> {
        match self.timeline.verdict().err()? {
            Rejection::IllegalMove(fault) if self.to == self.timeline.moves() => {
                Some(format!("it stops early, because {fault}"))
            }
            rejection => Some(format!("the replay is rejected: {rejection}")),
        }
    }
}
