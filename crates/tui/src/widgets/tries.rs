//! Showing how the tries at a drill went.

use replay2048_library::words::percent;
use replay2048_library::{DrillResults, Outcome, Tally};

use crate::draw::canvas::{Canvas, Tone};

/// A tally with its rate, such as `7 of 10, 70%`.
pub(crate) fn describe(tally: Tally) -> String {
    format!("{tally}, {}", tally.rate().map_or("–".into(), percent))
}

/// Draws a symbol for each try that fits in a row, with the newest on the right.
pub(crate) fn draw_latest(area: &Canvas, y: usize, results: &DrillResults) {
    let left = area.print(0, y, Tone::Muted, "Tries") + 1;
    for (x, (_, outcome)) in (left..area.width()).rev().zip(results.tries.iter().rev()) {
        let (tone, sign) = match outcome {
            Outcome::Success => (Tone::Good, "✓"),
            Outcome::Abandoned => (Tone::Muted, "–"),
            _ => (Tone::Bad, "✗"),
        };
        area.print(x, y, tone, sign);
    }
}
