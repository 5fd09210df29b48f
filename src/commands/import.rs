//! `import`: adds replays to the library.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use replay2048_core::Deal;
use replay2048_library::{
    Catalogue, Change, Entry, Games, Importer, Labels, LibraryError, Listing, Tag, paths,
};
use replay2048_record::text::{counted, printable};
use replay2048_record::{Library, Opened, ReadError, Replay, open_entries};
use replay2048_referee::client::PlayerPage;

use crate::failure::{Exit, Failure, Outcome};
use crate::{input, output};

/// Add replays to your library, or all the sealed games on your page at a club
///
/// A game that is already there is not added again, though --claim, --no-claim and --tag apply to it.
/// A replay that fails verification is not added at all. An imported game counts towards your personal bests only if it is sealed and claimed. The games
/// on a player's page are claimed, unless you are signed in to that club as someone else.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 import replays
  replay2048 import --claim --tag verse history.zip
  replay2048 import https://example.org/u/ada")]
pub(crate) struct Args {
    #[arg(required = true, value_name = "REPLAY-or-DIR", help = input::REPLAYS_HELP)]
    replays: Vec<PathBuf>,
    /// Mark the games as your own, so that your statistics and puzzles include them
    #[arg(long)]
    claim: bool,
    /// Mark the games as someone else's, as those on a rival's page are
    #[arg(long, conflicts_with = "claim")]
    no_claim: bool,
    /// Add this tag to the games. Repeat the option for several tags
    #[arg(long)]
    tag: Vec<Tag>,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let page =
            |argument: &PathBuf| argument.to_str().filter(|_| !argument.exists())?.parse().ok();
        let files: Vec<PathBuf> =
            self.replays.iter().filter(|argument| page(argument).is_none()).cloned().collect();
        let (sources, mut exit) = input::sources(&files);
        let library = Library::locate()?;
        let mut importer = Games::of(&library).importer()?;
        for (name, opened) in
            open_entries(&sources, |entry, opened| (entry.name().to_owned(), opened))
        {
            match import(&name, opened, &mut importer) {
                Ok(replay) => self.label(&library, importer.entry_of(&replay), self.claim)?,
                Err(failure) => exit = exit.max(output::report(failure)),
            }
        }
        for page in self.replays.iter().filter_map(page) {
            exit = exit.max(
                self.import_page(&page, &library, &mut importer).unwrap_or_else(output::report),
            );
        }
        if self.claim || self.no_claim || !self.tag.is_empty() || files.len() < self.replays.len() {
            Labels::sync(&library)
                .map_err(|error| Failure::at_path(&paths::labels(&library), error))?;
        }
        Ok(exit)
    }

    fn label(&self, library: &Library, entry: Option<&Entry>, claims: bool) -> Outcome<()> {
        let Some(entry) = entry else { return Ok(()) };
        let claim = (claims || self.no_claim).then_some(Change::Claimed(claims));
        let mut changes = self.tag.iter().cloned().map(Change::Tag).chain(claim);
        let stored = changes.try_for_each(|change| Labels::store(library, entry, &change));
        stored.map_err(|error| Failure::at_path(&paths::labels(library), error))
    }

    /// Fetches only the games that the library lacks, so that running it again is quick.
    fn import_page(
        &self,
        page: &PlayerPage,
        library: &Library,
        importer: &mut Importer,
    ) -> Outcome {
        let found = page.list(library).map_err(Failure::error)?;
        let claims = self.claim || !self.no_claim && !found.is_someone_else;
        let catalogue = Catalogue::read(&Games::of(library), &Labels::read(library))?;
        let commitment =
            |game: &Listing| Some(Deal::commitment(&game.facts()?.seal.as_ref()?.attempt.secret));
        let known: HashMap<_, _> =
            catalogue.games().iter().filter_map(|game| Some((commitment(game)?, game))).collect();
        let (progress, mut added) = (output::progress(found.games.len(), "games"), 0);
        for game in &found.games {
            match known.get(&game.commitment) {
                // The player may have changed its mark since.
                Some(known) => self.label(library, Some(known.entry()), self.claim)?,
                None => {
                    let replay = found.fetch(game).map_err(Failure::error)?;
                    added += usize::from(importer.import(&replay)?);
                    self.label(library, importer.entry_of(&replay), claims)?;
                }
            }
            progress.inc(1);
        }
        drop(progress);
        let (player, all) =
            (printable(&found.profile.player), counted(found.games.len(), "sealed game"));
        output::line(format_args!("{player}: {all}, of which {added} imported just now"))?;
        if claims && !self.claim && added > 0 {
            output::message(
                "note: they count as your own; if they are not, run this again with --no-claim",
            );
        }
        Ok(Exit::Success)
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
