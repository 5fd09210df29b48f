//! `POST /api/replays`.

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
use crate::server::failure::Failure;
use crate::server::services::uploads::Uploads;
use crate::store::uploads::{self, Kept};

/// How long the rest of a refused upload is read. Hanging up on it would hide the answer.
const DRAINING: Duration = Duration::from_secs(5);

#[derive(Serialize)]
struct Answer<T> {
    #[serde(flatten)]
    verdict: T,
    url: Option<String>,
    page: Option<String>,
}

/// In place of a verdict, with the same key for its cause.
#[derive(Serialize)]
struct Refused {
    error: Refusal,
}

pub(super) async fn receive(context: RequestContext, mut body: Body) -> Response {
    match take(&context, &mut body).await {
        Ok(response) => response,
        Err(failure) => refuse(failure, body, DRAINING).await,
    }
}

/// Reads the rest of the body first, for up to `patience`.
pub(super) async fn refuse(failure: Failure, body: Body, patience: Duration) -> Response {
    let mut rest = body.into_data_stream();
    let draining = async { while let Some(Ok(_)) = rest.next().await {} };
    let _ = tokio::time::timeout(patience, draining).await;
    let answer = Answer { verdict: Refused { error: failure.refusal }, url: None, page: None };
    (failure.status, [(header::CONTENT_TYPE, JSON)], json(&answer)).into_response()
}

async fn take(context: &RequestContext, body: &mut Body) -> Result<Response, Failure> {
    let state = &context.state;
    context.check_origin()?;
    let _place = state.services.uploads.admit(context.address())?;
    let (bytes, _large) = read(body, &state.services.uploads).await?;
    let judged = state.workers.games.run(move || judge(&bytes)).await;
    let (report, replay) = judged.ok_or_else(Failure::busy)?;
    let verdict = VerdictRow::from(&report);
    let (Some(replay), Some(facts)) = (replay, report.facts()) else {
        return Ok(answer(context, StatusCode::UNPROCESSABLE_ENTITY, verdict, None));
    };
    if replay.len() > limits::KEPT_UPLOAD_BYTES {
        let most = limits::KEPT_UPLOAD_BYTES >> 20;
        return Err(too_large(format!("with its notes, the game is past the limit of {most} MiB")));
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
        Kept::New => StatusCode::CREATED,
        Kept::Already => StatusCode::OK,
        Kept::NoRoom => {
            let words = "this site has no room for more uploads";
            return Err(Failure::over_limit(StatusCode::INSUFFICIENT_STORAGE, words));
        }
    };
    Ok(answer(context, status, verdict, Some(page_path(&id))))
}

/// The body and, if that is large, the permit to hold it in memory.
async fn read<'a>(
    body: &mut Body,
    uploads: &'a Uploads,
) -> Result<(Bytes, Option<SemaphorePermit<'a>>), Failure> {
    let (mut bytes, mut chunks) = (Vec::new(), std::mem::take(body).into_data_stream());
    let (mut large, mut deadline) = (None, Instant::now() + limits::SILENCE);
    while let Some(chunk) = timeout_at(deadline, chunks.next()).await.map_err(|_| too_slow())? {
        let cut =
            || Failure::new(StatusCode::BAD_REQUEST, RefusalKind::Malformed, "it was cut short");
        let chunk = chunk.map_err(|_| cut())?;
        let length = bytes.len() + chunk.len();
        if length > limits::UPLOAD_BYTES {
            *body = Body::from_stream(chunks);
            let most = limits::UPLOAD_BYTES >> 20;
            return Err(too_large(format!("the upload is past the limit of {most} MiB")));
        }
        if length > limits::SMALL_UPLOAD_BYTES && large.is_none() {
            // The wait behind other uploads is not the sender's time.
            let queued = Instant::now();
            let admitted = timeout(limits::SILENCE, uploads.admit_large()).await;
            large = Some(admitted.map_err(|_| Failure::busy())??);
            deadline += queued.elapsed();
            bytes.reserve_exact(limits::UPLOAD_BYTES - bytes.len());
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok((bytes.into(), large))
}

/// The verdict, and the game as it is to be kept if it passes.
fn judge(bytes: &[u8]) -> (Report, Option<Vec<u8>>) {
    let demands = Demands::default().max_moves(replay2048_contest::protocol::MAX_MOVES);
    let (report, replay) = verify_bytes("upload", bytes, &demands);
    let passed = replay.filter(|_| report.verdict().is_ok());
    (report, passed.map(|replay| replay.to_binary(Coding::Plain)))
}

fn too_slow() -> Failure {
    let words = format!("an upload must arrive within {} seconds", limits::SILENCE.as_secs());
    Failure::over_limit(StatusCode::REQUEST_TIMEOUT, words)
}

fn too_large(words: String) -> Failure {
    Failure::over_limit(StatusCode::PAYLOAD_TOO_LARGE, words)
}

fn answer(
    context: &RequestContext,
    status: StatusCode,
    verdict: impl Serialize,
    page: Option<String>,
) -> Response {
    let url = page.as_ref().map(|page| format!("{}{page}", context.base()));
    (status, [(header::CONTENT_TYPE, JSON)], json(&Answer { verdict, url, page })).into_response()
}
