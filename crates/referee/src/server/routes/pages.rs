//! The front, contest and watch pages.

use std::time::Duration;

use axum::extract::{Path, RawQuery};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Redirect, Response};

use super::context::{HTML, RequestContext};
use crate::limits;
use crate::server::failure::Failure;
use crate::server::services::standings;
use crate::site::{self, Front, Query};
use crate::store::{attempts, contests, decisions, games, results};

pub(super) async fn front(
    context: RequestContext,
    RawQuery(query): RawQuery,
) -> Result<Response, Failure> {
    let (shared, key, now) = (&context.shared, context.shared.key, context.shared.clock.now());
    let contests = shared.read(move |db| {
        let with_players = |contest| {
            let players = results::count_players(db, &contest)?;
            Ok((contests::Contest::listing(contest, key, now), players))
        };
        contests::all(db)?.into_iter().map(with_players).collect()
    });
    let (contests, playing) = (contests.await?, shared.playing().await?);
    let upload_bytes = shared.uploads.is_on().then_some(limits::UPLOAD_BYTES);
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
) -> Result<Response, Failure> {
    let shared = &context.shared;
    let (contest, now) = (shared.contest(&name).await?, shared.clock.now());
    let name = contest.terms.name;
    let decisions = shared.read(move |db| decisions::all(db, name)).await?;
    // A player who has just finished asks in this way, and must see their game.
    let wants_fresh = headers.get(header::CACHE_CONTROL).is_some_and(|it| it == "no-cache");
    let most_age = if wants_fresh { Duration::ZERO } else { standings::SHARED_FOR };
    let rows = shared.reports.rows(contest.clone(), now, most_age).await;
    let (rows, playing) = (rows.ok_or_else(Failure::unavailable)?, shared.playing().await?);
    render(context, query, move |context, query| {
        let listing = contest.listing(context.shared.key, now);
        site::contest(&context.base(), &listing, &rows, &decisions, &playing, query)
    })
    .await
}

pub(super) async fn watch(
    context: RequestContext,
    Path(commitment): Path<String>,
) -> Result<Response, Failure> {
    let commitment = hex::FromHex::from_hex(commitment).map_err(|_| Failure::no_game())?;
    let watched = context.shared.read(move |db| attempts::watched(db, &commitment)).await?;
    let watched = watched.ok_or_else(Failure::no_game)?;
    if watched.is_sealed {
        let key = context.shared.read(move |db| games::key(db, watched.id)).await?;
        return Ok(Redirect::temporary(&format!("../g/{key}")).into_response());
    }
    let terms = &watched.contest.terms;
    context.page(site::watch(terms, &watched.player, watched.number, &commitment)).await
}

/// Off this thread, which the players' sockets need.
async fn render(
    context: RequestContext,
    query: Option<String>,
    page: impl FnOnce(&RequestContext, &Query) -> String + Send + 'static,
) -> Result<Response, Failure> {
    let shared = context.shared.clone();
    let answer = shared.page_worker.run(move || {
        let query = Query::parse(&query.unwrap_or_default());
        context.answer(HTML, page(&context, &query).into())
    });
    answer.await.ok_or_else(Failure::busy)?
}
