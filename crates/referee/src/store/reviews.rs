//! The site's cache of reviews.

use rusqlite::{Connection, OptionalExtension};

use super::Stored;
use crate::limits;

/// Another release may judge otherwise. The suffix rises when reviews change within a version.
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+2");

pub(crate) fn find(db: &Connection, game_id: &str) -> Stored<Option<String>> {
    let mut query =
        db.prepare_cached("SELECT review FROM reviews WHERE game_id = ? AND version = ?")?;
    Ok(query.query_one([game_id, VERSION], |row| row.get(0)).optional()?)
}

/// It takes the place of the oldest, if there are too many.
pub(crate) fn keep(db: &Connection, game_id: &str, review: &str) -> Stored<()> {
    let insert = "INSERT OR REPLACE INTO reviews (game_id, version, review) VALUES (?, ?, ?)";
    db.execute(insert, [game_id, VERSION, review])?;
    let last_dropped = db.last_insert_rowid() - i64::from(limits::KEPT_REVIEWS);
    Ok(db.execute("DELETE FROM reviews WHERE id <= ?", [last_dropped]).map(drop)?)
}

pub(super) fn forget(db: &Connection, game_id: &str) -> Stored<()> {
    Ok(db.execute("DELETE FROM reviews WHERE game_id = ?", [game_id]).map(drop)?)
}
