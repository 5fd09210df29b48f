//! Encodes a game as JSON for a page's script. `web/viewer/game.js` decodes it.

use replay2048_core::Rules;
use replay2048_record::{pace, text};
use serde::Serialize;
use serde_json::{Value, json};

use super::printable_lines;
use crate::clip::Excerpt;

/// The number of moves between stored positions. To seek, the page replays at most this many.
const STRIDE: usize = 1024;
const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

pub(super) fn embedded(excerpt: &Excerpt) -> String {
    embedded_json(&describe(excerpt))
}

/// JSON that is safe inside a `script` element.
pub(super) fn embedded_json(value: &impl Serialize) -> String {
    // Both `</script>` and `<!--` start with `<`, which JSON has only inside strings, where it can
    // be escaped.
    text::json(value).replace('<', "\\u003c")
}

fn describe(excerpt: &Excerpt) -> Value {
    let Excerpt { timeline, from, to, speed } = *excerpt;
    let replay = timeline.replay();
    let variant = replay.log().variant();
    let checkpoints = (from..=to)
        .step_by(STRIDE)
        .map(|at| timeline.seek(at))
        .map(|game| json!({ "cells": game.board().exponents(), "score": game.score() }));
    let milestones =
        timeline.milestones().iter().filter(|milestone| excerpt.contains(milestone.at));
    let milestones = milestones
        .map(|milestone| json!({ "at": milestone.at, "exponent": milestone.tile.ilog2() }));
    let bookmarks = replay.bookmarks().iter().filter(|bookmark| excerpt.contains(bookmark.at));
    let bookmarks = bookmarks
        .map(|bookmark| json!({ "at": bookmark.at, "note": printable_lines(&bookmark.note) }));
    let turns = timeline.steps(from).take(excerpt.moves()).map(|step| {
        let (direction, spawn) = (step.turn.direction, step.turn.spawn);
        (spawn.cell() as u32) << 3 | u32::from(spawn.tile() == 4) << 2 | direction as u32
    });
    json!({
        "rows": variant.size().rows(),
        "columns": variant.size().columns(),
        "scoresMoves": variant.rules() == Rules::Moves,
        "from": from,
        "to": to,
        "speed": speed,
        "stride": STRIDE,
        "checkpoints": checkpoints.collect::<Value>(),
        "milestones": milestones.collect::<Value>(),
        "bookmarks": bookmarks.collect::<Value>(),
        "turns": packed(turns),
        "pauses": replay.is_timed().then(|| packed((from..to).map(|at| excerpt.pause(at)))),
        "untimedPause": pace::UNTIMED_MILLIS,
    })
}

/// Encodes numbers below 4,096 as two base-64 digits each.
fn packed(numbers: impl Iterator<Item = u32>) -> String {
    let digits = numbers.flat_map(|number| [number / 64, number % 64]);
    digits.map(|digit| char::from(DIGITS[digit as usize])).collect()
}
