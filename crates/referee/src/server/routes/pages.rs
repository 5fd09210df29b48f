//! The front, contest and watch pages.

use std::time::Duration;

use axum::extract::{Path, RawQuery};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Redirect, Response};

use super::context::{HTML, RequestContext};
use crate::limits;
use crate::server::http_error::HttpError;
use crate::server::services::standings;
use crate::site::{self, Front, Query};
use crate::store::contests::Contest;

pub(super) async fn front(
    context: RequestContext,
    RawQuery(query): RawQuery,
) -> Result<Response, HttpError> {
    let (state, key, now) = (&context.state, context.state.key, context.state.clock.now());
    let contests = state.reader.read(move |db| {
        let with_players = |contest| {
            let players = db.count_players(&contest)?;
            Ok((Contest::listing(contest, key, now), players))
        };
        db.contests()?.into_iter().map(with_players).collect()
    });
    let (contests, playing) = (contests.await?, state.services.active_players.list().await?);
    let upload_bytes = state.services.uploads.is_on().then_some(limits::UPLOAD_BYTES);
    render(context, query, move |context, query| {
        let url = &context.base();
        Front { url, key, now, contests, playing: &playing, upload_bytes }.page(query)
    })
    .await
}

pub(super) async fn contest(
    context: RequestContext,
    Path(name): Path<String>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
) -> Result<Response, HttpError> {
    let state = &context.state;
    let (contest, now) = (state.reader.contest(&name).await?, state.clock.now());
    let name = contest.terms.name;
    let (decisions, decision_count) =
        state.reader.read(move |db| db.latest_decisions(name, site::BRIEF_DECISIONS)).await?;
    // A player who has just finished sends `no-cache`, and must see their own game.
    let wants_fresh = headers.get(header::CACHE_CONTROL).is_some_and(|value| value == "no-cache");
    let max_age = if wants_fresh { Duration::ZERO } else { standings::CACHE_TIME };
    let rows = state.services.standings.rows(contest.clone(), now, max_age).await;
    let (rows, playing) =
        (rows.ok_or_else(HttpError::unavailable)?, state.services.active_players.list().await?);
    render(context, query, move |context, query| {
        let listing = contest.listing(context.state.key, now);
        site::contest(&context.base(), &listing, &rows, &decisions, decision_count, &playing, query)
    })
    .await
}

pub(super) async fn watch(
    context: RequestContext,
    Path(commitment): Path<String>,
) -> Result<Response, HttpError> {
    let commitment = hex::FromHex::from_hex(commitment).map_err(|_| HttpError::no_game())?;
    let watched = context.state.reader.read(move |db| db.watched_attempt(&commitment)).await?;
    let watched = watched.ok_or_else(HttpError::no_game)?;
    if watched.is_sealed {
        let key = context.state.reader.read(move |db| db.game_key(watched.id)).await?;
        return Ok(Redirect::temporary(&format!("../g/{key}")).into_response());
    }
    let terms = &watched.contest.terms;
    context.page(site::watch(terms, &watched.player, watched.number, &commitment)).await
}

/// Renders a page on a worker thread, since the players' sockets need the runtime's threads.
async fn render(
    context: RequestContext,
    query: Option<String>,
    page: impl FnOnce(&RequestContext, &Query) -> String + Send + 'static,
) -> Result<Response, HttpError> {
    let state = context.state.clone();
    let answer = state.workers.pages.run(move || {
        let query = Query::parse(&query.unwrap_or_default());
        context.respond(HTML, page(&context, &query).into())
    });
    answer.await.ok_or_else(HttpError::busy)?
}
