use std::path::PathBuf;

use replay2048_record::text::printable;
use replay2048_record::{Importer, Library, LibraryError, Source};

use crate::failure::{Failure, Outcome};
use crate::{input, output};

/// Add replays to the library, once each
///
/// Imported games never count towards your own bests. A rejected replay is not imported.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 import replays")]
pub(crate) struct Args {
    #[arg(required = true, value_name = "REPLAY-or-DIR", help = input::REPLAYS_HELP)]
    replays: Vec<PathBuf>,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let (sources, mut exit) = input::sources(&self.replays);
        let mut importer = Library::locate()?.importer()?;
        for source in sources.iter().flat_map(Source::entries) {
            exit = exit.max(import(&source, &mut importer).map_or_else(Failure::report, |()| exit));
        }
        Ok(exit)
    }
}

fn import(source: &Source, importer: &mut Importer) -> Outcome<()> {
    let replay = input::read(source)?.replay;
    let is_new = importer.import(&replay).map_err(|error| match error {
        LibraryError::Unusable(problem) => Failure::bad_replay(source.name(), problem),
        other => other.into(),
    })?;
    let outcome = if is_new { "imported" } else { "already in the library" };
    output::line(format_args!("{}: {outcome}", printable(&source.name().to_string_lossy())))
}
