//! What the engine finds in a sealed game: its flags, and its accuracy.
//!
//! They are stored with no version, so a release that changes either must clear it in a migration.

use replay2048_analysis::{Engine, Flag, Review};
use replay2048_contest::{Accuracy, flags_of};
use replay2048_core::Log;
use replay2048_record::Replay;
use replay2048_record::text::json;
use rusqlite::OptionalExtension;

use super::{Database, Transaction};
use crate::{Error, Result};

/// An attempt's sealed game, as it is stored. Decoding it is left to the caller, so that a long game
/// does not hold up the thread that reads the database.
pub(crate) struct EncodedGame {
    attempt: i64,
    bytes: Vec<u8>,
}

/// An attempt's sealed game.
pub(crate) struct SealedGame {
    attempt: i64,
    replay: Replay,
}

/// Something found in one attempt's game, which is not stored yet.
pub(crate) struct Found<T> {
    attempt: i64,
    /// Guards against id reuse: if the contest is deleted meanwhile, the attempt's id may go to
    /// another game.
    game_id: String,
    pub(crate) value: T,
    /// Whether it may be stored. It may not if the size's table was missing.
    pub(crate) is_final: bool,
}

impl EncodedGame {
    pub(crate) fn decode(&self) -> Result<SealedGame> {
        let opened = replay2048_record::decode(&self.bytes).map_err(Error::damaged)?;
        Ok(SealedGame { attempt: self.attempt, replay: opened.replay })
    }
}

impl SealedGame {
    pub(crate) fn replay(&self) -> &Replay {
        &self.replay
    }

    pub(crate) fn log(&self) -> &Log {
        self.replay.log()
    }

    pub(crate) fn flags(&self, engine: &Engine) -> Found<Vec<Flag>> {
        self.found(flags_of(&self.replay, engine).raised(), engine)
    }

    /// `on_move` is called after each move is judged.
    pub(crate) fn accuracy(&self, engine: &Engine, on_move: impl Fn() + Sync) -> Found<Accuracy> {
        self.found(Accuracy::of(&Review::of(self.log(), engine, on_move)), engine)
    }

    fn found<T>(&self, value: T, engine: &Engine) -> Found<T> {
        let is_final = !engine.lacks_table(self.log().variant().size());
        Found { attempt: self.attempt, game_id: self.replay.id().to_string(), value, is_final }
    }
}

impl Database {
    /// Returns `None` if the attempt is not sealed.
    pub(crate) fn sealed_attempt(&self, attempt: i64) -> Result<Option<EncodedGame>> {
        let mut query =
            self.sql.prepare_cached("SELECT replay FROM sealed_games WHERE attempt = ?")?;
        let bytes: Option<Vec<u8>> = query.query_one([attempt], |row| row.get(0)).optional()?;
        Ok(bytes.map(|bytes| EncodedGame { attempt, bytes }))
    }

    /// The highest-scoring game that has not been checked for flags, since that is the likeliest to
    /// count. The first `skipped` such games are passed over.
    pub(crate) fn next_unchecked_game(&self, skipped: u32) -> Result<Option<EncodedGame>> {
        let mut query = self.sql.prepare_cached(
            "SELECT id FROM attempts WHERE ending IS NOT NULL AND findings IS NULL ORDER BY score DESC LIMIT 1 OFFSET ?",
        )?;
        let attempt = query.query_one([skipped], |row| row.get(0)).optional()?;
        attempt.map_or(Ok(None), |attempt| self.sealed_attempt(attempt))
    }

    /// Returns `None` if the attempt is not sealed, or has been reviewed.
    pub(crate) fn unreviewed_game(&self, attempt: i64) -> Result<Option<EncodedGame>> {
        let query = "SELECT count(*) FROM attempts WHERE id = ? AND NOT is_reviewed";
        if self.value(query, [attempt])? { self.sealed_attempt(attempt) } else { Ok(None) }
    }
}

impl Transaction<'_> {
    pub(crate) fn store_flags(&self, checked: &[Found<Vec<Flag>>]) -> Result<()> {
        let update = "UPDATE attempts SET findings = ? WHERE id = ? AND game_id = ?";
        for game in checked.iter().filter(|game| game.is_final) {
            self.execute(update, (json(&game.value), game.attempt, &game.game_id))?;
        }
        Ok(())
    }

    pub(crate) fn store_accuracy(&self, game: &Found<Accuracy>) -> Result<()> {
        let update =
            "UPDATE attempts SET is_reviewed = 1, accuracy = ? WHERE id = ? AND game_id = ?";
        let percent =
            if let Accuracy::Percent(percent) = game.value { Some(percent) } else { None };
        if game.is_final {
            self.execute(update, (percent, game.attempt, &game.game_id))?;
        }
        Ok(())
    }
}
