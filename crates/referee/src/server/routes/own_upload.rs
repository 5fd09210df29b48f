//! `/api/replays/KEY`: an upload's sender corrects or withdraws it.

use axum::body::Body;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use replay2048_contest::club::Uploaders;
use replay2048_record::limits::LimitError;
use replay2048_record::{Coding, Replay};
use serde::Deserialize;

use super::context::{RequestContext, read_json_up_to};
use super::upload::{NO_NAME, no_room, verify};
use crate::server::http_error::HttpError;
use crate::store::Database;
use crate::store::access::Viewer;
use crate::store::uploads::Submission;
use crate::{Result, limits};

/// What is missing stays as it is, and empty text removes the old.
#[derive(Deserialize)]
struct Correction {
    player: Option<String>,
    note: Option<String>,
    bookmarks: Option<Vec<Bookmark>>,
}

#[derive(Deserialize)]
struct Bookmark {
    #[serde(rename = "move")]
    at: usize,
    #[serde(default)]
    note: String,
}

impl Correction {
    fn apply(&self, replay: &mut Replay) -> Result<(), LimitError> {
        self.player.iter().try_for_each(|player| replay.set_player(player))?;
        self.note.iter().try_for_each(|note| replay.set_note(note))?;
        let Some(bookmarks) = &self.bookmarks else { return Ok(()) };
        let old: Vec<usize> = replay.bookmarks().iter().map(|bookmark| bookmark.at).collect();
        old.into_iter().for_each(|at| replay.remove_bookmark(at));
        bookmarks.iter().try_for_each(|bookmark| replay.set_bookmark(bookmark.at, &bookmark.note))
    }

    fn applied_to(&self, stored: &[u8]) -> Result<Submission, HttpError> {
        let mut replay =
            replay2048_record::decode(stored).map_err(|_| HttpError::unavailable())?.replay;
        self.apply(&mut replay).map_err(|error| HttpError::malformed(error.to_string()))?;
        let broken_seal = || HttpError::malformed("a sealed game's player cannot be changed");
        verify(NO_NAME, &replay.to_binary(Coding::Plain))?.1.ok_or_else(broken_seal)
    }
}

fn check_sender(
    db: &Database,
    key: &str,
    viewer: &Viewer,
    tokens: &[String],
) -> Result<Result<(), HttpError>> {
    Ok(match db.is_sender(key, viewer, tokens)? {
        Some(true) => Ok(()),
        Some(false) => Err(HttpError::forbidden("only whoever sent this game can change it")),
        None => Err(HttpError::not_found("there is no such upload")),
    })
}

pub(super) async fn correct(
    context: RequestContext,
    Path(key): Path<String>,
    body: Body,
) -> Result<Response, HttpError> {
    context.admit_change()?;
    let state = &context.state;
    let stored = context.read({
        let (key, tokens) = (key.clone(), context.tokens());
        move |db, viewer| check_sender(db, &key, viewer, &tokens)
    });
    stored.await?.map_err(|error| context.refuse(error))?;
    let _permit = state.services.uploads.admit(context.address())?;
    let correction: Correction = read_json_up_to(body, limits::SMALL_UPLOAD_BYTES).await?;
    let load = async {
        let key = key.clone();
        state.reader.read(move |db| db.upload_bytes(&key)).await?.ok_or_else(HttpError::no_game)
    };
    let game = state
        .workers
        .games
        .load_and_run(load, move |bytes| correction.applied_to(&bytes))
        .await??;
    let (room, tokens) = (state.services.uploads.room, context.tokens());
    let store = context.write(move |tx, viewer, _| {
        Ok(match check_sender(tx, &key, viewer, &tokens)? {
            Ok(()) if room == 0 || tx.club()?.uploads == Uploaders::Off => Err(
                HttpError::forbidden("this site takes no uploads, so one can only be withdrawn"),
            ),
            Ok(()) if !tx.correct_upload(&key, &game, room)? => Err(no_room()),
            outcome => outcome,
        })
    });
    store.await.map(|()| StatusCode::NO_CONTENT.into_response())
}

pub(super) async fn withdraw(
    context: RequestContext,
    Path(key): Path<String>,
) -> Result<Response, HttpError> {
    context.admit_change()?;
    let tokens = context.tokens();
    let remove =
        context.write(move |tx, viewer, _| match check_sender(tx, &key, viewer, &tokens)? {
            Ok(()) => tx.remove_upload(&key).map(Ok),
            refusal => Ok(refusal),
        });
    remove.await.map(|()| StatusCode::NO_CONTENT.into_response())
}
