//! What the database holds about the referee itself: its key, its address, and its server's runs.

use replay2048_contest::BaseUrl;
use replay2048_record::Moment;
use replay2048_record::seal::RefereeKey;

use super::{Database, Transaction};
use crate::{Error, Result, limits};

/// The counters that a running server polls, to notice what other processes have done.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Counters {
    /// It rises when a server starts, and when one stops cleanly.
    pub(crate) run: i64,
    /// It rises with each [announced](Transaction::announce_change) change.
    pub(super) changes: i64,
}

impl Database {
    pub(crate) fn counters(&self) -> Result<Counters> {
        let mut query = self.sql.prepare_cached("SELECT run, changes FROM referee")?;
        Ok(query.query_one([], |row| Ok(Counters { run: row.get(0)?, changes: row.get(1)? }))?)
    }

    pub(super) fn public_key(&self) -> Result<RefereeKey> {
        let key: String = self.value("SELECT key FROM referee", [])?;
        key.parse().map_err(Error::damaged)
    }

    /// The last server's `--public-url`, or else the address that it listened on.
    pub(crate) fn url(&self) -> Result<Option<BaseUrl>> {
        self.query_url("SELECT url FROM referee")
    }

    /// The last server's `--public-url`, if it had one.
    pub(crate) fn public_url(&self) -> Result<Option<BaseUrl>> {
        self.query_url("SELECT public_url FROM referee")
    }

    /// The addresses that servers on this folder have had, the latest first.
    pub(crate) fn addresses(&self) -> Result<Vec<String>> {
        self.values(
            "SELECT url FROM addresses ORDER BY id DESC LIMIT ?",
            [limits::FORMER_ADDRESSES],
        )
    }

    fn query_url(&self, query: &str) -> Result<Option<BaseUrl>> {
        let url: Option<String> = self.value(query, [])?;
        url.map(|url| url.parse().map_err(Error::damaged)).transpose()
    }
}

impl Transaction<'_> {
    /// Makes a running server read the contests and its players' tokens again.
    pub(crate) fn announce_change(&self) -> Result<()> {
        self.execute("UPDATE referee SET changes = changes + 1", [])?;
        Ok(())
    }

    /// Registers a new server as the only one that may deal tiles, and returns its run number.
    pub(crate) fn start_run(&self, url: &BaseUrl, public_url: Option<&BaseUrl>) -> Result<i64> {
        self.execute(
            "UPDATE referee SET run = run + 1, url = ?, public_url = ?",
            (url.to_string(), public_url.map(BaseUrl::to_string)),
        )?;
        self.execute("REPLACE INTO addresses (url) VALUES (?)", [url.to_string()])?;
        Ok(self.counters()?.run)
    }

    pub(super) fn end_run(&self, now: Moment) -> Result<()> {
        self.execute("UPDATE referee SET run = run + 1", [])?;
        self.save_clock(now, 0)
    }
}
