//! Asking before a step that cannot be undone.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use replay2048_record::text::printable;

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
