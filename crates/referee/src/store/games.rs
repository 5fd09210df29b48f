//! The games that have a page: those sealed here, and uploads.

use replay2048_analysis::Flag;
use replay2048_record::Replay;
use replay2048_record::seal::ContestName;
use rusqlite::OptionalExtension;

use super::{Database, Transaction};
use crate::{Error, Result};

/// The key in a game's URL: its id, or its attempt's commitment.
#[derive(Clone, Copy)]
pub(crate) enum GameKey {
    Id([u8; 16]),
    Commitment([u8; 32]),
}

impl GameKey {
    pub(crate) fn parse(digits: &str) -> Option<Self> {
        let id = hex::FromHex::from_hex(digits).map(Self::Id);
        id.or_else(|_| hex::FromHex::from_hex(digits).map(Self::Commitment)).ok()
    }
}

pub(crate) struct StoredGame {
    /// The key in the game's own link, whichever key it was found by.
    pub(crate) key: String,
    pub(crate) bytes: Vec<u8>,
    /// The game's contest, or `None` for an upload.
    pub(crate) contest: Option<ContestName>,
    pub(crate) flags: Vec<Flag>,
}

impl StoredGame {
    pub(crate) fn replay(&self) -> Result<Replay> {
        Ok(replay2048_record::decode(&self.bytes).map_err(Error::damaged)?.replay)
    }
}

impl Database {
    /// The key in a sealed attempt's link. It is the game's id, or the commitment if an earlier
    /// sealed game has the same id.
    pub(crate) fn game_key(&self, attempt: i64) -> Result<String> {
        self.value(
            "SELECT iif(attempt = id, game_id, lower(hex(commitment)))
             FROM attempts JOIN first_seals USING (game_id) WHERE id = ?",
            [attempt],
        )
    }

    /// The path of an attempt's page. Until the attempt is sealed, that is its watch page, which
    /// later redirects to the game.
    pub(crate) fn attempt_page_path(&self, attempt: i64) -> Result<String> {
        let query = "SELECT commitment FROM attempts WHERE id = ? AND ending IS NULL";
        Ok(match self.optional_value::<[u8; 32]>(query, [attempt])? {
            Some(commitment) => format!("/w/{}", hex::encode(commitment)),
            None => replay2048_contest::protocol::page_path(&self.game_key(attempt)?),
        })
    }

    /// The game's id, if the game is stored here.
    pub(crate) fn game_id(&self, key: GameKey) -> Result<Option<String>> {
        let id = match key {
            GameKey::Id(id) => self.optional_value(
                "SELECT game_id FROM first_seals WHERE game_id = ?1
                     UNION SELECT game_id FROM uploads WHERE game_id = ?1",
                [hex::encode(id)],
            )?,
            GameKey::Commitment(commitment) => self.optional_value(
                "SELECT game_id FROM attempts WHERE commitment = ?",
                [commitment],
            )?,
        };
        Ok(id.flatten())
    }

    /// Finds a game. One that was sealed here takes priority over an upload with the same id, which
    /// a watcher could have sent first.
    pub(crate) fn game(&self, key: GameKey) -> Result<Option<StoredGame>> {
        let attempt = match key {
            GameKey::Id(id) => self.optional_value(
                "SELECT attempt FROM first_seals WHERE game_id = ?",
                [hex::encode(id)],
            )?,
            GameKey::Commitment(commitment) => self.optional_value(
                "SELECT id FROM attempts WHERE commitment = ? AND ending IS NOT NULL",
                [commitment],
            )?,
        };
        match (attempt, key) {
            (Some(attempt), _) => self.sealed_game(attempt).map(Some),
            (None, GameKey::Id(id)) => self.uploaded_game(hex::encode(id)),
            (None, GameKey::Commitment(_)) => Ok(None),
        }
    }

    fn sealed_game(&self, attempt: i64) -> Result<StoredGame> {
        let mut query = self.sql.prepare_cached(
            "SELECT replay, contests.name, findings FROM sealed_games
             JOIN attempts ON attempts.id = attempt JOIN players ON players.id = player
             JOIN contests ON contests.id = contest WHERE attempt = ?",
        )?;
        let (bytes, contest, flags): (_, String, Option<String>) =
            query.query_one([attempt], |row| row.try_into())?;
        let flags = flags.map(|json| serde_json::from_str(&json)).transpose();
        Ok(StoredGame {
            key: self.game_key(attempt)?,
            bytes,
            contest: Some(contest.parse().map_err(Error::damaged)?),
            flags: flags.map_err(Error::damaged)?.unwrap_or_default(),
        })
    }

    fn uploaded_game(&self, key: String) -> Result<Option<StoredGame>> {
        let mut query = self.sql.prepare_cached("SELECT replay FROM uploads WHERE game_id = ?")?;
        let bytes = query.query_one([&key], |row| row.get(0)).optional()?;
        Ok(bytes.map(|bytes| StoredGame { key, bytes, contest: None, flags: Vec::new() }))
    }
}

impl Transaction<'_> {
    /// Refills `first_seals` after a deletion, so that each id that lost its page goes to the next
    /// game with that id.
    pub(super) fn refill_first_seals(&self) -> Result<()> {
        Ok(self.sql.execute_batch(
            "INSERT OR IGNORE INTO first_seals
             SELECT game_id, min(id) FROM attempts WHERE game_id IS NOT NULL GROUP BY game_id",
        )?)
    }

    pub(super) fn record_first_seal(&self, attempt: i64, game_id: &str) -> Result<()> {
        self.execute("INSERT OR IGNORE INTO first_seals VALUES (?, ?)", (game_id, attempt))?;
        Ok(())
    }
}
