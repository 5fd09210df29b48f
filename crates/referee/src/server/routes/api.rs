//! What programs fetch.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use replay2048_record::text::json;

use super::context::{BINARY, JSON, RequestContext};
use crate::server::failure::Failure;
use crate::server::services::reviews::Answer;
use crate::store::games::Key;

pub(super) async fn listing(
    context: RequestContext,
    Path(name): Path<String>,
) -> Result<Response, Failure> {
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
) -> Result<Response, Failure> {
    let state = &context.state;
    let rows =
        state.services.standings.json(state.reader.contest(&name).await?, state.clock.now()).await;
    context.send(JSON, rows.ok_or_else(Failure::unavailable)?).await
}

pub(super) async fn decisions(
    context: RequestContext,
    Path(name): Path<String>,
) -> Result<Response, Failure> {
    let name = context.state.reader.contest(&name).await?.terms.name;
    let list = context.state.reader.read(move |db| Ok(json(&db.decisions(name)?))).await?;
    context.send(JSON, list.into()).await
}

/// It needs no worker, since a player is waiting to check it.
pub(super) async fn sealed_game(
    context: RequestContext,
    Path(file): Path<String>,
) -> Result<Response, Failure> {
    let missing = || Failure::not_found("there is no such sealed game");
    let key = file.strip_suffix(".r2048").and_then(Key::parse);
    let key = key.filter(|key| matches!(key, Key::Commitment(_))).ok_or_else(missing)?;
    let game = context.state.reader.game(key).await?.ok_or_else(missing)?;
    Ok(([(header::CONTENT_TYPE, BINARY)], context.counted(game.bytes.into())?).into_response())
}

pub(super) async fn review(
    context: RequestContext,
    Path(key): Path<String>,
) -> Result<Response, Failure> {
    let key = Key::parse(&key).ok_or_else(Failure::no_game)?;
    match context.state.services.reviews.ask(key).await? {
        // Each request has a copy of its own, which may wait long for its turn to be compressed.
        Answer::Ready(review) => context.send(JSON, context.counted(review.into())?).await,
        Answer::Waiting(progress) => {
            let headers = [(header::CONTENT_TYPE, JSON), (header::CACHE_CONTROL, "no-store")];
            let body = context.counted(json(&progress).into())?;
            Ok((StatusCode::ACCEPTED, headers, body).into_response())
        }
    }
}
