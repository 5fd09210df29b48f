//! What goes to standard error: errors, notes and progress.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use replay2048_record::text::printable;

use crate::failure::{Exit, Failure};

pub(crate) fn remark(text: impl Display) {
    // With standard error gone, there is nowhere left to say so.
    let _ = io::stderr().write_all(format!("{}\n", printable(&text.to_string())).as_bytes());
}

pub(crate) fn error(text: impl Display) {
    remark(format_args!("error: {text}"));
}

/// Tells the user of a failure, and gives its exit code.
pub(crate) fn report(failure: Failure) -> Exit {
    error(failure.message);
    failure.exit
}

pub(crate) fn note(file: &Path, text: impl Display) {
    remark(format_args!("note: {}: {text}", file.display()));
}

pub(crate) fn note_losses(what: impl Display, losses: &[&str]) {
    if !losses.is_empty() {
        remark(format_args!("note: {what} cannot hold {}", losses.join(", ")));
    }
}

/// A bar that shows only on a terminal, and clears itself.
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

/// Counts one more, where the total is only a guess: an archive turns out to be many entries.
pub(crate) fn advance(bar: &ProgressBar) {
    bar.inc(1);
    if bar.length() < Some(bar.position()) {
        bar.set_length(bar.position());
    }
}
