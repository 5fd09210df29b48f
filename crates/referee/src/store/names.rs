//! Which names a new player may take, and the stored keys by which look-alikes are found.

use replay2048_contest::names::{Appearance, has_email_address, normalize};
use replay2048_record::limits;
use replay2048_record::text::is_unprintable;

use super::Database;
use super::contests::Contest;
use crate::{Error, Result};

/// Checks a new player's name, and returns it normalized.
pub(crate) fn checked(name: &str) -> Result<String> {
    let (typed, name) = (name.trim(), normalize(name));
    let shown = || typed.chars().take(2 * limits::PLAYER_CHARS).collect();
    if limits::check_player(&name).is_err()
        || typed.contains(is_unprintable)
        || Appearance::of(&name).is_blank()
    {
        return Err(Error::Name(shown()));
    }
    if has_email_address(&name) { Err(Error::EmailAddress(shown())) } else { Ok(name) }
}

impl Database {
    /// The id and name of each player whose name is this one, or looks like it.
    pub(crate) fn look_alikes(&self, contest: &Contest, name: &str) -> Result<Vec<(i64, String)>> {
        let mut query = self.sql.prepare_cached(
            "SELECT id, name FROM players WHERE contest = ?1 AND shape_key = ?2
             UNION SELECT id, name FROM players WHERE contest = ?1 AND caseless_key = ?3",
        )?;
        let Appearance { shape, caseless } = Appearance::of(name);
        let players = query.query_map((contest.id, shape, caseless), |row| row.try_into())?;
        Ok(players.collect::<Result<_, _>>()?)
    }

    /// Recomputes every player's keys, unless they were made with this program's rule and Unicode
    /// tables.
    pub(super) fn update_name_keys(&self) -> Result<()> {
        let version = Appearance::version();
        if self.value::<String>("SELECT name_keys_version FROM referee", [])? == version {
            return Ok(());
        }
        self.transaction(|tx| {
            let mut query = tx.sql.prepare("SELECT id, name FROM players")?;
            let players = query.query_map([], |row| row.try_into())?;
            let players: Vec<(i64, String)> = players.collect::<Result<_, _>>()?;
            let mut update = tx
                .sql
                .prepare("UPDATE players SET shape_key = ?, caseless_key = ? WHERE id = ?")?;
            for (id, name) in players {
                let Appearance { shape, caseless } = Appearance::of(&name);
                update.execute((shape, caseless, id))?;
            }
            tx.execute("UPDATE referee SET name_keys_version = ?", [&version])?;
            Ok(())
        })
    }
}
