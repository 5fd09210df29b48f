//! The games that have a page: those sealed here, and uploads.

use std::sync::Arc;

use replay2048_analysis::Flag;
use replay2048_contest::Terms;
use replay2048_contest::club::MemberId;
use replay2048_contest::protocol::page_path;
use replay2048_record::Replay;

use super::access::Viewer;
use super::{Database, Transaction, parsed};
use crate::{Error, Result};

/// The key in a game's URL.
#[derive(Clone, Copy)]
pub(crate) enum GameKey {
    Id([u8; 16]),
    /// The id and four random bytes, for an upload of a game whose id was taken.
    Upload([u8; 20]),
    Commitment([u8; 32]),
}

impl GameKey {
    pub(crate) fn parse(digits: &str) -> Option<Self> {
        let id = hex::FromHex::from_hex(digits).map(Self::Id);
        let upload = id.or_else(|_| hex::FromHex::from_hex(digits).map(Self::Upload));
        upload.or_else(|_| hex::FromHex::from_hex(digits).map(Self::Commitment)).ok()
    }
}

/// A game that a viewer may see. It has not been read yet.
#[derive(Clone)]
pub(crate) struct FoundGame {
    pub(crate) game_id: String,
    /// The key in the game's own link, whichever key it was found by.
    pub(crate) key: String,
    /// Whether search engines must leave it out, as when it was played in a contest that is not listed.
    pub(crate) is_unlisted: bool,
    pub(crate) source: Source,
}

#[derive(Clone)]
pub(crate) enum Source {
    Attempt(i64),
    Upload,
    /// A replay that someone has only opened, and that is kept in memory.
    Preview(Arc<[u8]>),
}

pub(crate) struct StoredGame {
    pub(crate) key: String,
    pub(crate) bytes: Vec<u8>,
    /// It is `None` unless the game was sealed here.
    pub(crate) attempt: Option<SealedAttempt>,
}

/// What the referee knows of a game besides its file.
pub(crate) struct SealedAttempt {
    pub(crate) contest: Terms,
    pub(crate) flags: Vec<Flag>,
    /// Its player's id and present name, if they have a page.
    pub(crate) member: Option<(MemberId, String)>,
    /// The organiser's reason, while its player is disqualified.
    pub(crate) disqualified: Option<String>,
    pub(crate) is_void: bool,
}

impl StoredGame {
    pub(crate) fn replay(&self) -> Result<Replay> {
        Ok(replay2048_record::decode(&self.bytes).map_err(Error::damaged)?.replay)
    }
}

/// A file in a member's download of their games.
pub(crate) struct GameFile {
    /// Where the download goes on from.
    pub(crate) cursor: (i64, i64),
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
}

impl Database {
    /// The key in a sealed attempt's link. It is the game's id, or the commitment if an earlier
    /// sealed game had the same id.
    pub(crate) fn game_key(&self, attempt: i64) -> Result<String> {
        self.value(
            "SELECT iif(attempt = id, game_id, lower(hex(commitment)))
             FROM attempts LEFT JOIN first_seals USING (game_id) WHERE id = ?",
            [attempt],
        )
    }

    /// The path of an attempt's page. Until the attempt is sealed, that is its watch page, which
    /// later redirects to the game.
    pub(crate) fn attempt_page_path(&self, attempt: i64) -> Result<String> {
        let query = "SELECT commitment FROM attempts WHERE id = ? AND ending IS NULL";
        Ok(match self.optional_value::<[u8; 32]>(query, [attempt])? {
            Some(commitment) => format!("/w/{}", hex::encode(commitment)),
            None => page_path(&self.game_key(attempt)?),
        })
    }

    /// Finds a game. One that was sealed here takes priority over an upload with the same id, which
    /// a watcher could have sent first.
    pub(crate) fn find_game(&self, key: GameKey, viewer: &Viewer) -> Result<Option<FoundGame>> {
        let (attempt, upload) = match key {
            GameKey::Id(id) => {
                let query = "SELECT attempt FROM first_seals WHERE game_id = ?";
                (self.optional_value(query, [hex::encode(id)])?, Some(hex::encode(id)))
            }
            GameKey::Upload(key) => (None, Some(hex::encode(key))),
            GameKey::Commitment(commitment) => {
                let query = "SELECT id FROM attempts JOIN sealed_games ON attempt = id WHERE commitment = ?";
                (self.optional_value(query, [commitment])?, None)
            }
        };
        if let Some(attempt) = attempt {
            let query = "SELECT game_id, contest FROM attempts JOIN players ON players.id = player WHERE attempts.id = ?";
            let (game_id, contest) = self.row(query, [attempt])?;
            let contest = self.contest_with_id(contest)?;
            if self.may_see(viewer, &contest)? {
                let (key, is_unlisted) = (self.game_key(attempt)?, !contest.terms.is_listed());
                return Ok(Some(FoundGame {
                    game_id,
                    key,
                    is_unlisted,
                    source: Source::Attempt(attempt),
                }));
            }
        }
        let found =
            self.optional_row("SELECT game_id, key FROM uploads WHERE key = ?", [upload])?;
        Ok(found.map(|(game_id, key)| FoundGame {
            game_id,
            key,
            is_unlisted: false,
            source: Source::Upload,
        }))
    }

