//! Saving a game, and keeping it some other way when that fails.

use std::path::PathBuf;

use replay2048_library::{Entry, OutputFile, Recording};
use replay2048_record::Replay;

use crate::context::Context;
use crate::context::exit_summary::saved_note;

/// Saves a game in the library, and in its output file if it has one.
#[derive(Default)]
pub(super) struct Saver {
    output: Option<OutputFile>,
    saved_as: Option<PathBuf>,
}

impl Saver {
    pub(super) fn with_output(output: Option<OutputFile>) -> Self {
        Self { output, saved_as: None }
    }

    /// The saver for a continued game. If the game has an output file, the player is told whether
    /// it will be updated.
    pub(super) fn resume(entry: &Entry, context: &mut Context) -> Self {
        let Some(output) = OutputFile::recall(&context.library, entry.path()) else {
            return Self::default();
        };
        let path = output.path.display();
        if !output.was_changed() {
            context.show_message(format!("This game is also saved in {path}."));
            return Self::with_output(Some(output));
        }
        let warning = format!("{path} was changed or moved, so it will no longer be updated");
        context.warn(std::slice::from_ref(&warning));
        context.summary.notes.push(format!("note: {warning}"));
        OutputFile::forget(&context.library, entry.path());
        Self::default()
    }

    /// The saver for the game after a restart. It inherits the output file, unless this game is
    /// finished or was continued.
    pub(super) fn for_next_game(&self, is_finished: bool) -> Self {
        Self::with_output(
            self.output.clone().filter(|file| file.is_from_command_line && !is_finished),
        )
    }

    pub(super) fn has_saved(&self) -> bool {
        self.saved_as.is_some()
    }

    /// Links the output file to a game that was just stored, so that the link outlives a crash.
    pub(super) fn link_output(&self, recording: &Recording, context: &Context) {
        if let Some((output, journal)) = self.output.as_ref().zip(recording.journal_path()) {
            // Saving tries again, and reports a failure.
            let _ = output.remember(&context.library, journal);
        }
    }

    /// Reopens a game that was saved, so that a change to it does not start a second entry.
    pub(super) fn reopen(&mut self, recording: &mut Recording, context: &Context) {
        let entry = self.saved_as.take().and_then(|path| context.games().find(&path));
        if let Some(Ok(reopened)) =
            entry.map(|entry| context.games().resume(&entry, (context.host.fresh_seed)()))
        {
            *recording = reopened;
        }
    }

    /// Saves whatever has changed, and returns the game's path in the library.
    pub(super) fn save(
        &mut self,
        recording: &mut Recording,
        context: &mut Context,
    ) -> Option<PathBuf> {
        let replay = recording.to_replay();
        let is_changed = match recording.save() {
            Ok(None) => false,
            Ok(Some(path)) => {
                context.count_towards_bests(recording.timeline());
                let is_finished = recording.timeline().is_finished();
                let hint = if is_finished { "" } else { "; to go on, choose Continue in the menu" };
                context.summary.last_saved = Some(saved_note(&replay, &path) + hint);
                self.saved_as = Some(path);
                true
            }
            Err(error) => {
                let library = context.library.root().display();
                context.fail(format!("Cannot save in {library}: {error}. {}", rescue(recording)));
                true
            }
        };
        // A game in which nothing happened never replaces an existing file.
        if self.output.as_ref().is_some_and(|output| is_changed || !output.path.exists()) {
            self.write_output(&replay, recording.timeline().is_finished(), context);
        }
        self.saved_as.clone()
    }

    fn write_output(&mut self, replay: &Replay, is_finished: bool, context: &mut Context) {
        let Some(output) = &mut self.output else { return };
        let (written, path) = (output.write(replay), output.path.display());
        let mut notes = vec![saved_note(replay, &output.path)];
        match written {
            Ok(losses) => notes.extend(losses.iter().map(|note| format!("note: {note}"))),
            Err(error) => return context.fail(format!("Cannot write {path}: {error}.")),
        }
        if let Some(game) = &self.saved_as {
            if is_finished {
                OutputFile::forget(&context.library, game);
            } else if let Err(error) = output.remember(&context.library, game) {
                notes.push(format!("note: {path} will not be updated if you continue: {error}"));
            }
        }
        (context.summary.last_output, context.summary.last_saved) = (notes, None);
    }
}

/// Saves the game in the temporary folder, or else makes its share code, and returns a sentence
/// that says which.
fn rescue(recording: &Recording) -> String {
    match recording.save_in_temporary_folder() {
        Some(path) => format!("The game is in {}", path.display()),
        None => format!("Its share code is {}", recording.to_replay().to_share_code()),
    }
}
