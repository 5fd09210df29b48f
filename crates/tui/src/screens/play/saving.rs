//! Putting a game away, and rescuing it when that fails.

use std::path::{Path, PathBuf};

use replay2048_record::text::{counted, grouped};
use replay2048_record::{Coding, Overwrite, Recording, Replay, write_file};

use crate::context::Context;

const SAVED: &str = "Saved ";

#[derive(Default)]
pub(super) struct Keeper {
    /// The file asked for on the command line.
    output: Option<(PathBuf, Overwrite)>,
    saved_as: Option<PathBuf>,
}

impl Keeper {
    pub(super) fn with_output(output: Option<(PathBuf, Overwrite)>) -> Self {
        Self { output, ..Self::default() }
    }

    /// A finished game keeps the output file for good.
    pub(super) fn for_next_game(&self, is_finished: bool) -> Self {
        Self { output: self.output.clone().filter(|_| !is_finished), saved_as: None }
    }

    /// Takes a game up again after it was saved, so that a change does not start a second entry.
    pub(super) fn reopen(&mut self, recording: &mut Recording, context: &Context) {
        let entry = self.saved_as.take().and_then(|path| context.library.find(&path));
        if let Some(Ok(reopened)) =
            entry.map(|entry| context.library.resume(&entry, (context.host.fresh_seed)()))
        {
            *recording = reopened;
        }
    }

    /// Saves whatever has changed, and says where in the library the game is.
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
                announce(&replay, &path, context);
                self.saved_as = Some(path);
                true
            }
            Err(error) => {
                let library = context.library.root().display();
                let failure = format!("Cannot save in {library}: {error}. {}", rescue(&replay));
                fail(failure, context);
                true
            }
        };
        // A game in which nothing happened never takes the place of a file.
        if let Some((path, overwrite)) =
            self.output.as_mut().filter(|(path, _)| is_changed || !path.exists())
        {
            match write_file(&path, &replay.to_binary(Coding::default()), *overwrite) {
                Ok(()) => {
                    announce(&replay, path, context);
                    if let Some(note) = context
                        .farewell
                        .notes
                        .last_mut()
                        .filter(|_| !recording.timeline().end().is_over())
                    {
                        *note += &format!(
                            "; if you continue it, update that with: replay2048 convert last {} --force",
                            path.display()
                        );
                    }
                    *overwrite = Overwrite::Replace;
                }
                Err(error) => fail(format!("Cannot write {}: {error}.", path.display()), context),
            }
        }
        self.saved_as.clone()
    }
}

fn announce(replay: &Replay, path: &Path, context: &mut Context) {
    let (score, moves) =
        (grouped(replay.claim().unwrap_or(0)), counted(replay.log().moves().len(), "move"));
    context.farewell.notes.retain(|note| !note.starts_with(SAVED));
    context.farewell.notes.push(format!("{SAVED}{} (score {score}, {moves})", path.display()));
}

fn fail(failure: String, context: &mut Context) {
    context.complain(&failure);
    if !context.farewell.failures.contains(&failure) {
        context.farewell.failures.push(failure);
    }
}

/// Gets the game out some other way, and says how.
fn rescue(replay: &Replay) -> String {
    let path = std::env::temp_dir().join(format!("{}.r2048", replay.id()));
    let bytes = replay.to_binary(Coding::default());
    let is_there = || std::fs::read(&path).is_ok_and(|held| held == bytes);
    if write_file(&path, &bytes, Overwrite::Refuse).is_ok() || is_there() {
        format!("The game is in {}", path.display())
    } else {
        format!("Its share code is {}", replay.to_share_code())
    }
}
