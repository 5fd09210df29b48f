//! The JSON of contests, and sealed games' files and outcomes.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use replay2048_contest::Phase;
use replay2048_record::text::json;

use super::context::{BINARY, JSON, RequestContext, json_response};
use crate::limits;
use crate::server::http_error::HttpError;
use crate::store::games::GameKey;

pub(super) async fn listings(context: RequestContext) -> Result<Response, HttpError> {
    let (key, now) = (context.state.signer.key(), context.state.clock.now());
    let mut contests = context.read(|db, viewer| db.contests_for(viewer)).await?;
    if context.query.get("closed") == Some("no") {
        contests.retain(|contest| contest.phase(now) != Phase::Closed);
    }
    let listings = contests.into_iter().map(move |contest| contest.listing(key, now));
    context.render(JSON, move |_| json(&listings.collect::<Vec<_>>())).await
}

pub(super) async fn listing(
    context: RequestContext,
    Path(name): Path<String>,
) -> Result<Response, HttpError> {
    let (contest, state) = (context.contest(&name).await?, &context.state);
    Ok(json_response(StatusCode::OK, &contest.listing(state.signer.key(), state.clock.now())))
}

pub(super) async fn standings(
    context: RequestContext,
    Path(name): Path<String>,
) -> Result<Response, HttpError> {
    let (contest, state) = (context.contest(&name).await?, &context.state);
    let page = context.query.get("page").map(|_| (context.query.page, limits::ROWS_PER_PAGE));
    context.send(JSON, state.services.standings.json(contest, page, state.clock.now()).await?).await
}

pub(super) async fn teams(
    context: RequestContext,
    Path(name): Path<String>,
) -> Result<Response, HttpError> {
    let (contest, state) = (context.contest(&name).await?, &context.state);
    let teams = state.services.standings.teams(contest, state.clock.now()).await?;
    context.render(JSON, move |_| json(&*teams)).await
}

pub(super) async fn decisions(
    context: RequestContext,
    Path(name): Path<String>,
) -> Result<Response, HttpError> {
    let name = context.contest(&name).await?.terms.name;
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
    let game = context.read(move |db, viewer| {
        db.find_game(key, viewer)?.map_or(Ok(None), |found| db.game(found))
    });
    let game = game.await?.ok_or_else(missing)?;
    Ok(([(header::CONTENT_TYPE, BINARY)], context.counted(game.bytes.into())?).into_response())
}

pub(super) async fn outcome(
    context: RequestContext,
    Path(commitment): Path<String>,
) -> Result<Response, HttpError> {
    let (_, attempt) = context.attempt(&commitment).await?;
    attempt.ended.ok_or_else(|| HttpError::not_found("that game has not ended"))?;
    let outcome =
        context.state.reader.read(move |db| db.snapshot(|db| db.outcome(&attempt))).await?;
    Ok(json_response(StatusCode::OK, &outcome))
}
