//! Finding the entries to rank, and the exports that they come from.
//!
//! A seal cannot show a later decision, such as a disqualification, but an export's manifest does.
//!
//! A player could hand in an old or damaged export. So an export's decisions apply only to its own
//! files, unless the organiser gave it as an argument. Then they also apply to copies of its games
//! that are found elsewhere.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use replay2048_record::{Report, Source};

use super::Exclusion;
use super::sealed_games::SealedGames;
use crate::export::manifest::Manifest;
use crate::export::{GAMES, MANIFEST, is_export, is_season, manifest_in};

/// The files to rank, and the exports that some of them belong to.
pub struct Submissions {
    sources: Vec<Source>,
    /// The exports whose manifest could be read, the latest first.
    exports: Vec<(Location, SealedGames)>,
    /// The index in `exports` for each folder of games.
    export_by_folder: HashMap<PathBuf, usize>,
}

/// Where an export was found.
struct Location {
    folder: PathBuf,
    /// The folder of its games, written as it is in their sources' names.
    games: PathBuf,
    /// Whether it was an argument, and not just found inside one.
    is_named: bool,
}

/// An export, with its manifest or the reason that it cannot be read.
type FoundExport = (Location, Result<Manifest, String>);

/// Nothing can be ranked, because all that was named is an export that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct UnusableExport {
    path: PathBuf,
    cause: String,
}

impl Submissions {
    /// Finds the entries that the arguments stand for. `to_sources` is given the arguments, with
    /// each export replaced by its folder of games.
    ///
    /// The games of an export whose manifest cannot be read will fail to open.
    pub fn find(
        arguments: &[PathBuf],
        to_sources: impl FnOnce(&[PathBuf]) -> Vec<Source>,
    ) -> Result<Self, UnusableExport> {
        let arguments: Vec<PathBuf> = arguments.iter().flat_map(|path| games_only(path)).collect();
        let files = to_sources(&arguments);
        if !files.is_empty() && files.iter().all(|file| is_manifest_on_disk(file.name())) {
            let cause = "this is an export's list of games; name the folder that it is in".into();
            return Err(UnusableExport { path: files[0].name().into(), cause });
        }
        let mut found = exports_on_disk(&files, &arguments);
        let mut sources = Vec::with_capacity(files.len());
        for file in files.into_iter().filter(|file| !is_manifest_on_disk(file.name())) {
            match exports_in_archive(&file, &arguments) {
                Some((entries, archived)) => {
                    sources.extend(entries);
                    found.extend(archived);
                }
                None => sources.push(file),
            }
        }

        let (mut exports, mut unusable) = (Vec::new(), HashMap::new());
        for (location, manifest) in found {
            match manifest {
                Ok(manifest) => exports.push((location, SealedGames::new(manifest))),
                Err(error) => {
                    let cause = format!(
                        "{error}, so the export cannot say which games count; \
                         to rank them all, move {MANIFEST} away"
                    );
                    if sources.iter().all(|source| parent(source.name()) == location.games) {
                        return Err(UnusableExport { path: location.folder, cause });
                    }
                    unusable.insert(location.games, cause);
                }
            }
        }
        for source in &mut sources {
            if let Some(cause) = unusable.get(parent(source.name())) {
                source.make_unavailable(cause);
            }
        }
        exports.sort_by_key(|(_, games)| Reverse(games.exported));
        let folders = exports.iter().map(|(location, _)| location.games.clone());
        let export_by_folder = folders.zip(0..).collect();
        Ok(Self { sources, exports, export_by_folder })
    }

    /// The files. One that is an archive or a chat log holds many entries.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// The latest export of each contest that is not ranked by the best score, with what it is ranked by. [`rank`](super::rank)
    /// compares only best games, so its order may differ from those contests' standings.
    pub fn counted_otherwise(&self) -> impl Iterator<Item = (&Path, &str)> {
        let mut contests = HashSet::new();
        self.exports
            .iter()
            .filter(move |(_, games)| contests.insert((games.key, games.contest)))
            .filter_map(|(location, games)| {
                Some((&*location.folder, games.other_ranking.as_deref()?))
            })
    }

