//! The pages of a member, a leaderboard, a series, and one's own account.

use axum::extract::Path;
use axum::response::{IntoResponse, Redirect, Response};

use super::club::{games_of, leaders, which_leaderboard};
use super::context::{HTML, RequestContext};
use crate::server::http_error::HttpError;
use crate::site;

pub(super) async fn member(
    context: RequestContext,
    Path(name): Path<String>,
) -> Result<Response, HttpError> {
    let member = context.member(name.clone()).await?;
    // Other pages link to a member by id, which a rename does not break.
    if name == member.id.to_string() && name != member.shown_name() {
        return Ok(Redirect::temporary(&format!("./{}", site::path_segment(&member.shown_name())))
            .into_response());
    }
    let games =
        games_of(&context, &member, context.query.rows_and_next(site::ROWS_PER_PAGE)).await?;
    let profile = context.state.reader.read(move |db| db.profile(&member)).await?;
    context
        .render(HTML, move |context| {
            site::member(&context.base(), &profile, &games, &context.query)
        })
        .await
}

pub(super) async fn leaderboard(
    context: RequestContext,
    Path(size): Path<String>,
) -> Result<Response, HttpError> {
    let (size, order) = which_leaderboard(&context, &size)?;
    let rows =
        leaders(&context, size, order, context.query.rows_and_next(site::ROWS_PER_PAGE)).await?;
    context.render(HTML, move |context| site::leaderboard(size, order, &rows, &context.query)).await
}

pub(super) async fn series(
    context: RequestContext,
    Path(name): Path<String>,
) -> Result<Response, HttpError> {
    let (stored, now) = (context.series(&name).await?, context.state.clock.now());
    let tables = context.state.services.standings.season(stored.clone(), now).await?;
    let page = move |context: &RequestContext| {
        site::series(
            &stored.listing,
            &tables.rounds,
            &tables.players,
            &tables.teams,
            &context.query,
        )
    };
    context.render(HTML, page).await
}

pub(super) async fn account(context: RequestContext) -> Result<Response, HttpError> {
    let device = context.device().await?;
    let (club, own) = (context.state.reader)
        .read(move |db| {
            let own = device.map(|it| {
                Ok::<_, crate::Error>((
                    db.account(&it.member, it.id)?,
                    db.uploads(Some(it.member.id))?,
                ))
            });
            Ok((db.club()?, own.transpose()?))
        })
        .await?;
    let page = context.render(HTML, move |_| site::account(&club, own.as_ref())).await?;
    Ok(context.renewing_cookie(page))
}
