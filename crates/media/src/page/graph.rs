//! The graph of the score over the moves of a game.

use crate::clip::Excerpt;

/// The side of the graph's `viewBox`.
const SIDE: u64 = 1000;
/// The most line segments in a graph. A score never falls, so no peak or dip can hide between
/// samples.
const MAX_SEGMENTS: usize = 200;

/// The points of an SVG line, from the first score at the bottom left to the last at the top right.
pub(super) fn points(excerpt: &Excerpt) -> String {
    let score = |at| excerpt.timeline.seek(at).score();
    let (first, moves) = (score(excerpt.from), excerpt.moves());
    let gain = (score(excerpt.to) - first).max(1);
    let segments = moves.clamp(1, MAX_SEGMENTS);
    let points = (0..=segments).map(|segment| {
        let made = moves * segment / segments;
        let across = (SIDE * made as u64).checked_div(moves as u64);
        let up = SIDE * (score(excerpt.from + made) - first) / gain;
        format!("{},{}", across.unwrap_or(SIDE * segment as u64), SIDE - up)
    });
    points.collect::<Vec<_>>().join(" ")
}
