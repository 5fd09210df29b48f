//! The game as a page's script reads it. `web/viewer/game.js` is the other half.

use replay2048_core::Rules;
use replay2048_record::pace;
use serde_json::{Value, json};

use super::printable_lines;
use crate::clip::Excerpt;

/// Moves between stored positions: the page plays at most this many to seek.
const STRIDE: usize = 1024;
const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// JSON that is safe inside a `script` element.
pub(super) fn embedded(excerpt: &Excerpt) -> String {
    // Both `</script>` and `<!--` start with this, and JSON has it only inside strings.
    describe(excerpt).to_string().replace('<', "\\u003c")
}

fn describe(excerpt: &Excerpt) -> Value {
    let Excerpt { timeline, from, to, speed } = *excerpt;
    let replay = timeline.replay();
    let variant = replay.log().variant();
    let checkpoints = (from..=to)
        .step_by(STRIDE)
        .map(|at| timeline.seek(at))
        .map(|game| json!({ "cells": game.board().exponents(), "score": game.score() }));
    let milestones = timeline.milestones().iter().filter(|it| excerpt.contains(it.at));
    let milestones = milestones.map(|it| json!({ "at": it.at, "exponent": it.tile.ilog2() }));
    let bookmarks = replay.bookmarks().iter().filter(|it| excerpt.contains(it.at));
    let bookmarks = bookmarks.map(|it| json!({ "at": it.at, "note": printable_lines(&it.note) }));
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

/// Numbers below 4,096, as two digits each.
fn packed(numbers: impl Iterator<Item = u32>) -> String {
    let digits = numbers.flat_map(|number| [number / 64, number % 64]);
    digits.map(|digit| char::from(DIGITS[digit as usize])).collect()
}
