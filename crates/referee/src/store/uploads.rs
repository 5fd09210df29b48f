//! Games that have been uploaded to the site, and who sent them.

use std::ops::Range;

use replay2048_contest::club::MemberId;
use replay2048_core::Size;
use replay2048_record::Moment;
use rusqlite::Params;
use serde::Serialize;
use serde_with::{As, DisplayFromStr};

use super::access::Viewer;
use super::games::GameKey;
use super::tokens::{hash, random_token};
use super::{Database, Transaction, millis_of, moment_of, random};
use crate::{Error, Result};

/// The bytes that an upload is counted as taking, besides its replay.
const ROW_BYTES: i64 = 512;

/// A game that was sent to the site, as `uploads list --json` prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Upload {
    /// What its link ends with: the game's [`Id`](replay2048_record::Id), with more digits if someone else
    /// had sent that game first.
    pub id: String,
    /// When it was uploaded.
    #[serde(with = "As::<DisplayFromStr>")]
    pub uploaded: Moment,
    /// The player's name, according to the file.
    pub player: Option<String>,
    /// The game's score.
    pub score: u64,
    /// The size of the stored replay.
    pub bytes: u64,
    /// The member who sent it.
    pub sender: Option<String>,
}

/// A verified game that someone has sent.
pub(crate) struct Submission {
    pub(crate) game_id: String,
    pub(crate) player: Option<String>,
    pub(crate) score: u64,
    pub(crate) size: Size,
    pub(crate) started: Option<Moment>,
    pub(crate) bytes: Vec<u8>,
    /// Whether it has a seal, and no note or bookmark.
    pub(crate) is_bare_seal: bool,
}

/// An upload that its member's page lists.
pub(crate) struct HistoryGame {
    pub(crate) key: String,
    pub(crate) size: String,
    pub(crate) score: u64,
    /// When it was played, or else uploaded.
    pub(crate) date: Moment,
}

pub(crate) enum UploadOutcome {
    New {
        key: String,
        /// With it, a sender who is not signed in can change the upload.
        token: Option<String>,
        /// The key of the page that the game already had, if any.
        first: Option<String>,
    },
    /// The game was here already in just this form, under this key.
    Already(String),
    NoRoom,
}

impl Database {
    /// The uploads, the oldest first: all of them, or those of one member.
    pub(crate) fn uploads(&self, sender: Option<MemberId>) -> Result<Vec<Upload>> {
        let filter = if sender.is_some() { "member = ?" } else { "? IS NULL" };
        let rows: Vec<(_, _, _, i64, i64, _)> = self.rows(
            &format!(
                "SELECT key, uploaded, player, score, length(replay), name
                 FROM uploads LEFT JOIN members ON members.id = member WHERE {filter} ORDER BY uploads.id"
            ),
            [sender.map(|member| member.0)],
        )?;
        let uploads = rows.into_iter().map(|(id, uploaded, player, score, bytes, sender)| {
            let (uploaded, score, bytes) = (moment_of(uploaded), score as u64, bytes as u64);
            Upload { id, uploaded, player, score, bytes, sender }
        });
        Ok(uploads.collect())
    }

    /// Part of a member's history, the newest first.
    pub(crate) fn history(&self, member: MemberId, part: Range<usize>) -> Result<Vec<HistoryGame>> {
        let rows: Vec<(_, _, i64, _)> = self.rows(
            "SELECT key, history_size, score, history_date FROM uploads INDEXED BY histories
             WHERE member = ? AND history_size IS NOT NULL ORDER BY history_date DESC LIMIT ? OFFSET ?",
            (member.0, part.len() as i64, part.start as i64),
        )?;
        let game = |(key, size, score, date)| HistoryGame {
            key,
            size,
            score: score as u64,
            date: moment_of(date),
        };
        Ok(rows.into_iter().map(game).collect())
    }

    /// Whether the upload is the viewer's, as its member or by one of these tokens. It is `None` if there is
    /// no such upload.
    pub(crate) fn is_sender(
        &self,
        key: &str,
        viewer: &Viewer,
        tokens: &[String],
    ) -> Result<Option<bool>> {
        let row: Option<(Option<i64>, Option<[u8; 32]>)> = self
            .optional_row("SELECT member, token_hash FROM uploads WHERE key = lower(?)", [key])?;
        Ok(row.map(|(member, token_hash)| {
            viewer.member().is_some_and(|viewer| Some(viewer.id.0) == member)
                || tokens.iter().any(|token| Some(hash(token)) == token_hash)
        }))
    }

    pub(crate) fn upload_bytes(&self, key: &str) -> Result<Option<Vec<u8>>> {
        self.optional_value("SELECT replay FROM uploads WHERE key = lower(?)", [key])
    }
}

