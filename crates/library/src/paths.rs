//! Every path in the player's folder. None of them has to exist.
//!
//! Released libraries use these names, so a name never changes. `docs/formats.md` lists them for
//! users.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use replay2048_analysis::Engine;
use replay2048_record::Library;

/// A game that is stored whole.
pub(crate) const SAVED_EXTENSION: &str = "r2048";
/// A game that is being played, or was left by a crash. It takes the place of the saved file.
pub(crate) const JOURNAL_EXTENSION: &str = "journal";
/// A copy of a file that was found damaged.
pub(crate) const DAMAGED_EXTENSION: &str = "damaged";

/// The name of the folder of the player's own games, or of imported ones.
pub(crate) fn games_folder_name(is_own: bool) -> &'static str {
    if is_own { "games" } else { "imported" }
}

pub(crate) fn games(library: &Library, is_own: bool) -> PathBuf {
    library.root().join(games_folder_name(is_own))
}

/// The empty file that a process locks while it plays or changes a game. The leading dot keeps it
/// out of folder searches.
pub(crate) fn game_lock(game: &Path) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(game.file_name().unwrap_or_default());
    game.with_file_name(name).with_extension("lock")
}

/// The names of imported files, for importers that run at once.
pub(crate) fn import_log(library: &Library) -> PathBuf {
    library.root().join(".imports")
}

/// Deleted games, laid out as a library of their own.
pub(crate) fn bin(library: &Library) -> PathBuf {
    library.root().join("bin")
}

/// Titles, tags and claims.
pub fn labels(library: &Library) -> PathBuf {
    library.root().join("labels.jsonl")
}

/// The results of drills and puzzles.
pub fn results(library: &Library) -> PathBuf {
    library.root().join("study").join("results.jsonl")
}

pub(crate) fn catalogue_cache(library: &Library) -> PathBuf {
    library.root().join("cache").join("catalogue")
}

pub(crate) fn reviews_cache(library: &Library) -> PathBuf {
    library.root().join("cache").join(format!("reviews-{}.jsonl", Engine::EDITION))
}

/// The folder where tables of perfect play are cached.
pub fn tables(library: &Library) -> PathBuf {
    library.root().join("tables")
}

/// The default data folder of a referee.
pub fn referee(library: &Library) -> PathBuf {
    library.root().join("referee")
}
