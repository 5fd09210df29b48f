//! What a command prints: results on standard output, and all else through [`crate::stderr`].

use std::fmt::Display;
use std::io::{self, Write};

pub(crate) use replay2048_report::json;

use crate::failure::{Failure, Outcome};
pub(crate) use crate::stderr::{advance, error, note, note_losses, progress, remark};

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
