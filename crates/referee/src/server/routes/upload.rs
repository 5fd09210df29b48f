//! `POST /api/replays`: receiving, verifying and storing an uploaded game.

use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use replay2048_contest::protocol::{Refusal, RefusalKind, page_path};
use replay2048_record::text::json;
use replay2048_record::{Coding, Demands, Report, VerdictRow, verify_bytes};
use serde::Serialize;
use tokio::sync::SemaphorePermit;
use tokio::time::{Instant, timeout, timeout_at};

use super::context::{JSON, RequestContext};
use crate::limits;
use crate::server::http_error::HttpError;
use crate::server::services::uploads::Uploads;
use crate::store::uploads::{self, UploadOutcome};

/// How long the rest of a refused upload is read. Closing the connection sooner would hide the
/// response from the client.
const DRAIN_TIME: Duration = Duration::from_secs(5);

#[derive(Serialize)]
struct UploadResponse<T> {
    #[serde(flatten)]
    verdict: T,
    url: Option<String>,
    page: Option<String>,
}

/// Takes the place of a verdict when an upload is refused. It has the same `error` key.
#[derive(Serialize)]
struct Refused {
    error: Refusal,
}

pub(super) async fn receive(context: RequestContext, mut body: Body) -> Response {
    match accept(&context, &mut body).await {
        Ok(response) => response,
        Err(error) => refuse(error, body, DRAIN_TIME).await,
    }
}

/// Responds with an error, after reading the rest of the body for up to `drain_time`.
pub(super) async fn refuse(error: HttpError, body: Body, drain_time: Duration) -> Response {
    let mut rest = body.into_data_stream();
    let draining = async { while let Some(Ok(_)) = rest.next().await {} };
    let _ = tokio::time::timeout(drain_time, draining).await;
    let answer =
        UploadResponse { verdict: Refused { error: error.refusal }, url: None, page: None };
    (error.status, [(header::CONTENT_TYPE, JSON)], json(&answer)).into_response()
}

async fn accept(context: &RequestContext, body: &mut Body) -> Result<Response, HttpError> {
    let state = &context.state;
    context.check_origin()?;
    let _permit = state.services.uploads.admit(context.address())?;
    let (bytes, _large) = read(body, &state.services.uploads).await?;
    let verified = state.workers.games.run(move || verify(&bytes)).await;
    let (report, replay) = verified.ok_or_else(HttpError::busy)?;
    let verdict = VerdictRow::from(&report);
    let (Some(replay), Some(facts)) = (replay, report.facts()) else {
        return Ok(respond(context, StatusCode::UNPROCESSABLE_ENTITY, verdict, None));
    };
    if replay.len() > limits::STORED_UPLOAD_BYTES {
        let max = limits::STORED_UPLOAD_BYTES >> 20;
        return Err(too_large(format!("with its notes, the game is past the limit of {max} MiB")));
    }

    let id = facts.id.to_string();
    let upload = uploads::Upload {
        id: id.clone(),
        uploaded: state.clock.now(),
        player: facts.player.clone(),
        score: facts.score,
        bytes: replay.len() as u64,
    };
    let room = state.services.uploads.room;
    let status = match state.writer.write(move |tx| tx.store_upload(&upload, &replay, room)).await?
    {
        UploadOutcome::New => StatusCode::CREATED,
        UploadOutcome::Already => StatusCode::OK,
        UploadOutcome::NoRoom => {
            let message = "this site has no room for more uploads";
            return Err(HttpError::over_limit(StatusCode::INSUFFICIENT_STORAGE, message));
        }
    };
    Ok(respond(context, status, verdict, Some(page_path(&id))))
}

/// Reads the body. If it is large, this also returns the permit to hold it in memory.
async fn read<'a>(
    body: &mut Body,
    uploads: &'a Uploads,
) -> Result<(Bytes, Option<SemaphorePermit<'a>>), HttpError> {
    let (mut bytes, mut chunks) = (Vec::new(), std::mem::take(body).into_data_stream());
    let (mut large, mut deadline) = (None, Instant::now() + limits::IDLE_TIMEOUT);
    while let Some(chunk) = timeout_at(deadline, chunks.next()).await.map_err(|_| too_slow())? {
        let cut_short = || {
            HttpError::new(
                StatusCode::BAD_REQUEST,
                RefusalKind::Malformed,
                "the upload was cut short",
            )
        };
        let chunk = chunk.map_err(|_| cut_short())?;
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

/// Verifies an upload. Returns the report and, if the game passes, the bytes to store.
fn verify(bytes: &[u8]) -> (Report, Option<Vec<u8>>) {
    let demands = Demands::default().max_moves(replay2048_contest::protocol::MAX_MOVES);
    let (report, replay) = verify_bytes("upload", bytes, &demands);
    let passed = if report.verdict().is_ok() { replay } else { None };
    (report, passed.map(|replay| replay.to_binary(Coding::Plain)))
}

fn too_slow() -> HttpError {
    let message =
        format!("an upload must arrive within {} seconds", limits::IDLE_TIMEOUT.as_secs());
    HttpError::over_limit(StatusCode::REQUEST_TIMEOUT, message)
}

fn too_large(message: String) -> HttpError {
    HttpError::over_limit(StatusCode::PAYLOAD_TOO_LARGE, message)
}

fn respond(
    context: &RequestContext,
    status: StatusCode,
    verdict: impl Serialize,
    page: Option<String>,
) -> Response {
    let url = page.as_ref().map(|page| format!("{}{page}", context.base()));
    (status, [(header::CONTENT_TYPE, JSON)], json(&UploadResponse { verdict, url, page }))
        .into_response()
}
