//! Finding the exports that entries come from. A seal cannot show a later decision, such as a
//! disqualification, but the export's manifest does.
//!
//! A player can hand in an old or damaged export. So an export decides only on its own files,
//! unless the organiser named it: then it also decides on copies of the games that it lists.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use replay2048_contest::Count;
use replay2048_contest::export::{self, Contents, GAMES, MANIFEST};
use replay2048_contest::rank::Contest;
use replay2048_record::Source;

use crate::failure::{Failure, Outcome};
use crate::{input, output};

/// The exports that have a sound manifest, the latest first.
pub(super) struct Exports(Vec<Export<Contents>>);

struct Export<C = Result<Contents, String>> {
    folder: PathBuf,
    /// The folder of its games, as their sources spell it.
    games: PathBuf,
    /// Whether it was an argument, and not just found inside one.
    is_named: bool,
    contents: C,
}

/// The entries that the arguments stand for, and the exports among them. The games of an export
/// with an unsound manifest fail to open.
pub(super) fn find(arguments: &[PathBuf]) -> Outcome<(Vec<Source>, Exports)> {
    let games_only =
        |path: &PathBuf| if input::is_export(path) { path.join(GAMES) } else { path.clone() };
    let arguments: Vec<PathBuf> = arguments.iter().map(games_only).collect();
    let (found, _) = input::sources(&arguments);
    if !found.is_empty() && found.iter().all(|source| is_manifest_on_disk(source.name())) {
        let cause = "this is an export's list of games; name the folder that it is in";
        return Err(Failure::trouble_with(found[0].name(), cause));
    }
    let mut exports = on_disk(&found, &arguments);
    let mut sources = Vec::with_capacity(found.len());
    for source in found.into_iter().filter(|source| !is_manifest_on_disk(source.name())) {
        match in_archive(&source, &arguments) {
            Some((entries, archived)) => {
                sources.extend(entries);
                exports.extend(archived);
            }
            None => sources.push(source),
        }
    }

    let (mut sound, mut unsound) = (Vec::new(), HashMap::new());
    for Export { folder, games, is_named, contents } in exports {
        match contents {
            Ok(contents) => sound.push(Export { folder, games, is_named, contents }),
            Err(error) => {
                let cause = format!(
                    "{error}, so the export cannot say which games count; \
                     to rank them all, move {MANIFEST} away"
                );
                if sources.iter().all(|source| parent(source.name()) == games) {
                    return Err(Failure::trouble_with(&folder, cause));
                }
                unsound.insert(games, cause);
            }
        }
    }
    for source in &mut sources {
        if let Some(cause) = unsound.get(parent(source.name())) {
            source.make_unavailable(cause);
        }
    }
    sound.sort_by_key(|export| Reverse(export.contents.exported));
    Ok((sources, Exports(sound)))
}

fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

fn is_manifest_on_disk(file: &Path) -> bool {
    file.ends_with(MANIFEST) && input::is_export(parent(file))
}

fn on_disk(sources: &[Source], arguments: &[PathBuf]) -> Vec<Export> {
    let folders: BTreeSet<&Path> = sources.iter().map(|source| parent(source.name())).collect();
    let export = |games: &Path| {
        let folder = export_around(games)?;
        let is_named = arguments.iter().any(|path| path == games || parent(path) == games);
        let contents = export::contents(&folder).map_err(|error| error.to_string());
        Some(Export { folder, games: games.to_owned(), is_named, contents })
    };
    folders.into_iter().filter_map(export).collect()
}

/// The export whose games folder this is.
fn export_around(folder: &Path) -> Option<PathBuf> {
    let around = |games: &Path| {
        let export = games.parent().filter(|_| games.ends_with(GAMES))?;
        let export = if export.as_os_str().is_empty() { Path::new(".") } else { export };
        input::is_export(export).then(|| export.to_owned())
    };
    // The folder may have been named as `.`, or through a link.
    around(folder).or_else(|| around(&Path::new(".").join(folder).canonicalize().ok()?))
}

/// An archive's entries and its exports. `None` unless it has an export.
fn in_archive(archive: &Source, arguments: &[PathBuf]) -> Option<(Vec<Source>, Vec<Export>)> {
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
        let contents = match manifest.bytes() {
            Some(bytes) => export::contents_of(&bytes).map_err(|error| error.to_string()),
            None => Err(format!("{MANIFEST} cannot be read in the archive (unpack it first)")),
        };
        exports.push(Export { folder, games, is_named, contents });
    }
    Some((entries, exports))
}

impl Exports {
    /// Lets each export decide which of its games count.
    pub(super) fn apply(&self, mut contest: Contest) -> Contest {
        for Export { games, is_named, contents, .. } in &self.0 {
            contest = contest.sealed_games_in(games, contents.games.clone());
            if *is_named {
                contest = contest.sealed_games(contents.games.clone());
            }
        }
        contest
    }

    /// Says so if a contest was not decided by the best game, which is all that `rank` compares.
    pub(super) fn note_other_counts(&self) {
        let mut contests = HashSet::new();
        for Export { folder, contents, .. } in &self.0 {
            let is_latest = contests.insert((contents.games.key, contents.games.contest));
            let count = contents.count.in_words();
            if is_latest && count != Count::Best.in_words() {
                let note = format_args!(
                    "these are each player's best scores, but the contest is ranked by {count}; \
                     replay2048 contest check gives its standings"
                );
                output::note(folder, note);
            }
        }
    }
}
