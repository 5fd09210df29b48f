//! Receiving and verifying a replay: to publish it, to add it to a member's history, or only to show it.

use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::StatusCode;
use axum::response::Response;
use futures_util::StreamExt;
use replay2048_contest::club::Uploaders;
use replay2048_contest::protocol::{Refusal, page_path};
use replay2048_record::{Coding, Demands, Moment, Report, VerdictRow, verify_bytes};
use serde::Serialize;
use tokio::sync::SemaphorePermit;
use tokio::time::{Instant, timeout, timeout_at};

use super::context::{RequestContext, json_response};
use crate::limits;
use crate::server::http_error::HttpError;
use crate::server::services::uploads::Uploads;
use crate::store::Database;
use crate::store::access::Viewer;
use crate::store::tokens::random_token;
use crate::store::uploads::{Submission, UploadOutcome};

/// How long the rest of a refused upload is read. Closing the connection sooner would hide the
/// response from the client.
const DRAIN_TIME: Duration = Duration::from_secs(5);
const NO_UPLOADS: &str = "this site takes no uploads";
/// What a verdict calls a file whose name was not given.
pub(super) const NO_NAME: &str = "upload";

#[derive(Serialize)]
struct UploadResponse<T> {
    #[serde(flatten)]
    verdict: T,
    url: Option<String>,
    page: Option<String>,
    /// The secret with which the sender can change a new upload.
    token: Option<String>,
    /// The link to the page that the game already had, if this is another.
    first: Option<String>,
}

impl<T> UploadResponse<T> {
    fn without_page(verdict: T) -> Self {
        Self { verdict, url: None, page: None, token: None, first: None }
    }
}

/// Takes the place of a verdict when an upload is refused. It has the same `error` key.
#[derive(Serialize)]
struct Refused {
    error: Refusal,
}

/// What becomes of an upload that is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Link,
    History,
}

/// `POST /api/replays`.
pub(super) async fn publish(context: RequestContext, mut body: Body) -> Response {
    or_refusal(store(&context, &mut body, Purpose::Link).await, body).await
}

/// `POST /api/me/history`.
pub(super) async fn add_to_history(context: RequestContext, mut body: Body) -> Response {
    or_refusal(store(&context, &mut body, Purpose::History).await, body).await
}

/// `POST /api/previews`.
pub(super) async fn preview(context: RequestContext, mut body: Body) -> Response {
    or_refusal(keep_in_memory(&context, &mut body).await, body).await
}

async fn or_refusal(outcome: Result<Response, HttpError>, unread: Body) -> Response {
    match outcome {
        Ok(response) => response,
        Err(error) => refuse(error, unread, DRAIN_TIME).await,
    }
}

/// Responds with an error, after reading the rest of the body for up to `drain_time`.
pub(super) async fn refuse(error: HttpError, body: Body, drain_time: Duration) -> Response {
    let mut rest = body.into_data_stream();
    let draining = async { while let Some(Ok(_)) = rest.next().await {} };
    let _ = tokio::time::timeout(drain_time, draining).await;
    json_response(error.status, &UploadResponse::without_page(Refused { error: error.refusal }))
}

/// Reads and verifies the body. The file's name is in the query, since a `.vrs` game keeps its player, date
/// and score there.
async fn receive(
    context: &RequestContext,
    body: &mut Body,
) -> Result<(Report, Option<Submission>), HttpError> {
    let name =
        context.query.get("name").filter(|name| !name.is_empty()).unwrap_or(NO_NAME).to_owned();
    let (bytes, _large) = read(body, &context.state.services.uploads).await?;
    context
        .state
        .workers
        .games
        .run(move || verify(&name, &bytes))
        .await
        .ok_or_else(HttpError::busy)?
}

async fn keep_in_memory(context: &RequestContext, body: &mut Body) -> Result<Response, HttpError> {
    context.check_origin()?;
    let state = &context.state;
    if !context.takes_uploads().await? {
        return Err(HttpError::forbidden(NO_UPLOADS));
    }
    let _permit = state.services.uploads.admit_preview(context.address())?;
    let (report, game) = receive(context, body).await?;
    let answer = UploadResponse::without_page(VerdictRow::from(&report));
    let Some(game) = game else {
        return Ok(json_response(StatusCode::UNPROCESSABLE_ENTITY, &answer));
    };
    // A stranger is given a token that stands for no one, only so that they are known again.
    let owner = context.tokens().into_iter().next().map_or_else(random_token, Ok)?;
    let page = Some(page_path(&state.services.previews.add(game, &owner, state.clock.now())?));
    let response = json_response(StatusCode::CREATED, &UploadResponse { page, ..answer });
    Ok(if context.tokens().is_empty() { context.with_cookie(response, &[owner]) } else { response })
}

