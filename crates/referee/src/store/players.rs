//! Players and their tokens.

use replay2048_contest::names::{Appearance, normalize, search_key};
use replay2048_record::seal::Signer;
use rusqlite::OptionalExtension;
use sha2::{Digest, Sha256};

use super::contests::Contest;
use super::{Database, Transaction, random};
use crate::{Error, Result};

#[derive(Clone)]
pub(crate) struct Player {
    pub(crate) id: i64,
    pub(crate) name: String,
    token_hash: [u8; 32],
}

/// Hashes a token for storage. A token is 128 random bits, so a fast hash protects it well enough.
fn hash(token: &str) -> [u8; 32] {
    Sha256::digest(token.trim().to_ascii_lowercase()).into()
}

pub(crate) fn random_token() -> Result<String> {
    Ok(hex::encode(random::<16>()?))
}

/// Derives a token from a `join_key`. The same key gives a different token for each contest and
/// name.
pub(crate) fn derived_token(contest: &Contest, name: &str, join_key: &[u8; 16]) -> String {
    let digest = Sha256::new_with_prefix(join_key).chain_update(contest.id.to_le_bytes());
    hex::encode(&digest.chain_update(name.to_lowercase()).finalize()[..16])
}

/// The token of an invitation. Only the holder of the private key can get it from the stored seed.
fn seeded_token(signer: &Signer, seed: &[u8; 16]) -> String {
    let signature = signer.sign_document(&[b"invitation ".as_slice(), seed].concat());
    hex::encode(&Sha256::digest(signature)[..16])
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

fn only_match(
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

/// The prefix of a revoked token's hash. The rest is random, since hashes must be unique.
const REVOKED: [u8; 16] = [0; 16];

impl Database {
    /// The token that the player holds, if it came from their stored seed.
    pub(crate) fn invitation_token(&self, signer: &Signer, player: i64) -> Result<Option<String>> {
        let mut query =
            self.sql.prepare_cached("SELECT token_seed, token_hash FROM players WHERE id = ?")?;
        let (seed, token_hash): (Option<[u8; 16]>, [u8; 32]) =
            query.query_one([player], |row| row.try_into())?;
        Ok(seed.map(|seed| seeded_token(signer, &seed)).filter(|token| hash(token) == token_hash))
    }

    pub(crate) fn player_with_token(
        &self,
        contest: &Contest,
        token: &str,
    ) -> Result<Option<Player>> {
        let token_hash = hash(token);
        let mut query = self
            .sql
            .prepare_cached("SELECT id, name FROM players WHERE token_hash = ? AND contest = ?")?;
        let player =
            |row: &rusqlite::Row| Ok(Player { id: row.get(0)?, name: row.get(1)?, token_hash });
        Ok(query.query_one((token_hash, contest.id), player).optional()?)
    }

    /// Whether the player's token is still valid. It is not once their link has been replaced or
    /// withdrawn.
    pub(crate) fn has_same_token(&self, player: &Player) -> Result<bool> {
        let mut query =
            self.sql.prepare_cached("SELECT 1 FROM players WHERE id = ? AND token_hash = ?")?;
        Ok(query.exists((player.id, player.token_hash))?)
    }

    /// Finds the player whom the organiser means, and returns their id and their name as the
    /// contest spells it. `name` may differ in anything that a search ignores, unless it then
    /// matches several players.
    pub(crate) fn find_player(&self, contest: &Contest, name: &str) -> Result<(i64, String)> {
        let mut query = self
            .sql
            .prepare_cached("SELECT id, name FROM players WHERE contest = ? ORDER BY id")?;
        let players = query.query_map([contest.id], |row| row.try_into())?;
        let players: Vec<(i64, String)> = players.collect::<Result<_, _>>()?;
        let found = match with_same_name(&players, name)? {
            None if !search_key(name).is_empty() => only_match(&players, name, search_key)?,
            found => found,
        };
        found.ok_or_else(|| Error::NoPlayer {
            contest: contest.terms.name,
            player: name.trim().into(),
        })
    }

    /// The names of those whose invitation has not been withdrawn.
    pub(crate) fn invited_players(&self, contest: &Contest) -> Result<Vec<String>> {
        let mut query = self.sql.prepare_cached(
            "SELECT name FROM players
             WHERE contest = ? AND is_invited AND substr(token_hash, 1, 16) != ? ORDER BY id",
        )?;
        let names = query.query_map((contest.id, REVOKED), |row| row.get(0))?;
        Ok(names.collect::<Result<_, _>>()?)
    }

    pub(crate) fn is_invited(&self, player: i64) -> Result<bool> {
        self.value("SELECT is_invited FROM players WHERE id = ?", [player])
    }

    pub(crate) fn count_uninvited_players(&self, contest: &Contest) -> Result<u32> {
        self.value(
            "SELECT count(*) FROM players WHERE contest = ? AND NOT is_invited",
            [contest.id],
        )
    }

    pub(crate) fn is_token_revoked(&self, player: i64) -> Result<bool> {
        let mut query = self.sql.prepare_cached(
            "SELECT 1 FROM players WHERE id = ? AND substr(token_hash, 1, 16) = ?",
        )?;
        Ok(query.exists((player, REVOKED))?)
    }
}

impl Transaction<'_> {
    /// Gives the player a new token in place of any other, and adds them if they are new.
    pub(crate) fn invite_player(
        &self,
        signer: &Signer,
        contest: &Contest,
        name: &str,
    ) -> Result<String> {
        let seed = random()?;
        let token = seeded_token(signer, &seed);
        self.set_token(contest, name, &token, Some(seed)).map(|_| token)
    }

    /// Adds a player who has come by open entry.
    pub(crate) fn add_uninvited_player(
        &self,
        contest: &Contest,
        name: &str,
        token: &str,
    ) -> Result<Player> {
        self.set_token(contest, name, token, None)
    }

    fn set_token(
        &self,
        contest: &Contest,
        name: &str,
        token: &str,
        seed: Option<[u8; 16]>,
    ) -> Result<Player> {
        let (token_hash, Appearance { shape, caseless }) = (hash(token), Appearance::of(name));
        let mut insert = self.sql.prepare_cached(
            "INSERT INTO players (contest, name, shape_key, caseless_key, token_hash, token_seed, is_invited)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?6 IS NOT NULL)
             ON CONFLICT (contest, name) DO UPDATE
             SET token_hash = ?5, token_seed = ?6, is_invited = excluded.is_invited RETURNING id",
        )?;
        let values = (contest.id, name, shape, caseless, token_hash, seed);
        let id = insert.query_one(values, |row| row.get(0))?;
        Ok(Player { id, name: name.to_owned(), token_hash })
    }

    pub(super) fn set_token_hash(&self, player: i64, hash: [u8; 32]) -> Result<()> {
        self.execute("UPDATE players SET token_hash = ? WHERE id = ?", (hash, player))?;
        Ok(())
    }

    /// Leaves the player with no token that works.
    pub(crate) fn revoke_token(&self, player: i64) -> Result<()> {
        let mut hash: [u8; 32] = random()?;
        hash[..REVOKED.len()].copy_from_slice(&REVOKED);
        self.set_token_hash(player, hash)
    }

    /// Deletes a player, who must have no attempts.
    pub(crate) fn remove_player(&self, player: i64) -> Result<()> {
        self.execute("DELETE FROM players WHERE id = ?", [player])?;
        Ok(())
    }
}
