//! What is printed after the screens have closed.

use std::path::Path;

use replay2048_record::Replay;
use replay2048_record::text::{counted, grouped};

/// What to print after the terminal has been restored.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ExitSummary {
    /// Where the last game was saved, and similar notes.
    pub notes: Vec<String>,
    /// What could not be written, or why a contest could not go on.
    pub failures: Vec<String>,
}

/// The parts of an [`ExitSummary`], collected while the screens run.
#[derive(Default)]
pub(crate) struct SummaryBuilder {
    pub(crate) notes: Vec<String>,
    /// Where in the library the last game was saved, unless it also went to an output file.
    pub(crate) last_saved: Option<String>,
    /// Notes on the last write to an output file, including anything that its format left out.
    pub(crate) last_output: Vec<String>,
    /// A reminder that an attempt in a contest was left with its clock running.
    pub(crate) under_way: Option<String>,
    pub(crate) failures: Vec<String>,
}

impl SummaryBuilder {
    pub(crate) fn exit_summary(&self) -> ExitSummary {
        let notes = self.notes.iter().chain(&self.last_output).chain(&self.last_saved);
        let notes = notes.chain(&self.under_way);
        ExitSummary { notes: notes.cloned().collect(), failures: self.failures.clone() }
    }
}

pub(crate) fn saved_note(replay: &Replay, path: &Path) -> String {
    let (score, moves) =
        (grouped(replay.claim().unwrap_or(0)), counted(replay.log().moves().len(), "move"));
    format!("Saved {} (score {score}, {moves})", path.display())
}
