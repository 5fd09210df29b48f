//! The site's cache of reviews.

use replay2048_analysis::Engine;
use rusqlite::{Connection, OptionalExtension};

use super::Stored;
use crate::limits;

/// Another engine may judge otherwise, and another release may give other keys.
fn version() -> String {
    format!("{}+{}", env!("CARGO_PKG_VERSION"), Engine::EDITION)
}

pub(crate) fn find(db: &Connection, game_id: &str) -> Stored<Option<String>> {
    let mut query =
        db.prepare_cached("SELECT review FROM reviews WHERE game_id = ? AND version = ?")?;
    Ok(query.query_one((game_id, version()), |row| row.get(0)).optional()?)
}

/// It takes the place of the oldest, if there are too many.
pub(crate) fn keep(db: &Connection, game_id: &str, review: &str) -> Stored<()> {
    let insert = "INSERT OR REPLACE INTO reviews (game_id, version, review) VALUES (?, ?, ?)";
    db.execute(insert, (game_id, version(), review))?;
    let last_dropped = db.last_insert_rowid() - i64::from(limits::KEPT_REVIEWS);
    Ok(db.execute("DELETE FROM reviews WHERE id <= ?", [last_dropped]).map(drop)?)
}

pub(super) fn forget(db: &Connection, game_id: &str) -> Stored<()> {
    Ok(db.execute("DELETE FROM reviews WHERE game_id = ?", [game_id]).map(drop)?)
}
