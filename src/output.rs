//! Results go to standard output or a file; errors and progress go to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use replay2048_record::text::{printable, printable_json};
use replay2048_record::{Overwrite, write_file};
use serde::Serialize;

use crate::failure::{Failure, Outcome};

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

pub(crate) fn remark(text: impl Display) {
    // With standard error gone, there is nowhere left to say so.
    let _ = io::stderr().write_all(format!("{}\n", printable(&text.to_string())).as_bytes());
}

pub(crate) fn error(text: impl Display) {
    remark(format_args!("error: {text}"));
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

/// The `--force` flag, which guards every file that a command writes.
#[derive(clap::Args, Clone, Copy)]
pub(crate) struct Force {
    /// Overwrite a file that is already there
    #[arg(long, short)]
    force: bool,
}

impl Force {
    pub(crate) fn overwrite(self) -> Overwrite {
        if self.force { Overwrite::Replace } else { Overwrite::Refuse }
    }

    /// Fails early, before a long job or a whole game is spent on a file that cannot be written.
    pub(crate) fn check(self, path: &Path) -> Outcome<()> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        if path == Path::new("-") {
            Ok(())
        } else if path.is_dir() {
            Err(Failure::trouble_with(path, "is a folder"))
        } else if !self.force && path.symlink_metadata().is_ok() {
            Err(Failure::trouble_with(path, "already exists; --force overwrites it"))
        } else if folder.is_some_and(|folder| !folder.is_dir()) {
            Err(Failure::trouble_with(path, "its folder does not exist"))
        } else {
            Ok(())
        }
    }

    /// Writes a file, or standard output for `-`.
    pub(crate) fn write(self, path: &Path, contents: &[u8]) -> Outcome<()> {
        if path == Path::new("-") {
            return bytes(contents);
        }
        self.check(path)?;
        write_file(path, contents, self.overwrite()).map_err(|error| {
            Failure::trouble_with(path, format_args!("cannot be written: {error}"))
        })
    }
}
