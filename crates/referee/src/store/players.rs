use replay2048_contest::names::{Appearance, normalize, search_key};
use replay2048_record::seal::Signer;
use rusqlite::{Connection, OptionalExtension};
use sha2::{Digest, Sha256};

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

pub(crate) fn random_token() -> Stored<String> {
    Ok(hex::encode(random::<16>()?))
}

/// The token that a `join_key` brings. One key gives another for each contest and name.
pub(crate) fn derived_token(contest: &Contest, name: &str, join_key: &[u8; 16]) -> String {
    let digest = Sha256::new_with_prefix(join_key).chain_update(contest.id.to_le_bytes());
    hex::encode(&digest.chain_update(name.to_lowercase()).finalize()[..16])
}

/// The token of an invitation. Only the holder of the private key can get it from the stored seed.
fn seeded_token(signer: &Signer, seed: &[u8; 16]) -> String {
    let signature = signer.sign_document(&[b"invitation ".as_slice(), seed].concat());
    hex::encode(&Sha256::digest(signature)[..16])
}

/// Gives the player a new token in place of any other, and adds them if they are new.
pub(crate) fn invite(
    db: &Connection,
    signer: &Signer,
    contest: &Contest,
    name: &str,
) -> Stored<String> {
    let seed = random()?;
    let token = seeded_token(signer, &seed);
    set_token(db, contest, name, &token, Some(seed)).map(|_| token)
}

/// Adds a player who has come by open entry.
pub(crate) fn join(db: &Connection, contest: &Contest, name: &str, token: &str) -> Stored<Player> {
    set_token(db, contest, name, token, None)
}

fn set_token(
    db: &Connection,
    contest: &Contest,
    name: &str,
    token: &str,
    seed: Option<[u8; 16]>,
) -> Stored<Player> {
    let (token_hash, Appearance { shape, caseless }) = (hash(token), Appearance::of(name));
    let mut insert = db.prepare_cached(
        "INSERT INTO players (contest, name, shape_key, caseless_key, token_hash, token_seed, is_invited)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?6 IS NOT NULL)
         ON CONFLICT (contest, name) DO UPDATE
         SET token_hash = ?5, token_seed = ?6, is_invited = excluded.is_invited RETURNING id",
    )?;
    let values = (contest.id, name, shape, caseless, token_hash, seed);
    let id = insert.query_one(values, |row| row.get(0))?;
    Ok(Player { id, name: name.to_owned(), token_hash })
}

/// The token that the player holds, if it came from their stored seed.
pub(crate) fn token_of(db: &Connection, signer: &Signer, player: i64) -> Stored<Option<String>> {
    let mut query = db.prepare_cached("SELECT token_seed, token_hash FROM players WHERE id = ?")?;
    let (seed, token_hash): (Option<[u8; 16]>, [u8; 32]) =
        query.query_one([player], |row| row.try_into())?;
    Ok(seed.map(|seed| seeded_token(signer, &seed)).filter(|token| hash(token) == token_hash))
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

/// The player whom the organiser means: their id, and their name as the contest spells it. The name
/// may differ in all that a search ignores, unless that leaves several players.
pub(crate) fn find(db: &Connection, contest: &Contest, name: &str) -> Stored<(i64, String)> {
    let mut query =
        db.prepare_cached("SELECT id, name FROM players WHERE contest = ? ORDER BY id")?;
    let players = query.query_map([contest.id], |row| row.try_into())?;
    let players: Vec<(i64, String)> = players.collect::<Result<_, _>>()?;
    let found = match with_same_name(&players, name)? {
        None if !search_key(name).is_empty() => only_match(&players, name, search_key)?,
        found => found,
    };
    let (contest, player) = (contest.terms.name, name.trim().to_owned());
    Ok(found.ok_or(Error::NoPlayer { contest, player })?)
}

/// The one of these who has this name. An earlier release may have stored two spellings of a name as
/// two players, so the exact spelling comes first.
pub(crate) fn with_same_name(
    players: &[(i64, String)],
    name: &str,
) -> Result<Option<(i64, String)>, Error> {
    match players.iter().find(|(_, player)| player == name.trim()) {
        Some(exact) => Ok(Some(exact.clone())),
        None => only_match(players, name, normalize),
    }
}

fn only_match(
    players: &[(i64, String)],
    name: &str,
    key: fn(&str) -> String,
) -> Result<Option<(i64, String)>, Error> {
    let wanted = key(name);
    let mut matches: Vec<_> = players.iter().filter(|(_, it)| key(it) == wanted).cloned().collect();
    if matches.len() > 1 {
        let players = matches.into_iter().map(|(_, player)| player).collect();
        return Err(Error::WhichPlayer { name: name.into(), players });
    }
    Ok(matches.pop())
}

/// The names of those whose invitation has not been withdrawn.
pub(crate) fn invited(db: &Connection, contest: &Contest) -> Stored<Vec<String>> {
    let mut query = db.prepare_cached(
        "SELECT name FROM players
         WHERE contest = ? AND is_invited AND substr(token_hash, 1, 16) != ? ORDER BY id",
    )?;
    let names = query.query_map((contest.id, REVOKED), |row| row.get(0))?;
    Ok(names.collect::<Result<_, _>>()?)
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

/// How a hash starts once its token is revoked. The rest is random, since hashes must differ.
const REVOKED: [u8; 16] = [0; 16];

/// Leaves the player with no token that works.
pub(crate) fn revoke_token(db: &Connection, player: i64) -> Stored<()> {
    let mut hash: [u8; 32] = random()?;
    hash[..REVOKED.len()].copy_from_slice(&REVOKED);
    set_token_hash(db, player, hash)
}

pub(crate) fn is_revoked(db: &Connection, player: i64) -> Stored<bool> {
    let mut query =
        db.prepare_cached("SELECT 1 FROM players WHERE id = ? AND substr(token_hash, 1, 16) = ?")?;
    Ok(query.exists((player, REVOKED))?)
}

/// Only for a player who has no attempts.
pub(crate) fn remove(db: &Connection, player: i64) -> Stored<()> {
    Ok(db.execute("DELETE FROM players WHERE id = ?", [player]).map(drop)?)
}
