//! What goes to standard error: errors, notes and progress.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use replay2048_record::text::printable;

use crate::failure::{Exit, Failure};

/// Prints a line on standard error, with its control characters escaped.
pub(crate) fn message(text: impl Display) {
    // If standard error cannot be written, there is nowhere to report that.
    let _ = io::stderr().write_all(format!("{}\n", printable(&text.to_string())).as_bytes());
}

pub(crate) fn error(text: impl Display) {
    message(format_args!("error: {text}"));
}

/// Prints a failure, and returns its exit code.
pub(crate) fn report(failure: Failure) -> Exit {
    error(failure.message);
    failure.exit
}

/// Prints a note about a file.
pub(crate) fn note(file: &Path, text: impl Display) {
    message(format_args!("note: {}: {text}", file.display()));
}

/// Prints what a format cannot hold, if anything.
pub(crate) fn note_losses(what: impl Display, losses: &[&str]) {
    if !losses.is_empty() {
        message(format_args!("note: {what} cannot hold {}", losses.join(", ")));
    }
}

/// Makes a progress bar, which is shown only on a terminal and is cleared when it ends.
pub(crate) fn progress(total: usize, unit: &str) -> ProgressBar {
    let template = format!("{{bar:30}} {{human_pos}}/{{human_len}} {unit}, {{elapsed}} so far");
    let bar =
        ProgressBar::with_draw_target(Some(total as u64), ProgressDrawTarget::stderr_with_hz(10))
            .with_style(ProgressStyle::with_template(&template).expect("the template is fixed"))
            .with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}

/// Advances a bar whose total is only an estimate, since one archive may hold many entries.
pub(crate) fn advance(bar: &ProgressBar) {
    // Even a hidden bar reads the clock, and estimates the time that is left.
    if bar.is_hidden() {
        return;
    }
    bar.inc(1);
    if bar.length() < Some(bar.position()) {
        bar.set_length(bar.position());
    }
}
