use replay2048_record::limits;
use replay2048_record::text::is_unprintable;
use rusqlite::{Connection, OptionalExtension};
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

use super::contests::Contest;
use super::{Error, Stored, random};

#[derive(Clone)]
pub(crate) struct Player {
    pub(crate) id: i64,
    pub(crate) name: String,
    token_hash: [u8; 32],
}

/// A token is 128 random bits, so a fast hash protects it well enough.
fn hash(token: &str) -> [u8; 32] {
    Sha256::digest(token.trim().to_ascii_lowercase()).into()
}

/// The name without the spaces around it, if it is fit to be one.
pub(crate) fn checked_name(name: &str) -> Result<&str, Error> {
    let name = name.trim();
    if limits::check_player(name).is_err()
        || name.contains(is_unprintable)
        || outline(name).is_empty()
    {
        return Err(Error::Name(name.chars().take(2 * limits::PLAYER_CHARS).collect()));
    }
    Ok(name)
}

/// The same for names that differ only in case, in what cannot be seen, or in letters of like shape.
fn outline(name: &str) -> String {
    let is_unseen = |symbol: char| {
        symbol.is_whitespace()
            || matches!(symbol, '\u{ad}' | '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{180b}'..='\u{180f}'
                | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{2800}' | '\u{fe00}'..='\u{fe0f}'
                | '\u{feff}' | '\u{e0000}'..='\u{e0fff}')
    };
    let lowered =
        name.nfkc().filter(|&symbol| !is_unseen(symbol)).collect::<String>().to_lowercase();
    unicode_security::skeleton(&lowered).collect()
}

pub(crate) fn random_token() -> Stored<String> {
    Ok(hex::encode(random::<16>()?))
}

/// The token that a `join_key` brings. One key gives another for each contest and name.
pub(crate) fn derived_token(contest: &Contest, name: &str, join_key: &[u8; 16]) -> String {
    let digest = Sha256::new_with_prefix(join_key).chain_update(contest.id.to_le_bytes());
    hex::encode(&digest.chain_update(name.to_lowercase()).finalize()[..16])
}

/// Gives the player this token in place of any other, and adds them if they are new.
pub(crate) fn set_token(
    db: &Connection,
    contest: &Contest,
    name: &str,
    token: &str,
    is_invited: bool,
) -> Stored<Player> {
    let token_hash = hash(token);
    let mut insert = db.prepare_cached(
        "INSERT INTO players (contest, name, outline, token_hash, is_invited) VALUES (?, ?, ?, ?, ?)
         ON CONFLICT (contest, name) DO UPDATE
         SET token_hash = excluded.token_hash, is_invited = excluded.is_invited RETURNING id",
    )?;
    let id = insert
        .query_one((contest.id, name, outline(name), token_hash, is_invited), |row| row.get(0))?;
    Ok(Player { id, name: name.to_owned(), token_hash })
}

pub(crate) fn with_token(
    db: &Connection,
    contest: &Contest,
    token: &str,
) -> Stored<Option<Player>> {
    let token_hash = hash(token);
    let mut query =
        db.prepare_cached("SELECT id, name FROM players WHERE token_hash = ? AND contest = ?")?;
    let player =
        |row: &rusqlite::Row| Ok(Player { id: row.get(0)?, name: row.get(1)?, token_hash });
    Ok(query.query_one((token_hash, contest.id), player).optional()?)
}

/// False once the player's link has been replaced or withdrawn.
pub(crate) fn has_same_token(db: &Connection, player: &Player) -> Stored<bool> {
    let mut query = db.prepare_cached("SELECT 1 FROM players WHERE id = ? AND token_hash = ?")?;
    Ok(query.exists((player.id, player.token_hash))?)
}

pub(crate) fn named(db: &Connection, contest: &Contest, name: &str) -> Stored<Option<i64>> {
    let mut query = db.prepare_cached("SELECT id FROM players WHERE contest = ? AND name = ?")?;
    Ok(query.query_one((contest.id, name), |row| row.get(0)).optional()?)
}

/// The player whom the organiser means: their id, and their name as the contest spells it.
pub(crate) fn find(db: &Connection, contest: &Contest, name: &str) -> Stored<(i64, String)> {
    let player = name.trim().to_owned();
    match named(db, contest, &player)? {
        Some(id) => Ok((id, player)),
        None => Err(Error::NoPlayer { contest: contest.terms.name, player }.into()),
    }
}

pub(crate) fn has_look_alike(db: &Connection, contest: &Contest, name: &str) -> Stored<bool> {
    let mut query = db.prepare_cached(
        "SELECT 1 FROM players WHERE contest = ?1 AND outline = ?2
         UNION ALL SELECT 1 FROM players WHERE contest = ?1 AND name = ?3",
    )?;
    Ok(query.exists((contest.id, outline(name), name))?)
}

pub(crate) fn is_invited(db: &Connection, player: i64) -> Stored<bool> {
    let mut query = db.prepare_cached("SELECT is_invited FROM players WHERE id = ?")?;
    Ok(query.query_one([player], |row| row.get(0))?)
}

pub(crate) fn count_uninvited(db: &Connection, contest: &Contest) -> Stored<u32> {
    let mut query =
        db.prepare_cached("SELECT count(*) FROM players WHERE contest = ? AND NOT is_invited")?;
    Ok(query.query_one([contest.id], |row| row.get(0))?)
}

pub(super) fn set_token_hash(db: &Connection, player: i64, hash: [u8; 32]) -> Stored<()> {
    Ok(db.execute("UPDATE players SET token_hash = ? WHERE id = ?", (hash, player)).map(drop)?)
}

/// Leaves the player with a token that no one knows.
pub(crate) fn revoke_token(db: &Connection, player: i64) -> Stored<()> {
    set_token_hash(db, player, random()?)
}

/// Only for a player who has no attempts.
pub(crate) fn remove(db: &Connection, player: i64) -> Stored<()> {
    Ok(db.execute("DELETE FROM players WHERE id = ?", [player]).map(drop)?)
}
