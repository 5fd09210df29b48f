use std::path::{Path, PathBuf};

use replay2048_library::{Change, Games, Importer, Labels, LibraryError, Tag, paths};
use replay2048_record::text::printable;
use replay2048_record::{Library, Opened, ReadError, Replay, open_entries};

use crate::failure::{Failure, Outcome};
use crate::{input, output};

/// Add replays to the library, once each
///
/// Imported games never count towards your own bests. A rejected replay is not imported.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 import replays
  replay2048 import --claim --tag verse history.zip")]
pub(crate) struct Args {
    #[arg(required = true, value_name = "REPLAY-or-DIR", help = input::REPLAYS_HELP)]
    replays: Vec<PathBuf>,
    /// Claim them as your own, for your statistics and puzzles
    #[arg(long)]
    claim: bool,
    /// Tag them; it may be given several times
    #[arg(long)]
    tag: Vec<Tag>,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let (sources, mut exit) = input::sources(&self.replays);
        let library = Library::locate()?;
        let mut importer = Games::of(&library).importer()?;
        let mut changes: Vec<_> = self.tag.into_iter().map(Change::Tag).collect();
        changes.extend(self.claim.then_some(Change::Claimed(true)));
        let unwritten = |error| Failure::trouble_with(&paths::labels(&library), error);
        for (name, opened) in
            open_entries(&sources, |entry, opened| (entry.name().to_owned(), opened))
        {
            match import(&name, opened, &mut importer) {
                Ok(_) if changes.is_empty() => {}
                Ok(replay) => {
                    if let Some(entry) = importer.entry_of(&replay) {
                        let store = |change| Labels::store(&library, entry, change);
                        changes.iter().try_for_each(store).map_err(unwritten)?;
                    }
                }
                Err(failure) => exit = exit.max(output::report(failure)),
            }
        }
        if !changes.is_empty() {
            Labels::sync(&library).map_err(unwritten)?;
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
