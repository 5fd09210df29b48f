//! Games that have been uploaded to the site.

use replay2048_record::Moment;
use rusqlite::OptionalExtension;
use serde::Serialize;
use serde_with::{As, DisplayFromStr};

use super::games::GameKey;
use super::{Database, Transaction, millis_of, moment_of};
use crate::{Error, Result};

/// The bytes that an upload is counted as taking, besides its replay.
const ROW_BYTES: u64 = 512;

/// A game that was sent to the site, as `uploads list --json` prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Upload {
    /// The game's [`Id`](replay2048_record::Id), which its link ends with.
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
}

pub(crate) enum UploadOutcome {
    New,
    /// The game was here already, and is left as it was.
    Already,
    NoRoom,
}

impl Database {
    pub(crate) fn uploads(&self) -> Result<Vec<Upload>> {
        let mut query = self.sql.prepare(
            "SELECT game_id, uploaded, player, score, length(replay) FROM uploads ORDER BY id",
        )?;
        let uploads = query.query_map([], |row| {
            let (id, uploaded, player, score, bytes): (_, _, _, i64, i64) = row.try_into()?;
            let (uploaded, score, bytes) = (moment_of(uploaded), score as u64, bytes as u64);
            Ok(Upload { id, uploaded, player, score, bytes })
        })?;
        Ok(uploads.collect::<Result<_, _>>()?)
    }
}

impl Transaction<'_> {
    pub(crate) fn store_upload(
        &self,
        upload: &Upload,
        replay: &[u8],
        room: u64,
    ) -> Result<UploadOutcome> {
        let Upload { id, uploaded, player, score, bytes } = upload;
        let key = GameKey::parse(id).ok_or_else(|| Error::damaged("a game has no id"))?;
        if self.game_id(key)?.is_some() {
            return Ok(UploadOutcome::Already);
        }
        let claim =
            "UPDATE referee SET upload_bytes = upload_bytes + ?1 WHERE upload_bytes + ?1 <= ?2";
        let room = i64::try_from(room).unwrap_or(i64::MAX);
        if self.execute(claim, ((bytes + ROW_BYTES) as i64, room))? == 0 {
            return Ok(UploadOutcome::NoRoom);
        }
        self.execute(
            "INSERT INTO uploads (game_id, uploaded, player, score, replay) VALUES (?, ?, ?, ?, ?)",
            (id, millis_of(*uploaded), player, *score as i64, replay),
        )?;
        Ok(UploadOutcome::New)
    }

    pub(crate) fn remove_upload(&self, id: &str) -> Result<()> {
        let delete =
            "DELETE FROM uploads WHERE game_id = lower(?) RETURNING game_id, length(replay)";
        let removed: Option<(String, i64)> =
            self.sql.query_one(delete, [id], |row| row.try_into()).optional()?;
        let (id, bytes) = removed.ok_or_else(|| Error::NoUpload(id.to_owned()))?;
        self.execute(
            "UPDATE referee SET upload_bytes = upload_bytes - ?",
            [bytes + ROW_BYTES as i64],
        )?;
        self.delete_review(&id)
    }
}
