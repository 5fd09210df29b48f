//! What a command prints: results on standard output, and all else on standard error.

pub(crate) mod confirm;
#[cfg(feature = "serve")]
pub(crate) mod qr;
#[cfg(feature = "serve")]
pub(crate) mod restore;
mod stderr;
pub(crate) mod table;

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) use replay2048_record::text::json;

pub(crate) use self::stderr::{advance, error, note, note_losses, progress, remark, report};
use crate::failure::{Failure, Outcome};

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Prints a result. Anything in it that came from a user has been made printable.
pub(crate) fn line(text: impl Display) -> Outcome<()> {
    bytes(format!("{text}\n").as_bytes())
}

/// A reader that has left, as `head` does, is no error: the rest of the output is dropped, so the
/// command finishes its work and its exit code stays true.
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
            written.map_err(|error| Failure::trouble(format_args!("standard output: {error}")))
        }
    }
}

/// Whether the reader has left. A long job whose only result is what it prints may then stop.
pub(crate) fn is_closed() -> bool {
    IS_CLOSED.load(Ordering::Relaxed)
}
