//! `import`: adds replays to the library.

use std::path::{Path, PathBuf};

use replay2048_library::{Change, Games, Importer, Labels, LibraryError, Tag, paths};
use replay2048_record::text::printable;
use replay2048_record::{Library, Opened, ReadError, Replay, open_entries};

use crate::failure::{Failure, Outcome};
use crate::{input, output};

/// Add replays to your library
///
/// A game that is already there is not added again, and a replay that fails verification is not
/// added at all. Imported games never count towards your personal bests.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 import replays
  replay2048 import --claim --tag verse history.zip")]
pub(crate) struct Args {
    #[arg(required = true, value_name = "REPLAY-or-DIR", help = input::REPLAYS_HELP)]
    replays: Vec<PathBuf>,
    /// Mark the games as your own, so that your statistics and puzzles include them
    #[arg(long)]
    claim: bool,
    /// Add this tag to the games. Repeat the option for several tags
    #[arg(long)]
    tag: Vec<Tag>,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let (sources, mut exit) = input::sources(&self.replays);
        let library = Library::locate()?;
        let mut importer = Games::of(&library).importer()?;
        let mut changes: Vec<_> = self.tag.into_iter().map(Change::Tag).collect();
        if self.claim {
            changes.push(Change::Claimed(true));
        }
        let write_failure = |error| Failure::at_path(&paths::labels(&library), error);
        for (name, opened) in
            open_entries(&sources, |entry, opened| (entry.name().to_owned(), opened))
        {
            match import(&name, opened, &mut importer) {
                Ok(_) if changes.is_empty() => {}
                Ok(replay) => {
                    if let Some(entry) = importer.entry_of(&replay) {
                        let store = |change| Labels::store(&library, entry, change);
                        changes.iter().try_for_each(store).map_err(write_failure)?;
                    }
                }
                Err(failure) => exit = exit.max(output::report(failure)),
            }
        }
        if !changes.is_empty() {
            Labels::sync(&library).map_err(write_failure)?;
        }
        Ok(exit)
    }
}

fn import(
    name: &Path,
    opened: Result<Opened, ReadError>,
    importer: &mut Importer,
) -> Outcome<Replay> {
    let replay = input::with_notices(name, opened)?.replay;
    let is_new = importer.import(&replay).map_err(|error| match error {
        LibraryError::Unusable(problem) => Failure::bad_replay(name, problem),
        other => other.into(),
    })?;
    let outcome = if is_new { "imported" } else { "already in the library" };
    output::line(format_args!("{}: {outcome}", printable(&name.to_string_lossy())))?;
    Ok(replay)
}
