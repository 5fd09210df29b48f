//! The site's cache of reviews.

use replay2048_analysis::Engine;

use super::{Database, Transaction};
use crate::{Result, limits};

/// The version of a cached review. Another engine may judge differently, and another release may
/// have other JSON keys.
fn version() -> String {
    format!("{}+{}", env!("CARGO_PKG_VERSION"), Engine::EDITION)
}

impl Database {
    pub(crate) fn review(&self, game_id: &str) -> Result<Option<String>> {
        self.optional_value(
            "SELECT review FROM reviews WHERE game_id = ? AND version = ?",
            (game_id, version()),
        )
    }
}

impl Transaction<'_> {
    /// Caches a review, and deletes the oldest if there are too many.
    pub(crate) fn store_review(&self, game_id: &str, review: &str) -> Result<()> {
        let insert = "INSERT OR REPLACE INTO reviews (game_id, version, review) VALUES (?, ?, ?)";
        self.execute(insert, (game_id, version(), review))?;
        let last_dropped = self.sql.last_insert_rowid() - i64::from(limits::CACHED_REVIEWS);
        self.execute("DELETE FROM reviews WHERE id <= ?", [last_dropped])?;
        Ok(())
    }

    pub(super) fn delete_review(&self, game_id: &str) -> Result<()> {
        self.execute("DELETE FROM reviews WHERE game_id = ?", [game_id])?;
        Ok(())
    }
}