impl Transaction<'_> {
    pub(crate) fn store_upload(
        &self,
        game: &Submission,
        viewer: &Viewer,
        room: u64,
        now: Moment,
    ) -> Result<UploadOutcome> {
        let Submission { game_id, player, score, bytes, is_bare_seal, .. } = game;
        let id = GameKey::parse(game_id).ok_or_else(|| Error::damaged("a game has no id"))?;
        let member = viewer.member().map(|member| member.id.0);
        // A member gets a page of their own even for the same bytes, which no one else can then withdraw.
        let same = self.optional_value(
            "SELECT key FROM uploads WHERE game_id = ?1 AND replay = ?2 AND (?3 IS NULL OR member = ?3) LIMIT 1",
            (game_id, bytes, member),
        )?;
        let has_page = self.find_game(id, viewer)?.map(|found| found.key);
        let is_sealed_here = || {
            let query = "SELECT EXISTS (SELECT 1 FROM first_seals JOIN attempts ON id = attempt
                WHERE first_seals.game_id = ? AND played_as = ?)";
            self.value::<bool>(query, (game_id, player))
        };
        if let Some(key) = has_page.clone().filter(|_| *is_bare_seal)
            && is_sealed_here()?
        {
            return Ok(UploadOutcome::Already(key));
        } else if let Some(key) = same {
            return Ok(UploadOutcome::Already(key));
        } else if !self.claim_upload_room(bytes.len() as i64 + ROW_BYTES, room)? {
            return Ok(UploadOutcome::NoRoom);
        }
        let earliest = "SELECT key FROM uploads WHERE game_id = ? ORDER BY id LIMIT 1";
        let first = has_page.or(self.optional_value(earliest, [game_id])?);
        let is_taken = first.is_some()
            || self
                .value("SELECT EXISTS (SELECT 1 FROM first_seals WHERE game_id = ?)", [game_id])?;
        let suffix = if is_taken { hex::encode(random::<4>()?) } else { String::new() };
        // A member's upload has no token of its own, which would outlast their signing out. A guest
        // needs one, since they soon lapse.
        let (key, token) =
            (format!("{game_id}{suffix}"), (!viewer.has_name()).then(random_token).transpose()?);
        self.execute(
            "INSERT INTO uploads (key, game_id, uploaded, player, score, member, token_hash, replay)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (&key, game_id, millis_of(now), player, *score as i64, member, token.as_deref().map(hash), bytes),
        )?;
        self.execute("DELETE FROM deleted_uploads WHERE key = ?", [&key])?;
        viewer.device.iter().try_for_each(|device| self.note_use(device, now))?;
        Ok(UploadOutcome::New { key, token, first })
    }

    /// Lists one of a member's uploads as their history.
    pub(crate) fn add_to_history(
        &self,
        member: MemberId,
        key: &str,
        game: &Submission,
    ) -> Result<()> {
        self.execute(
            "UPDATE uploads SET history_size = ?, history_date = ifnull(?, uploaded) WHERE key = ? AND member = ?",
            (game.size.to_string(), game.started.map(millis_of), key, member.0),
        )
        .map(drop)
    }

    /// Returns false if the uploads would then take more than `room`. Giving bytes back always works.
    fn claim_upload_room(&self, bytes: i64, room: u64) -> Result<bool> {
        let claim = "UPDATE referee SET upload_bytes = upload_bytes + ?1 WHERE ?1 <= 0 OR upload_bytes + ?1 <= ?2";
        Ok(self.execute(claim, (bytes, i64::try_from(room).unwrap_or(i64::MAX)))? > 0)
    }

    /// Stores the same game with another name or other notes. Returns false if there is no room.
    pub(crate) fn correct_upload(&self, key: &str, game: &Submission, room: u64) -> Result<bool> {
        let old: i64 =
            self.value("SELECT length(replay) FROM uploads WHERE key = lower(?)", [key])?;
        let has_room = self.claim_upload_room(game.bytes.len() as i64 - old, room)?;
        if has_room {
            let update = "UPDATE uploads SET player = ?, replay = ? WHERE key = lower(?)";
            self.execute(update, (&game.player, &game.bytes, key))?;
        }
        Ok(has_room)
    }

    pub(crate) fn remove_upload(&self, key: &str) -> Result<()> {
        match self.remove_uploads("key = lower(?)", [key])? {
            0 => Err(Error::NoUpload(key.to_owned())),
            _ => self.note_deleted_upload(key),
        }
    }

    pub(super) fn note_deleted_upload(&self, key: &str) -> Result<()> {
        self.execute("INSERT OR IGNORE INTO deleted_uploads VALUES (lower(?))", [key]).map(drop)
    }

    /// Deletes the uploads that meet an SQL condition, and returns their number.
    pub(super) fn remove_uploads(&self, condition: &str, params: impl Params) -> Result<usize> {
        let delete = format!(
            "DELETE FROM uploads WHERE {condition} RETURNING game_id, length(replay), member, key"
        );
        let removed: Vec<(String, i64, Option<i64>, String)> = self.rows(&delete, params)?;
        for (game_id, bytes, member, key) in &removed {
            self.execute("DELETE FROM puzzles WHERE member = ? AND game = ?", (member, key))?;
            self.claim_upload_room(-(bytes + ROW_BYTES), 0)?;
            self.delete_review(game_id)?;
        }
        Ok(removed.len())
    }
}
