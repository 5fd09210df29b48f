//! The handlers of the JSON API, and of sealed games' files.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use replay2048_record::text::json;

use super::context::{BINARY, JSON, RequestContext};
use crate::server::http_error::HttpError;
use crate::server::services::reviews::ReviewStatus;
use crate::store::games::GameKey;

pub(super) async fn listing(
    context: RequestContext,
    Path(name): Path<String>,
) -> Result<Response, HttpError> {
    let listing = context
        .state
        .reader
        .contest(&name)
        .await?
        .listing(context.state.key, context.state.clock.now());
    Ok(([(header::CONTENT_TYPE, JSON)], json(&listing)).into_response())
}

pub(super) async fn standings(
    context: RequestContext,
    Path(name): Path<String>,
) -> Result<Response, HttpError> {
    let state = &context.state;
    let rows =
        state.services.standings.json(state.reader.contest(&name).await?, state.clock.now()).await;
    context.send(JSON, rows.ok_or_else(HttpError::unavailable)?).await
}

pub(super) async fn decisions(
    context: RequestContext,
    Path(name): Path<String>,
) -> Result<Response, HttpError> {
    let name = context.state.reader.contest(&name).await?.terms.name;
    let list = context.state.reader.read(move |db| Ok(json(&db.decisions(name)?))).await?;
    context.send(JSON, list.into()).await
}

/// Serves a sealed game's file. It bypasses the workers' queues, since a player is waiting to check
/// the game.
pub(super) async fn sealed_game(
    context: RequestContext,
    Path(file): Path<String>,
) -> Result<Response, HttpError> {
    let missing = || HttpError::not_found("there is no such sealed game");
    let key = file.strip_suffix(".r2048").and_then(GameKey::parse);
    let key = key.filter(|key| matches!(key, GameKey::Commitment(_))).ok_or_else(missing)?;
    let game = context.state.reader.game(key).await?.ok_or_else(missing)?;
    Ok(([(header::CONTENT_TYPE, BINARY)], context.counted(game.bytes.into())?).into_response())
}

pub(super) async fn review(
    context: RequestContext,
    Path(key): Path<String>,
) -> Result<Response, HttpError> {
    let key = GameKey::parse(&key).ok_or_else(HttpError::no_game)?;
    match context.state.services.reviews.request(key).await? {
        // The bytes are counted now, because each request has its own copy, which may wait a long
        // time to be compressed.
        ReviewStatus::Ready(review) => context.send(JSON, context.counted(review.into())?).await,
        ReviewStatus::Waiting(progress) => {
            let headers = [(header::CONTENT_TYPE, JSON), (header::CACHE_CONTROL, "no-store")];
            let body = context.counted(json(&progress).into())?;
            Ok((StatusCode::ACCEPTED, headers, body).into_response())
        }
    }
}
