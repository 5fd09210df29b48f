//! What is printed after the screens have closed.

use std::path::Path;

use replay2048_record::Replay;
use replay2048_record::text::{counted, grouped};

/// What to tell the user once the terminal is theirs again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ExitSummary {
    /// Where the last game went, and the like.
    pub notes: Vec<String>,
    /// What could not be written, or why a contest could not go on.
    pub failures: Vec<String>,
}

/// The parts of a [`ExitSummary`], as they gather.
#[derive(Default)]
pub(crate) struct Summary {
    pub(crate) notes: Vec<String>,
    /// Where in the library the last game went, unless it also went to an output file.
    pub(crate) last_saved: Option<String>,
    /// The last write to an output file, and anything that it left out.
    pub(crate) last_output: Vec<String>,
    /// That an attempt in a contest was left with its clock running.
    pub(crate) under_way: Option<String>,
    pub(crate) failures: Vec<String>,
}

impl Summary {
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
