//! The pages of a leaderboard, a series, a team, and one's own account.

use axum::extract::Path;
use axum::response::Response;
use replay2048_contest::series::Competitor;

use super::club::{leaders, which_leaderboard};
use super::context::RequestContext;
use crate::server::http_error::HttpError;
use crate::site::{self, SeasonPlace};
use crate::store::devices::MemberDevice;
use crate::store::series::StoredSeries;

/// The latest series in which a player's page or a team's gives its place.
pub(super) const SHOWN_SEASONS: usize = 3;

pub(super) async fn leaderboard(
    context: RequestContext,
    Path(size): Path<String>,
) -> Result<Response, HttpError> {
    let (size, order) = which_leaderboard(&context, &size)?;
    let rows =
        leaders(&context, size, order, context.query.rows_and_next(site::ROWS_PER_PAGE)).await?;
    let own = context.read(move |db, viewer| match viewer.member() {
        Some(member) => {
            Ok(db.leaderboard_place(member.id, size, order)?.map(|place| (member.id, place)))
        }
        None => Ok(None),
    });
    let own = own.await?;
    context.page(move |page| site::leaderboard(page, size, order, &rows, own)).await
}

pub(super) async fn series(
    context: RequestContext,
    Path(name): Path<String>,
) -> Result<Response, HttpError> {
    let (stored, now) = (context.series(&name).await?, context.state.clock.now());
    let tables = context.state.services.standings.season(stored.clone(), now).await?;
    let viewer = context.read(|_, viewer| Ok(viewer.member().cloned())).await?;
    let page = move |page: &_| {
        site::series(
            page,
            &stored.listing,
            &tables.rounds,
            [&tables.players, &tables.teams],
            viewer.as_ref(),
        )
    };
    context.page(page).await
}

/// The place in each of these series of the player or team that `is_wanted` picks.
pub(super) async fn season_places(
    context: &RequestContext,
    series: Vec<StoredSeries>,
    is_wanted: impl Fn(&Competitor) -> bool,
) -> Result<Vec<SeasonPlace>, HttpError> {
    let mut places = Vec::new();
    for stored in series {
        let terms = stored.listing.series.terms.clone();
        let tables =
            context.state.services.standings.season(stored, context.state.clock.now()).await?;
        for table in [&tables.players, &tables.teams] {
            if let Some(row) = table.iter().find(|row| is_wanted(&row.competitor)) {
                let (rank, ranked, points) = (row.rank, table.len(), row.points);
                places.push(SeasonPlace { terms: terms.clone(), rank, ranked, points });
            }
        }
    }
    Ok(places)
}

pub(super) async fn team(
    context: RequestContext,
    Path(name): Path<String>,
) -> Result<Response, HttpError> {
    let found = context.read({
        let name = name.clone();
        move |db, viewer| {
            let with_teams = db
                .series_for(viewer)?
                .into_iter()
                .rev()
                .filter(|it| it.series.terms.teams.is_some());
            let series = with_teams.take(SHOWN_SEASONS).map(|it| db.series(it.series.terms.name));
            Ok((db.team_members(&name)?, series.collect::<crate::Result<_>>()?))
        }
    });
    let (members, series) = found.await?;
    if members.is_empty() {
        return Err(HttpError::not_found("no member is in a team of that name now"));
    }
    let is_team = |it: &Competitor| matches!(it, Competitor::Team { team } if *team == name);
    let seasons = season_places(&context, series, is_team).await?;
    context.page(move |page| site::team(page, &name, &members, &seasons)).await
}

pub(super) async fn account(context: RequestContext) -> Result<Response, HttpError> {
    let device = context.device().await?;
    let found = context.state.reader.read(move |db| {
        let Some(MemberDevice { member, id, .. }) = device else { return Ok((None, false)) };
        let own = (db.account(&member, id)?, db.uploads(Some(member.id))?);
        // The front page makes a guest of everyone who opens it.
        let holds_games = !member.is_guest() || !own.1.is_empty() || db.has_played(member.id)?;
        Ok((Some(own), holds_games))
    });
    let (own, holds_games) = found.await?;
    let page = context.page(move |page| site::account(page, own.as_ref(), holds_games));
    Ok(context.renewing_cookie(page.await?))
}
