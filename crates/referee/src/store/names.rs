//! Which names a new player may take, and the stored keys by which look-alikes are found.

use replay2048_contest::club::MemberId;
use replay2048_contest::names::{Appearance, has_email_address, is_reserved, normalize};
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
    if is_reserved(&name) {
        return Err(Error::ReservedName(name));
    }
    if has_email_address(&name) { Err(Error::EmailAddress(shown())) } else { Ok(name) }
}

/// Finds the player with this name. An older database may hold two spellings of a name as two
/// players, so an exact match comes first.
pub(crate) fn with_same_name(
    players: &[(i64, String)],
    name: &str,
) -> Result<Option<(i64, String)>> {
    match players.iter().find(|(_, player)| player == name.trim()) {
        Some(exact) => Ok(Some(exact.clone())),
        None => only_match(players, name, normalize),
    }
}

/// Finds the player whose name has the same `key` as this one. It fails if several have.
pub(super) fn only_match(
    players: &[(i64, String)],
    name: &str,
    key: fn(&str) -> String,
) -> Result<Option<(i64, String)>> {
    let wanted = key(name);
    let mut matches: Vec<_> =
        players.iter().filter(|(_, player)| key(player) == wanted).cloned().collect();
    if matches.len() > 1 {
        let players = matches.into_iter().map(|(_, player)| player).collect();
        return Err(Error::WhichPlayer { name: name.into(), players });
    }
    Ok(matches.pop())
}

impl Database {
    /// The id and name of each player whose name is this one, or looks like it.
    pub(crate) fn look_alikes(&self, contest: &Contest, name: &str) -> Result<Vec<(i64, String)>> {
        let Appearance { shape, caseless } = Appearance::of(name);
        self.rows(
            "SELECT id, name FROM players WHERE contest = ?1 AND shape_key = ?2
             UNION SELECT id, name FROM players WHERE contest = ?1 AND caseless_key = ?3",
            (contest.id, shape, caseless),
        )
    }

    /// Recomputes every player's keys, unless they were made with this program's rule and Unicode
    /// tables.
    pub(super) fn update_name_keys(&self) -> Result<()> {
        let version = Appearance::version();
        if self.value::<String>("SELECT name_keys_version FROM referee", [])? == version {
            return Ok(());
        }
        self.transaction(|tx| {
            for (id, name) in tx.rows::<(i64, String)>("SELECT id, name FROM players", [])? {
                let Appearance { shape, caseless } = Appearance::of(&name);
                let update = "UPDATE players SET shape_key = ?, caseless_key = ? WHERE id = ?";
                tx.execute(update, (shape, caseless, id))?;
            }
            let query = "SELECT id, name FROM members WHERE name IS NOT NULL";
            for (id, name) in tx.rows::<(i64, String)>(query, [])? {
                tx.store_member_name(MemberId(id), &name)?;
            }
            tx.execute("UPDATE referee SET name_keys_version = ?", [&version])?;
            Ok(())
        })
    }
}
