//! What a command prints: results on standard output, and all else through [`crate::stderr`].

use std::fmt::Display;
use std::io::{self, Write};

use replay2048_record::text::printable_json;
use serde::Serialize;

use crate::failure::{Failure, Outcome};
pub(crate) use crate::stderr::{error, note, note_losses, progress, remark};

/// Prints a result. Anything in it that came from a user has been made printable.
pub(crate) fn line(text: impl Display) -> Outcome<()> {
    bytes(format!("{text}\n").as_bytes())
}

pub(crate) fn bytes(bytes: &[u8]) -> Outcome<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::trouble(format_args!("standard output: {error}")),
    })
}

pub(crate) fn json(value: &impl Serialize) -> String {
    printable_json(serde_json::to_string(value).expect("rows have only string keys"))
}

/// Two decimals, cut and not rounded, so that the figure shown always agrees with the flag.
pub(crate) fn luck_figure(luck: f64) -> f64 {
    // Adding zero turns a negative zero into a plain one.
    (luck * 100.0).trunc() / 100.0 + 0.0
}
