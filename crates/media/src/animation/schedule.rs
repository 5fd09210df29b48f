//! Which positions a GIF shows, and for how long.

use std::time::Duration;

use replay2048_record::text::{clock, grouped};

use super::encoder::MIN_DELAY;
use crate::clip::Excerpt;

/// The longest that a GIF lasts at speed 1. At speed 2 the limit is halved, so that `--speed` still
/// shortens a long game.
const MAX_MILLIS: f64 = 60_000.0;
const MAX_POSITIONS: usize = 1000;
/// The limit on the cells of all positions together. With it, a large board usually fits the size
/// limit at the first try.
const MAX_CELLS: usize = 30_000;
const MAX_ANIMATED_MOVES: usize = 300;
/// How long the last position is shown, in hundredths of a second.
const FINAL_HOLD: u16 = 300;

/// One position that the GIF shows.
pub(super) struct Keyframe {
    pub(super) at: usize,
    /// How long it is shown, in hundredths of a second. This is at least [`MIN_DELAY`].
    pub(super) delay: u16,
}

pub(super) struct Schedule<'a> {
    pub(super) excerpt: &'a Excerpt<'a>,
    pub(super) is_animated: bool,
    /// The number of moves from one keyframe to the next.
    stride: usize,
    /// The requested speed, or a higher one if the GIF would otherwise be too long.
    speed: f64,
    millis: f64,
}

impl<'a> Schedule<'a> {
    pub(super) fn new(excerpt: &'a Excerpt<'a>) -> Self {
        let recorded_millis = total_millis(excerpt, excerpt.from, excerpt.to);
        let max_millis = MAX_MILLIS / excerpt.speed;
        let speed = excerpt.speed.max(recorded_millis / max_millis);
        let millis = recorded_millis / speed;
        let max_frames = (millis / 10.0).round() as usize / usize::from(MIN_DELAY);
        let max_positions = MAX_POSITIONS.min(MAX_CELLS / excerpt.size().cells());
        let stride = excerpt.moves().div_ceil(max_frames.clamp(1, max_positions)).max(1);
        let is_animated = stride == 1 && excerpt.moves() <= MAX_ANIMATED_MOVES;
        Self { excerpt, is_animated, stride, speed, millis }
    }

    /// Cuts the detail, after a file came out at `excess` times the size limit. Returns `false` if
    /// nothing is left to cut.
    pub(super) fn reduce(&mut self, excess: f64) -> bool {
        // Positions that are further apart differ more, so each takes a few more bytes.
        const MARGIN: f64 = 1.05;
        if self.is_animated {
            self.is_animated = false;
        } else if self.stride < self.excerpt.moves() {
            self.stride = (self.stride as f64 * excess * MARGIN).ceil() as usize;
        } else {
            return false;
        }
        true
    }

    pub(super) fn keyframes(&self) -> impl Iterator<Item = Keyframe> {
        let Excerpt { from, to, .. } = *self.excerpt;
        // The rounding error of one delay is carried into the next, so the total length stays
        // right.
        let mut remainder = 0.0;
        let moving = (from..to).step_by(self.stride).map(move |at| {
            remainder +=
                total_millis(self.excerpt, at, to.min(at + self.stride)) / self.speed / 10.0;
            let delay = (remainder.round() as u16).max(MIN_DELAY);
            remainder -= f64::from(delay);
            Keyframe { at, delay }
        });
        moving.chain([Keyframe { at: to, delay: FINAL_HOLD }])
    }

    pub(super) fn notices(&self) -> impl Iterator<Item = String> {
        let length = clock(Duration::from_secs(self.millis.round() as u64 / 1000));
        let sped_up = (self.speed > self.excerpt.speed)
            .then(|| format!("it is sped up to last {length}; a shorter range keeps the pace"));
        let thinned = (self.stride > 1)
            .then(|| format!("it is thinned to one move in every {}", grouped(self.stride as u64)));
        thinned.into_iter().chain(sped_up)
    }
}

fn total_millis(excerpt: &Excerpt, from: usize, to: usize) -> f64 {
    (from..to).map(|at| u64::from(excerpt.pause(at))).sum::<u64>() as f64
}