async fn store(
    context: &RequestContext,
    body: &mut Body,
    purpose: Purpose,
) -> Result<Response, HttpError> {
    let (uploads, from) = (&context.state.services.uploads, context.address());
    context.check_origin()?;
    let (is_on, room) = (uploads.is_on(), uploads.room);
    let permission =
        context.read(move |db, viewer| check_permission(db, viewer, is_on, purpose)).await?;
    permission.map_err(|error| context.refuse(error))?;
    let _permit = if purpose == Purpose::History {
        uploads.admit_history(from)
    } else {
        uploads.admit(from)
    }?;
    let (report, game) = receive(context, body).await?;
    let answer = UploadResponse::without_page(VerdictRow::from(&report));
    let Some(game) = game else {
        return Ok(json_response(StatusCode::UNPROCESSABLE_ENTITY, &answer));
    };

    let outcome = context.write(move |tx, viewer, now| {
        if let Err(refusal) = check_permission(tx, viewer, is_on, purpose)? {
            return Ok(Err(refusal));
        }
        let outcome = tx.store_upload(&game, viewer, room, now)?;
        if let UploadOutcome::New { key, .. } | UploadOutcome::Already(key) = &outcome
            && let Some(member) = viewer.member().filter(|_| purpose == Purpose::History)
        {
            tx.add_to_history(member.id, key, &game)?;
        }
        Ok(Ok(outcome))
    });
    let (status, key, token, first) = match outcome.await? {
        UploadOutcome::New { key, token, first } => (StatusCode::CREATED, key, token, first),
        UploadOutcome::Already(key) => (StatusCode::OK, key, None, None),
        UploadOutcome::NoRoom => return Err(no_room()),
    };
    let link = |key: &str| format!("{}{}", context.base(), page_path(key));
    let (url, page, first) = (Some(link(&key)), Some(page_path(&key)), first.as_deref().map(link));
    Ok(json_response(status, &UploadResponse { url, page, token, first, ..answer }))
}

fn check_permission(
    db: &Database,
    viewer: &Viewer,
    is_on: bool,
    purpose: Purpose,
) -> crate::Result<Result<(), HttpError>> {
    Ok(match db.club()?.uploads {
        _ if purpose == Purpose::History && !viewer.has_name() => {
            Err(HttpError::forbidden("only a member has a history; sign in, or take a name"))
        }
        uploaders if is_on && viewer.may_upload(uploaders) => Ok(()),
        Uploaders::Members if is_on => Err(HttpError::forbidden(
            "this site takes uploads only from its members; sign in first",
        )),
        _ => Err(HttpError::forbidden(NO_UPLOADS)),
    })
}

pub(super) fn no_room() -> HttpError {
    HttpError::over_limit(
        StatusCode::INSUFFICIENT_STORAGE,
        "this site has no room for more uploads",
    )
}

/// Reads the body. If it is large, this also returns the permit to hold it in memory.
async fn read<'a>(
    body: &mut Body,
    uploads: &'a Uploads,
) -> Result<(Bytes, Option<SemaphorePermit<'a>>), HttpError> {
    let (mut bytes, mut chunks) = (Vec::new(), std::mem::take(body).into_data_stream());
    let (mut large, mut deadline) = (None, Instant::now() + limits::IDLE_TIMEOUT);
    while let Some(chunk) = timeout_at(deadline, chunks.next()).await.map_err(|_| too_slow())? {
        let chunk = chunk.map_err(|_| HttpError::malformed("the upload was cut short"))?;
        let length = bytes.len() + chunk.len();
        if length > limits::UPLOAD_BYTES {
            *body = Body::from_stream(chunks);
            let max = limits::UPLOAD_BYTES >> 20;
            return Err(too_large(format!("the upload is past the limit of {max} MiB")));
        }
        if length > limits::SMALL_UPLOAD_BYTES && large.is_none() {
            // Time spent queued behind other uploads does not count against the sender's deadline.
            let queued = Instant::now();
            let admitted = timeout(limits::IDLE_TIMEOUT, uploads.admit_large()).await;
            large = Some(admitted.map_err(|_| HttpError::busy())??);
            deadline += queued.elapsed();
            bytes.reserve_exact(limits::UPLOAD_BYTES - bytes.len());
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok((bytes.into(), large))
}

/// Verifies an upload. Returns the report and, if the game passes, what to store.
pub(super) fn verify(name: &str, bytes: &[u8]) -> Result<(Report, Option<Submission>), HttpError> {
    let demands = Demands::default().max_moves(replay2048_contest::protocol::MAX_MOVES);
    let (report, replay) = verify_bytes(name, bytes, &demands);
    let (Some(replay), Some(facts), true) = (replay, report.facts(), report.verdict().is_ok())
    else {
        return Ok((report, None));
    };
    let game = Submission {
        game_id: facts.id.to_string(),
        player: facts.player.clone(),
        score: facts.score,
        size: replay.log().variant().size(),
        started: replay
            .started()
            .and_then(|started| Moment::from_unix_millis(started.unix() * 1000)),
        bytes: replay.to_binary(Coding::Plain),
        is_bare_seal: facts.seal.is_some()
            && replay.note().is_none()
            && replay.bookmarks().is_empty(),
    };
    if game.bytes.len() > limits::STORED_UPLOAD_BYTES {
        let max = limits::STORED_UPLOAD_BYTES >> 20;
        return Err(too_large(format!("with its notes, the game is past the limit of {max} MiB")));
    }
    Ok((report, Some(game)))
}

fn too_slow() -> HttpError {
    let message =
        format!("an upload must arrive within {} seconds", limits::IDLE_TIMEOUT.as_secs());
    HttpError::over_limit(StatusCode::REQUEST_TIMEOUT, message)
}

fn too_large(message: String) -> HttpError {
    HttpError::over_limit(StatusCode::PAYLOAD_TOO_LARGE, message)
}
