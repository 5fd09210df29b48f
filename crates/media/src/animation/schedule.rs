//! Which positions a GIF shows, and for how long.

use std::time::Duration;

use replay2048_record::text::{clock, grouped};

use super::film::SHORTEST_DELAY;
use crate::clip::Excerpt;

/// The longest GIF at speed 1. It is divided by the speed, so that a long game can be sped up too.
const LONGEST_MILLIS: f64 = 60_000.0;
const MOST_POSITIONS: usize = 1000;
/// The cells of all positions together. With this, a large board usually fits the size limit at the first try.
const MOST_CELLS: usize = 30_000;
const MOST_SLIDES: usize = 300;
/// In hundredths of a second.
const FINAL_HOLD: u16 = 300;

/// One position on screen.
pub(super) struct Shot {
    pub(super) at: usize,
    /// In hundredths of a second, and at least [`SHORTEST_DELAY`].
    pub(super) delay: u16,
}

pub(super) struct Schedule<'a> {
    pub(super) excerpt: &'a Excerpt<'a>,
    pub(super) slides: bool,
    /// Moves from one shot to the next.
    stride: usize,
    /// The speed asked for, or a higher one that keeps the length watchable.
    speed: f64,
    millis: f64,
}

impl<'a> Schedule<'a> {
    pub(super) fn new(excerpt: &'a Excerpt<'a>) -> Self {
        let paced = pauses(excerpt, excerpt.from, excerpt.to);
        let longest = LONGEST_MILLIS / excerpt.speed;
        let speed = excerpt.speed.max(paced / longest);
        let millis = paced / speed;
        let room = (millis / 10.0).round() as usize / usize::from(SHORTEST_DELAY);
        let affordable = MOST_POSITIONS.min(MOST_CELLS / excerpt.size().cells());
        let stride = excerpt.moves().div_ceil(room.clamp(1, affordable)).max(1);
        let slides = stride == 1 && excerpt.moves() <= MOST_SLIDES;
        Self { excerpt, slides, stride, speed, millis }
    }

    /// Shows less, after a file came out `excess` times its limit. False if nothing is left to cut.
    pub(super) fn economise(&mut self, excess: f64) -> bool {
        // Positions that are further apart differ more, so each costs a little more.
        const MARGIN: f64 = 1.05;
        if self.slides {
            self.slides = false;
        } else if self.stride < self.excerpt.moves() {
            self.stride = (self.stride as f64 * excess * MARGIN).ceil() as usize;
        } else {
            return false;
        }
        true
    }

    pub(super) fn shots(&self) -> impl Iterator<Item = Shot> {
        let Excerpt { from, to, .. } = *self.excerpt;
        // What rounding took from one delay goes to the next, so the whole keeps its length.
        let mut owed = 0.0;
        let moving = (from..to).step_by(self.stride).map(move |at| {
            owed += pauses(self.excerpt, at, to.min(at + self.stride)) / self.speed / 10.0;
            let delay = (owed.round() as u16).max(SHORTEST_DELAY);
            owed -= f64::from(delay);
            Shot { at, delay }
        });
        moving.chain([Shot { at: to, delay: FINAL_HOLD }])
    }

    pub(super) fn notices(&self) -> impl Iterator<Item = String> {
        let length = clock(Duration::from_secs(self.millis.round() as u64 / 1000));
        let hurried = (self.speed > self.excerpt.speed)
            .then(|| format!("it is sped up to last {length}; a shorter range keeps the pace"));
        let thinned = (self.stride > 1)
            .then(|| format!("it is thinned to one move in every {}", grouped(self.stride as u64)));
        thinned.into_iter().chain(hurried)
    }
}

fn pauses(excerpt: &Excerpt, from: usize, to: usize) -> f64 {
    (from..to).map(|at| u64::from(excerpt.pause(at))).sum::<u64>() as f64
}
