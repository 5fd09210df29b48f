use std::path::PathBuf;

use replay2048_record::text::printable;
use replay2048_record::{Id, Importer, Library, LibraryError, Source};
use replay2048_study::{Change, Labels};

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
    /// Claim them as your own, for your statistics and puzzles
    #[arg(long)]
    claim: bool,
    /// Tag them; it may be given several times
    #[arg(long, value_parser = |text: &str| Change::tag(text))]
    tag: Vec<Change>,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let (sources, mut exit) = input::sources(&self.replays);
        let library = Library::locate()?;
        let mut importer = library.importer()?;
        let mut changes = self.tag;
        changes.extend(self.claim.then_some(Change::Claimed(true)));
        for source in sources.iter().flat_map(Source::entries) {
            let imported = import(&source, &mut importer)
                .and_then(|id| label(&library, &source, id, &changes));
            exit = exit.max(imported.map_or_else(Failure::report, |()| exit));
        }
        Ok(exit)
    }
}

fn import(source: &Source, importer: &mut Importer) -> Outcome<Id> {
    let replay = input::read(source)?.replay;
    let is_new = importer.import(&replay).map_err(|error| match error {
        LibraryError::Unusable(problem) => Failure::bad_replay(source.name(), problem),
        other => other.into(),
    })?;
    let outcome = if is_new { "imported" } else { "already in the library" };
    output::line(format_args!("{}: {outcome}", printable(&source.name().to_string_lossy())))?;
    Ok(replay.id())
}

fn label(library: &Library, source: &Source, id: Id, changes: &[Change]) -> Outcome<()> {
    if changes.is_empty() {
        return Ok(());
    }
    let Some(entry) = library.imported(id) else {
        output::note(
            source.name(),
            "not labelled: the library has it as your own game, or in another form",
        );
        return Ok(());
    };
    changes
        .iter()
        .try_for_each(|change| Labels::store(library, &entry, change)?.sync_data())
        .map_err(|error| Failure::trouble_with(&Labels::path(library), error))
}