    /// If an entry counts in its refereed contest, its player's latest name there. `None` if no export
    /// decides that.
    pub(super) fn check_exports(&self, report: &Report) -> Option<Result<&str, Exclusion>> {
        let named = self.exports.iter().filter(|(location, _)| location.is_named);
        // A game in another folder may be newer than an export that does not list it.
        let mut verdicts = named.filter_map(|(_, games)| games.check(report));
        verdicts.find(|verdict| *verdict != Err(Exclusion::Unlisted)).or_else(|| {
            let (_, games) = &self.exports[*self.export_by_folder.get(parent(report.file()))?];
            games.check(report)
        })
    }
}

/// An export's folder of games, or that of each round in a series' export. Any other path stays as it is.
fn games_only(path: &Path) -> Vec<PathBuf> {
    let rounds = is_season(path).then(|| path.read_dir().ok()).flatten().into_iter().flatten();
    let exports = rounds.flatten().map(|round| round.path()).chain([path.to_owned()]);
    let mut games = Vec::from_iter(exports.filter(|it| is_export(it)).map(|it| it.join(GAMES)));
    games.sort();
    if games.is_empty() { vec![path.to_owned()] } else { games }
}

fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

fn is_manifest_on_disk(file: &Path) -> bool {
    file.ends_with(MANIFEST) && is_export(parent(file))
}

fn exports_on_disk(sources: &[Source], arguments: &[PathBuf]) -> Vec<FoundExport> {
    let folders: BTreeSet<&Path> = sources.iter().map(|source| parent(source.name())).collect();
    let export = |games: &Path| {
        let folder = export_around(games)?;
        let is_named = arguments.iter().any(|path| path == games || parent(path) == games);
        let manifest = manifest_in(&folder).map_err(|error| error.to_string());
        Some((Location { folder, games: games.to_owned(), is_named }, manifest))
    };
    folders.into_iter().filter_map(export).collect()
}

/// The export whose games folder this is.
fn export_around(folder: &Path) -> Option<PathBuf> {
    let around = |games: &Path| {
        let export = games.parent().filter(|_| games.ends_with(GAMES))?;
        let export = if export.as_os_str().is_empty() { Path::new(".") } else { export };
        is_export(export).then(|| export.to_owned())
    };
    // The folder may have been named as `.`, or through a link.
    around(folder).or_else(|| around(&Path::new(".").join(folder).canonicalize().ok()?))
}

/// An archive's entries and its exports. `None` unless it has an export.
fn exports_in_archive(
    archive: &Source,
    arguments: &[PathBuf],
) -> Option<(Vec<Source>, Vec<FoundExport>)> {
    let names = archive.archived_names();
    let folders: HashSet<&Path> = names.iter().map(|name| parent(name)).collect();
    let is_manifest =
        |name: &Path| name.ends_with(MANIFEST) && folders.contains(&*parent(name).join(GAMES));
    if !names.iter().any(|name| is_manifest(name)) {
        return None;
    }
    let (manifests, mut entries): (Vec<Source>, Vec<Source>) =
        archive.entries().into_iter().partition(|entry| is_manifest(entry.name()));
    let is_argument = arguments.iter().any(|path| path == archive.name());
    let mut exports = Vec::new();
    for manifest in manifests {
        let folder = parent(manifest.name()).to_owned();
        let games = folder.join(GAMES);
        let is_named = is_argument && names.iter().all(|name| name.starts_with(&folder));
        if is_named {
            entries.retain(|entry| entry.name().starts_with(&games));
        }
        let manifest = match manifest.bytes() {
            Some(bytes) => Manifest::read(&bytes).map_err(|error| error.to_string()),
            None => Err(format!("{MANIFEST} cannot be read in the archive (unpack it first)")),
        };
        exports.push((Location { folder, games, is_named }, manifest));
    }
    Some((entries, exports))
}
