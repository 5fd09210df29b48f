//! Asking before a step that cannot be undone.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use replay2048_record::text::printable;

use crate::failure::{Failure, Outcome};

/// Asks a yes-or-no question. Anything but `y` or `yes` means no. Returns `None` if there is no
/// terminal to ask on, because piped input is data and must not be taken for an answer.
pub(crate) fn ask(question: impl Display) -> Option<bool> {
    if !(io::stdin().is_terminal() && io::stderr().is_terminal()) {
        return None;
    }
    write!(io::stderr(), "{} [y/N] ", printable(&question.to_string())).ok()?;
    let mut answer = String::new();
    let is_read = io::stdin().read_line(&mut answer).is_ok();
    if !answer.ends_with('\n') {
        // Ctrl-D leaves the cursor after the question.
        let _ = writeln!(io::stderr());
    }
    Some(is_read && ["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}

/// Asks the user to accept a loss. Fails if they refuse, or if there is no terminal to ask on.
pub(crate) fn accept_loss(loss: impl Display) -> Outcome<()> {
    match ask(format_args!("warning: {loss}. Go on?")) {
        Some(true) => Ok(()),
        Some(false) => Err(Failure::error("nothing was changed")),
        None => Err(Failure::error(format_args!("{loss}; --force does that"))),
    }
}
