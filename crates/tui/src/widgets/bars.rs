//! The rows at the top and bottom of every screen.

use replay2048_media::trust;
use replay2048_record::Replay;
use unicode_width::UnicodeWidthStr;

use super::text_field::TextField;
use crate::draw::canvas::{Canvas, Tone, wrapped};

/// Something to show above the legend.
pub(crate) enum Message<'a> {
    Line(Tone, String),
    /// A question that waits for a yes or a no.
    Question(String),
    /// A label, and the answer being typed.
    Field(&'static str, &'a TextField),
}

/// Draws the top row: a title, and a status. A long title is cut to leave room for the status.
pub(crate) fn header(canvas: &Canvas, title: &str, tone: Tone, status: &str) {
    let row = canvas.part((1, 0), (canvas.width().saturating_sub(2), 1));
    row.part((0, 0), (row.width().saturating_sub(status.width() + 1), 1)).print(
        0,
        0,
        Tone::Strong,
        title,
    );
    row.print_right(0, tone, status);
}

/// A game's title, such as `ada · 4x4 classic · seed 42`.
pub(crate) fn describe(replay: &Replay) -> String {
    describe_with_origin(replay, &trust::describe_origin(replay.origin()))
}

/// Like [`describe`], with the caller's words for where the game comes from.
pub(crate) fn describe_with_origin(replay: &Replay, origin: &str) -> String {
    let log = replay.log();
    let player = replay.player().map_or(String::new(), |name| format!("{name} · "));
    let target = replay.target().map_or(String::new(), |tile| format!(" · to {tile}"));
    format!("{player}{} · {origin}{target}", log.variant())
}

/// Draws the bottom row: keys and what they do. If they do not all fit, the last one is still kept.
pub(crate) fn legend(canvas: &Canvas, keys: &[(&str, &str)]) {
    const GAP: usize = 2;
    let width = |keys: &[(&str, &str)]| {
        keys.iter().map(|(key, meaning)| key.width() + 1 + meaning.width() + GAP).sum::<usize>()
    };
    let mut keys = keys.to_vec();
    while keys.len() > 1 && width(&keys) > canvas.width() {
        keys.remove(keys.len() - 2);
    }
    let (mut x, y) = ((canvas.width() + GAP).saturating_sub(width(&keys)) / 2, canvas.height() - 1);
    for (key, meaning) in keys {
        x = canvas.print(x, y, Tone::Accent, key) + 1;
        x = canvas.print(x, y, Tone::Muted, meaning) + GAP;
    }
}

/// Writes on the row above the legend, and returns the number of rows used. A long message grows
/// upwards.
pub(crate) fn message(canvas: &Canvas, tone: Tone, text: &str) -> usize {
    const MAX_LINES: usize = 4;
    let mut lines = wrapped(text, canvas.width().saturating_sub(2));
    lines.truncate(MAX_LINES.min(canvas.height().saturating_sub(1)));
    let area = canvas
        .part((0, canvas.height().saturating_sub(1 + lines.len())), (canvas.width(), lines.len()));
    area.erase();
    for (y, line) in lines.iter().enumerate() {
        area.print_centred(y, tone, &format!(" {line} "));
    }
    lines.len()
}

/// Draws each message above the one before it, so that none hides another.
pub(crate) fn stack<'a>(canvas: &Canvas, messages: impl Iterator<Item = Message<'a>>) {
    let mut free = canvas.clone();
    for next in messages {
        let rows = match next {
            Message::Line(tone, text) => message(&free, tone, &text),
            Message::Question(text) => message(&free, Tone::Selected, &text),
            Message::Field(label, field) => {
                let row = free.part((0, free.height().saturating_sub(2)), (free.width(), 1));
                row.erase();
                field.draw(&row, row.print(2, 0, Tone::Accent, label), 0);
                1
            }
        };
        free = free.part((0, 0), free.size().saturating_sub((0, rows)));
    }
}
