//! The JSON of the club: its settings, its members' games, its leaderboards and its series.

use std::ops::Range;

use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::Response;
use replay2048_contest::club::{AddressProof, LeaderRow, Period, PlayedGame, RankedBy};
use replay2048_core::Size;
use replay2048_record::text::json;

use super::context::{JSON, RequestContext, json_response};
use crate::limits;
use crate::server::http_error::HttpError;
use crate::store::members::Member;

pub(super) async fn settings(context: RequestContext) -> Result<Response, HttpError> {
    context.send(JSON, context.state.reader.read(|db| Ok(json(&db.club()?))).await?.into()).await
}

/// Signs the address that the organiser gave, and never the request's `Host`, which a go-between can set.
pub(super) async fn address(context: RequestContext) -> Result<Response, HttpError> {
    let state = &context.state;
    state.services.accounts.admit_request(context.address())?;
    let challenge =
        context.query.get("challenge").and_then(|digits| hex::FromHex::from_hex(digits).ok());
    let challenge = challenge
        .ok_or_else(|| HttpError::malformed("give a challenge of 32 hexadecimal digits"))?;
    let mut former = state.reader.read(|db| db.addresses()).await?;
    former.retain(|url| *url != state.url.to_string());
    Ok(json_response(
        StatusCode::OK,
        &AddressProof::new(&state.signer, &challenge, &state.url, former),
    ))
}

pub(super) async fn profile(
    context: RequestContext,
    Path(name): Path<String>,
) -> Result<Response, HttpError> {
    let member = context.member(name).await?;
    let profile = context.state.reader.read(move |db| Ok(json(&db.profile(&member)?))).await?;
    context.send(JSON, profile.into()).await
}

pub(super) async fn games(
    context: RequestContext,
    Path(name): Path<String>,
) -> Result<Response, HttpError> {
    let (member, part) = (context.member(name).await?, context.query.rows(limits::ROWS_PER_PAGE));
    context.send(JSON, json(&games_of(&context, &member, part).await?).into()).await
}

/// Part of the list of a member's games. Only they see those of private contests.
pub(super) async fn games_of(
    context: &RequestContext,
    member: &Member,
    part: Range<usize>,
) -> Result<Vec<PlayedGame>, HttpError> {
    let id = member.id;
    context
        .read(move |db, viewer| {
            db.games_of(id, viewer.member().is_some_and(|it| it.id == id), part)
        })
        .await
}

pub(super) async fn leaderboard(
    context: RequestContext,
    Path(size): Path<String>,
) -> Result<Response, HttpError> {
    let (size, order) = which_leaderboard(&context, &size)?;
    let rows = leaders(&context, size, order, context.query.rows(limits::ROWS_PER_PAGE)).await?;
    context.send(JSON, json(&rows).into()).await
}

pub(super) fn which_leaderboard(
    context: &RequestContext,
    size: &str,
) -> Result<(Size, (Period, RankedBy)), HttpError> {
    let size = size.parse().map_err(|_| HttpError::not_found("there is no such size of board"))?;
    let period = context.query.get("period").map_or(Ok(Period::default()), str::parse);
    let by = context.query.get("by").map_or(Ok(RankedBy::default()), str::parse);
    let order = period.ok().zip(by.ok());
    Ok((
        size,
        order.ok_or_else(|| {
            HttpError::malformed("period is all or week, and by is score or rating")
        })?,
    ))
}

pub(super) async fn leaders(
    context: &RequestContext,
    size: Size,
    order: (Period, RankedBy),
    part: Range<usize>,
) -> Result<Vec<LeaderRow>, HttpError> {
    let state = &context.state;
    if order.0 == Period::Week {
        state.services.housekeeping.renew_records(state.clock.now()).await?;
    }
    state.reader.read(move |db| db.snapshot(|db| db.leaderboard(size, order, part))).await
}

pub(super) async fn all_series(context: RequestContext) -> Result<Response, HttpError> {
    context
        .send(JSON, context.read(|db, viewer| Ok(json(&db.series_for(viewer)?))).await?.into())
        .await
}

pub(super) async fn series(
    context: RequestContext,
    Path(name): Path<String>,
) -> Result<Response, HttpError> {
    context.send(JSON, json(&context.series(&name).await?.listing).into()).await
}

pub(super) async fn season(
    context: RequestContext,
    Path((name, table)): Path<(String, String)>,
) -> Result<Response, HttpError> {
    let has_teams = match &*table {
        "standings" => false,
        "teams" => true,
        _ => return Err(HttpError::no_page()),
    };
    let (series, state) = (context.series(&name).await?, &context.state);
    let tables = state.services.standings.season(series, state.clock.now()).await?;
    context
        .render(JSON, move |_| json(if has_teams { &tables.teams } else { &tables.players }))
        .await
}
