//! What programs fetch.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use replay2048_record::text::json;

use super::visit::{BINARY, JSON, Visit};
use crate::server::failed::Failed;
use crate::server::reviews::{self, Answer};
use crate::store::decisions;
use crate::store::games::Key;

pub(super) async fn listing(visit: Visit, Path(name): Path<String>) -> Result<Response, Failed> {
    let listing =
        visit.shared.contest(&name).await?.listing(visit.shared.key, visit.shared.clock.now());
    Ok(([(header::CONTENT_TYPE, JSON)], json(&listing)).into_response())
}

pub(super) async fn standings(visit: Visit, Path(name): Path<String>) -> Result<Response, Failed> {
    let shared = &visit.shared;
    let rows = shared.reports.standings(shared.contest(&name).await?, shared.clock.now()).await;
    visit.send(JSON, rows.ok_or_else(Failed::unavailable)?).await
}

pub(super) async fn decisions(visit: Visit, Path(name): Path<String>) -> Result<Response, Failed> {
    let name = visit.shared.contest(&name).await?.terms.name;
    let list = visit.shared.read(move |db| Ok(json(&decisions::all(db, name)?))).await?;
    visit.send(JSON, list.into()).await
}

/// It needs no worker, since a player is waiting to check it.
pub(super) async fn sealed_game(
    visit: Visit,
    Path(file): Path<String>,
) -> Result<Response, Failed> {
    let missing = || Failed::not_found("there is no such sealed game");
    let key = file.strip_suffix(".r2048").and_then(Key::parse);
    let key = key.filter(|key| matches!(key, Key::Commitment(_))).ok_or_else(missing)?;
    let game = visit.shared.game(key).await?.ok_or_else(missing)?;
    Ok(([(header::CONTENT_TYPE, BINARY)], visit.counted(game.bytes.into())?).into_response())
}

pub(super) async fn review(visit: Visit, Path(key): Path<String>) -> Result<Response, Failed> {
    let key = Key::parse(&key).ok_or_else(Failed::no_game)?;
    match reviews::ask(&visit.shared, key).await? {
        // Each request has a copy of its own, which may wait long for its turn to be compressed.
        Answer::Ready(review) => visit.send(JSON, visit.counted(review.into())?).await,
        Answer::Waiting(progress) => {
            let headers = [(header::CONTENT_TYPE, JSON), (header::CACHE_CONTROL, "no-store")];
            let body = visit.counted(json(&progress).into())?;
            Ok((StatusCode::ACCEPTED, headers, body).into_response())
        }
    }
}
