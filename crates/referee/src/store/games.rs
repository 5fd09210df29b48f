//! The games that have a page: those sealed here, and uploads.

use replay2048_contest::standings::Findings;
use replay2048_record::Replay;
use replay2048_record::seal::ContestName;
use rusqlite::{Connection, OptionalExtension};

use super::{Fault, Stored};

/// What a game's page is asked for by.
#[derive(Clone, Copy)]
pub(crate) enum Key {
    Id([u8; 16]),
    Commitment([u8; 32]),
}

impl Key {
    pub(crate) fn parse(digits: &str) -> Option<Self> {
        let id = hex::FromHex::from_hex(digits).map(Self::Id);
        id.or_else(|_| hex::FromHex::from_hex(digits).map(Self::Commitment)).ok()
    }
}

pub(crate) struct Game {
    /// The one that its link has, whichever it was found by.
    pub(crate) key: String,
    pub(crate) bytes: Vec<u8>,
    /// `None` for an upload.
    pub(crate) contest: Option<ContestName>,
    pub(crate) findings: Findings,
}

impl Game {
    pub(crate) fn replay(&self) -> Stored<Replay> {
        Ok(replay2048_record::decode(&self.bytes).map_err(Fault::damaged)?.replay)
    }
}

/// The key in a sealed attempt's link: its game's id, unless an earlier seal has that.
pub(crate) fn key(db: &Connection, attempt: i64) -> Stored<String> {
    let mut query = db.prepare_cached(
        "SELECT iif(attempt = id, game_id, lower(hex(commitment)))
         FROM attempts JOIN first_seals USING (game_id) WHERE id = ?",
    )?;
    Ok(query.query_one([attempt], |row| row.get(0))?)
}

/// The page of a game that is not sealed yet is the one for watching it, which later leads to the game.
pub(crate) fn page_path(db: &Connection, attempt: i64) -> Stored<String> {
    let mut query =
        db.prepare_cached("SELECT commitment FROM attempts WHERE id = ? AND ending IS NULL")?;
    Ok(match query.query_one([attempt], |row| row.get::<_, [u8; 32]>(0)).optional()? {
        Some(commitment) => format!("/w/{}", hex::encode(commitment)),
        None => replay2048_contest::protocol::page_path(&key(db, attempt)?),
    })
}

/// After a deletion, each id that has lost its page goes to the next game with that id.
pub(super) fn note_all_seals(db: &Connection) -> Stored<()> {
    Ok(db.execute_batch(
        "INSERT OR IGNORE INTO first_seals
         SELECT game_id, min(id) FROM attempts WHERE game_id IS NOT NULL GROUP BY game_id",
    )?)
}

pub(super) fn note_seal(db: &Connection, attempt: i64, game_id: &str) -> Stored<()> {
    let mut insert = db.prepare_cached("INSERT OR IGNORE INTO first_seals VALUES (?, ?)")?;
    Ok(insert.execute((game_id, attempt)).map(drop)?)
}

/// The game's id, if it is here.
pub(crate) fn id(db: &Connection, key: Key) -> Stored<Option<String>> {
    let id = match key {
        Key::Id(id) => db
            .prepare_cached(
                "SELECT game_id FROM first_seals WHERE game_id = ?1
                 UNION SELECT game_id FROM uploads WHERE game_id = ?1",
            )?
            .query_one([hex::encode(id)], |row| row.get(0)),
        Key::Commitment(commitment) => db
            .prepare_cached("SELECT game_id FROM attempts WHERE commitment = ?")?
            .query_one([commitment], |row| row.get(0)),
    };
    Ok(id.optional()?.flatten())
}

/// A game that was sealed here comes before an upload, which a watcher could have made first.
pub(crate) fn find(db: &Connection, key: Key) -> Stored<Option<Game>> {
    let attempt = match key {
        Key::Id(id) => db
            .prepare_cached("SELECT attempt FROM first_seals WHERE game_id = ?")?
            .query_one([hex::encode(id)], |row| row.get(0)),
        Key::Commitment(commitment) => db
            .prepare_cached("SELECT id FROM attempts WHERE commitment = ? AND ending IS NOT NULL")?
            .query_one([commitment], |row| row.get(0)),
    };
    match (attempt.optional()?, key) {
        (Some(attempt), _) => sealed(db, attempt).map(Some),
        (None, Key::Id(id)) => uploaded(db, hex::encode(id)),
        (None, Key::Commitment(_)) => Ok(None),
    }
}

fn sealed(db: &Connection, attempt: i64) -> Stored<Game> {
    let mut query = db.prepare_cached(
        "SELECT replay, contests.name, findings FROM sealed_games
         JOIN attempts ON attempts.id = attempt JOIN players ON players.id = player
         JOIN contests ON contests.id = contest WHERE attempt = ?",
    )?;
    let (bytes, contest, findings): (_, String, Option<String>) =
        query.query_one([attempt], |row| row.try_into())?;
    let findings = findings.map(|json| serde_json::from_str(&json)).transpose();
    Ok(Game {
        key: key(db, attempt)?,
        bytes,
        contest: Some(contest.parse().map_err(Fault::damaged)?),
        findings: findings.map_err(Fault::damaged)?.unwrap_or_default(),
    })
}

fn uploaded(db: &Connection, key: String) -> Stored<Option<Game>> {
    let mut query = db.prepare_cached("SELECT replay FROM uploads WHERE game_id = ?")?;
    let bytes = query.query_one([&key], |row| row.get(0)).optional()?;
    Ok(bytes.map(|bytes| Game { key, bytes, contest: None, findings: Findings::new() }))
}
