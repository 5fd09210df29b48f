//! Asking an organiser before a step that loses something.

use replay2048_referee::{Error, Played};

use super::confirm::accept_loss;
use crate::failure::Outcome;

/// Makes a change. If it would discard attempts, this asks first, unless `is_forced`.
pub(crate) fn with_consent<T>(
    is_forced: bool,
    change: impl Fn(Played) -> Result<T, Error>,
) -> Outcome<T> {
    let loss = match change(if is_forced { Played::Discard } else { Played::Keep }) {
        Err(
            loss @ (Error::WouldVoid { .. } | Error::WouldDelete { .. } | Error::WouldErase { .. }),
        ) => loss,
        outcome => return Ok(outcome?),
    };
    accept_loss(loss)?;
    Ok(change(Played::Discard)?)
}
