//! Streams many games to a single output: an episode log or a table of moves.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use replay2048_record::Source;

use super::Args;
use super::inputs::Inputs;
use super::target::Target;
use crate::args::force::Sink;
use crate::failure::{Failure, Outcome};
use crate::input::batch::Batch;
use crate::output;
use crate::process::interrupt;

pub(super) struct OneFile<'a> {
    path: &'a Path,
    batch: &'a Batch,
    sink: Sink<'a>,
    /// Set by Ctrl-C. Without a handler, Ctrl-C would leave a large temporary file behind.
    pub(super) stop: Arc<AtomicBool>,
}

impl<'a> OneFile<'a> {
    pub(super) fn start(args: &'a Args, batch: &'a Batch) -> Outcome<Self> {
        let path = &args.out;
        Inputs::new(&args.replays, batch).check(path)?;
        let is_stream = path == Path::new("-") || path.exists() && !path.is_file();
        let stop = if is_stream { Arc::default() } else { interrupt::watch()? };
        Ok(Self { path, batch, sink: args.force.start(path)?, stop })
    }

    pub(super) fn write(&mut self, bytes: &[u8]) -> Outcome<()> {
        self.check_stop()?;
        match self.sink {
            Sink::Stdout => self.batch.suspend_progress(|| self.sink.write(bytes)),
            Sink::File(..) => self.sink.write(bytes),
        }
    }

    /// Whether the games go to standard output, and that pipe has been closed.
    pub(super) fn is_closed(&self) -> bool {
        matches!(self.sink, Sink::Stdout) && output::is_closed()
    }

    /// Completes the output. If no game was written, an existing file is left unchanged. `contents`
    /// describes what was written, for the final message.
    pub(super) fn finish(self, games: usize, contents: &str) -> Outcome {
        self.check_stop()?;
        let exit = self.batch.finish();
        if games > 0 {
            let is_file = matches!(self.sink, Sink::File(..));
            self.sink.finish()?;
            if is_file {
                output::message(format_args!("{}: {contents}", self.path.display()));
            }
        }
        Ok(exit)
    }

    fn check_stop(&self) -> Outcome<()> {
        if self.stop.load(Ordering::Relaxed) {
            return Err(Failure::at_path(self.path, "stopped, so it was not written"));
        }
        Ok(())
    }
}

/// Fails if OUT holds a replay, even with `--force`. A user who types `convert *.r2048` and forgets
/// OUT would otherwise lose the last of those files.
pub(super) fn refuse_to_overwrite_replay(out: &Path, target: Target) -> Outcome<()> {
    // An existing table of moves is not read, since it may be very large.
    let is_table = matches!(target, Target::Table(_)) && Target::of_path(out) == Some(target);
    let holds_replays = || Source::file(out).entries().iter().any(|entry| entry.open().is_ok());
    if !is_table && out != Path::new("-") && out.is_file() && holds_replays() {
        return Err(Failure::at_path(
            out,
            "holds a replay, so it is not overwritten; the last argument is where to write",
        ));
    }
    Ok(())
}
