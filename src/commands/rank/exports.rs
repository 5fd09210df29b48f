//! Finding the exports that entries come from. A seal cannot show a later decision, such as a
//! disqualification, but the export's manifest does.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use replay2048_record::Source;
use replay2048_referee::Count;
use replay2048_referee::export::{self, Contents, GAMES, MANIFEST};

use crate::failure::{Failure, Outcome};
use crate::{input, output};

pub(super) struct Export {
    folder: PathBuf,
    pub(super) contents: Contents,
}

/// The arguments, with each export's games in place of its whole folder.
pub(super) fn games_only(arguments: &[PathBuf]) -> Vec<PathBuf> {
    let games =
        |path: &PathBuf| if input::is_export(path) { path.join(GAMES) } else { path.clone() };
    arguments.iter().map(games).collect()
}

/// The exports whose games are among these, however they were named: the latest of each contest.
pub(super) fn holding(sources: &[Source]) -> Outcome<Vec<Export>> {
    let folders: BTreeSet<&Path> = sources.iter().filter_map(|it| it.name().parent()).collect();
    let mut exports = Vec::new();
    for folder in folders.into_iter().filter_map(export_around) {
        let contents = export::contents(&folder).map_err(|error| {
            let cause = format_args!(
                "{error}, so it cannot say which games count; to rank them all, move {MANIFEST} away"
            );
            Failure::trouble_with(&folder, cause)
        })?;
        exports.push(Export { folder, contents });
    }
    exports.sort_by_key(|export| Reverse(export.contents.exported));
    let mut contests = HashSet::new();
    exports.retain(|it| contests.insert((it.contents.games.key, it.contents.games.contest)));
    Ok(exports)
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

impl Export {
    /// Says so if the contest was not decided by the best game, which is all that `rank` compares.
    pub(super) fn note_other_count(&self) {
        let count = self.contents.count.in_words();
        if count != Count::Best.in_words() {
            let note = format_args!(
                "these are each player's best scores, but the contest is ranked by {count}; \
                 replay2048 contest check gives its standings"
            );
            output::note(&self.folder, note);
        }
    }
}
