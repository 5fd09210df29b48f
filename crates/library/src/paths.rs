//! Every path in the player's folder. None of them has to exist.
//!
//! Existing libraries use these names, so a name never changes. `docs/formats.md` lists them for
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

/// The name and token of someone who joined a contest by open entry.
pub(crate) const ENTRY_EXTENSION: &str = "entry";
/// The key of a request to join a contest, which is kept until the token arrives.
pub(crate) const JOINING_EXTENSION: &str = "joining";
/// What the player has seen of the current attempt in a contest.
pub(crate) const ATTEMPT_EXTENSION: &str = "attempt";

/// In the folder of a [`dispute`]: what the player saw.
pub(crate) const DISPUTE_SEEN: &str = "seen.json";
/// In the folder of a [`dispute`]: the sealed game that contradicts it.
pub(crate) const DISPUTE_SEALED_GAME: &str = "sealed.r2048";
/// In the folder of a [`dispute`]: the message that contradicts it.
pub(crate) const DISPUTE_MESSAGE: &str = "message.json";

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

/// The log of the names of imported files, which concurrent importers share.
pub(crate) fn import_log(library: &Library) -> PathBuf {
    library.root().join(".imports")
}

/// Deleted games, laid out as a library of their own.
pub(crate) fn bin(library: &Library) -> PathBuf {
    library.root().join("bin")
}

/// The file that records where `play -o` writes its copy of a game.
pub(crate) fn output_link(library: &Library, game: &Path) -> PathBuf {
    library.root().join("outputs").join(game.file_name().unwrap_or_default()).with_extension("toml")
}

pub(crate) fn options(library: &Library) -> PathBuf {
    library.root().join("options.toml")
}

/// The file of titles, tags and claims.
pub fn labels(library: &Library) -> PathBuf {
    library.root().join("labels.jsonl")
}

/// The file of the results of drills and puzzles.
pub fn results(library: &Library) -> PathBuf {
    library.root().join("study").join("results.jsonl")
}

pub(crate) fn catalogue_cache(library: &Library) -> PathBuf {
    library.root().join("cache").join("catalogue")
}

pub(crate) fn reviews_cache(library: &Library) -> PathBuf {
    library.root().join("cache").join(format!("reviews-{}.jsonl", Engine::EDITION))
}

/// The folder of whole reviews.
pub fn reviews(library: &Library) -> PathBuf {
    library.root().join("cache").join("reviews")
}

pub(crate) fn review(library: &Library, game_id: &str, depth: u8) -> PathBuf {
    reviews(library).join(format!("{game_id}-{}-{depth}", Engine::EDITION))
}

/// The folder where tables of perfect play are cached.
pub fn tables(library: &Library) -> PathBuf {
    library.root().join("tables")
}

/// The folder for one contest at one referee.
pub(crate) fn contest(library: &Library, contest: &str, referee_hash: &str) -> PathBuf {
    library.root().join("contests").join(format!("{contest}-{referee_hash}"))
}

/// The file for what the player saw of an attempt that the referee lost.
pub(crate) fn lost_game(contest: &Path, attempt: &str) -> PathBuf {
    contest.join(format!("lost-{attempt}.r2048"))
}

/// The folder of evidence that the referee contradicted itself in an attempt.
pub(crate) fn dispute(contest: &Path, attempt: &str) -> PathBuf {
    contest.join(format!("disputed-{attempt}"))
}

/// The folder of the sign-ins to clubs.
pub(crate) fn clubs(library: &Library) -> PathBuf {
    library.root().join("clubs")
}

pub(crate) fn club(library: &Library, referee_hash: &str) -> PathBuf {
    clubs(library).join(referee_hash).with_extension("json")
}

/// The file with the token of one upload.
pub(crate) fn upload(library: &Library, link_hash: &str) -> PathBuf {
    library.root().join("uploads").join(link_hash).with_extension("json")
}

/// The default data folder of a referee.
pub fn referee(library: &Library) -> PathBuf {
    library.root().join("referee")
}