    /// Reads a game, unless it has been removed since it was found.
    pub(crate) fn game(&self, found: FoundGame) -> Result<Option<StoredGame>> {
        let FoundGame { game_id, key, source, .. } = found;
        let stored = match source {
            Source::Attempt(attempt) => {
                self.sealed_here(attempt, &game_id)?.map(|(bytes, it)| (bytes, Some(it)))
            }
            Source::Upload => self.upload_bytes(&key)?.map(|bytes| (bytes, None)),
            Source::Preview(bytes) => Some((bytes.to_vec(), None)),
        };
        Ok(stored.map(|(bytes, attempt)| StoredGame { key, bytes, attempt }))
    }

    fn sealed_here(&self, attempt: i64, game_id: &str) -> Result<Option<(Vec<u8>, SealedAttempt)>> {
        let row: Option<(_, String, Option<String>, Option<i64>, _, _)> = self.optional_row(
            "SELECT replay, contests.name, findings, players.member, disqualified, is_void
             FROM sealed_games JOIN attempts ON attempts.id = attempt JOIN players ON players.id = player
             JOIN contests ON contests.id = contest WHERE attempt = ? AND game_id = ?",
            (attempt, game_id),
        )?;
        let Some((bytes, contest, flags, member, disqualified, is_void)) = row else {
            return Ok(None);
        };
        let flags =
            flags.map(|json| serde_json::from_str(&json)).transpose().map_err(Error::damaged)?;
        let member = member.map_or(Ok(None), |id| self.member(MemberId(id)))?;
        let member = member.and_then(|member| Some((member.id, member.name?)));
        let (contest, flags) = (self.contest(parsed(&contest)?)?.terms, flags.unwrap_or_default());
        Ok(Some((bytes, SealedAttempt { contest, flags, member, disqualified, is_void })))
    }

    /// The member's next sealed game after `cursor`, or after all those their next upload. The first
    /// cursor is the default.
    pub(crate) fn next_game_file(
        &self,
        member: MemberId,
        cursor: (i64, i64),
    ) -> Result<Option<GameFile>> {
        const UPLOADS: i64 = i64::MAX;
        let sealed = self.optional_row(
            "SELECT ended, attempts.id, contests.name || '/' || number || '.r2048', replay
             FROM attempts CROSS JOIN sealed_games ON attempt = attempts.id
             CROSS JOIN players ON players.id = player CROSS JOIN contests ON contests.id = contest
             WHERE attempts.member = ? AND (ended, attempts.id) > (?, ?) ORDER BY ended, attempts.id LIMIT 1",
            (member.0, cursor.0, cursor.1),
        )?;
        let upload = || {
            self.optional_row(
                "SELECT ?1, id, 'uploaded ' || key || '.r2048', replay FROM uploads
                 WHERE member = ?2 AND (?1, id) > (?3, ?4) ORDER BY id LIMIT 1",
                (UPLOADS, member.0, cursor.0, cursor.1),
            )
        };
        let row = sealed.map_or_else(upload, |sealed| Ok(Some(sealed)))?;
        Ok(row.map(|(ended, id, name, bytes)| GameFile { cursor: (ended, id), name, bytes }))
    }
}

impl Transaction<'_> {
    /// Refills `first_seals` after a contest's deletion, so that each id that lost its page goes to the next
    /// game with that id.
    pub(super) fn refill_first_seals(&self) -> Result<()> {
        Ok(self.sql.execute_batch(
            "INSERT OR IGNORE INTO first_seals
             SELECT game_id, min(id) FROM attempts WHERE id IN (SELECT attempt FROM sealed_games) GROUP BY game_id",
        )?)
    }

    pub(super) fn record_first_seal(&self, attempt: i64, game_id: &str) -> Result<()> {
        self.execute("INSERT OR IGNORE INTO first_seals VALUES (?, ?)", (game_id, attempt))?;
        Ok(())
    }
}
