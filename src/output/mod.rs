//! What a command prints: results on standard output, and all else on standard error.

pub(crate) mod confirm;
#[cfg(feature = "serve")]
pub(crate) mod consent;
#[cfg(feature = "serve")]
pub(crate) mod qr;
#[cfg(feature = "serve")]
pub(crate) mod restore;
pub(crate) mod season;
mod stderr;
pub(crate) mod table;
#[cfg(feature = "serve")]
pub(crate) mod terms;

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) use replay2048_record::text::json;

pub(crate) use self::stderr::{advance, error, message, note, note_losses, progress, report};
use crate::failure::{Failure, Outcome};

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Prints a line on standard output. The caller must already have escaped any untrusted text in it.
pub(crate) fn line(text: impl Display) -> Outcome<()> {
    bytes(format!("{text}\n").as_bytes())
}

/// Writes to standard output. A closed pipe, as `head` leaves, is not an error. The rest of the
/// output is dropped, so that the command can finish its work and return the right exit code.
pub(crate) fn bytes(bytes: &[u8]) -> Outcome<()> {
    if is_closed() {
        return Ok(());
    }
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            IS_CLOSED.store(true, Ordering::Relaxed);
            Ok(())
        }
        written => {
            written.map_err(|error| Failure::error(format_args!("standard output: {error}")))
        }
    }
}

/// Whether standard output has been closed. A long job that only prints may then stop.
pub(crate) fn is_closed() -> bool {
    IS_CLOSED.load(Ordering::Relaxed)
}

/// Says what a command has done: as JSON, or in words that may hold users' text.
pub(crate) fn report_done(
    is_json: bool,
    row: &impl serde::Serialize,
    words: String,
) -> Outcome<()> {
    if is_json { line(json(row)) } else { line(replay2048_record::text::printable(&words)) }
}
