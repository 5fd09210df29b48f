//! Creating the database's tables, and upgrading them.

use std::path::Path;

use replay2048_record::Moment;

use super::lock::ServerLock;
use super::{Database, Transaction, key};
use crate::{Error, Result};

/// The migrations, in order. The database's `user_version` is how many have been applied. None may
/// ever change.
const MIGRATIONS: &[&str] = &[
    include_str!("1.sql"),
    include_str!("2.sql"),
    include_str!("3.sql"),
    include_str!("4.sql"),
    include_str!("5.sql"),
    include_str!("6.sql"),
    include_str!("7.sql"),
    include_str!("8.sql"),
    include_str!("9.sql"),
];

impl Database {
    /// The number of migrations that have been applied.
    pub(super) fn schema_version(&self) -> Result<usize> {
        let version: u32 = self.sql.pragma_query_value(None, "user_version", |row| row.get(0))?;
        if version as usize > MIGRATIONS.len() { Err(Error::Newer) } else { Ok(version as usize) }
    }

    /// Applies any missing migrations, and returns the version that the database had before.
    pub(super) fn migrate(&self, folder: &Path) -> Result<usize> {
        // A database that is up to date must open without the write lock.
        let found = self.schema_version()?;
        if found == MIGRATIONS.len() {
            return Ok(found);
        }
        let tx = self.begin()?;
        // Another process may have migrated it meanwhile.
        let version = tx.schema_version()?;
        if (1..MIGRATIONS.len()).contains(&version) {
            // A server that is running has the old schema, and could not read the result.
            ServerLock::take(folder).map_err(|error| match error {
                Error::InUse => Error::OlderServer,
                error => error,
            })?;
        }
        tx.apply_migrations()?;
        if version == 0 {
            let key = key::load_or_make(folder)?.key();
            tx.execute("INSERT INTO referee (key) VALUES (?)", [key.to_string()])?;
            tx.furnish_new_club(Moment::now())?;
        }
        tx.commit()?;
        Ok(found)
    }

    /// Works out again whatever is stored that follows from the rest, if another version worked it out.
    pub(super) fn update_derived_data(&self) -> Result<()> {
        self.update_name_keys()?;
        self.update_rankings()
    }
}

impl Transaction<'_> {
    pub(super) fn apply_migrations(&self) -> Result<()> {
        let missing = &MIGRATIONS[self.schema_version()?..];
        missing.iter().try_for_each(|migration| self.sql.execute_batch(migration))?;
        Ok(self.sql.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?)
    }
}
