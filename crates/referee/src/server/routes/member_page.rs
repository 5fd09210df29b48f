//! A player's page.

use axum::extract::Path;
use axum::response::{IntoResponse, Redirect, Response};
use replay2048_contest::club::{Period, RankedBy, SIZES};
use replay2048_contest::series::Competitor;

use super::club_pages::{SHOWN_SEASONS, season_places};
use super::context::RequestContext;
use crate::Result;
use crate::server::http_error::HttpError;
use crate::site::{self, Best, GameList, MemberPage, Query};
use crate::store::Database;
use crate::store::access::Viewer;
use crate::store::members::Member;

const SHOWN_CONTESTS: usize = 8;

/// `/you`: leads to the page of whoever is signed in.
pub(super) async fn own(context: RequestContext) -> Result<Response, HttpError> {
    let page = context.device().await?.map_or("me".into(), |device| match &device.member.name {
        Some(name) => format!("u/{}", site::path_segment(name)),
        None => format!("u/{}", device.member.id),
    });
    Ok(Redirect::temporary(&page).into_response())
}

pub(super) async fn show(
    context: RequestContext,
    Path(name): Path<String>,
) -> Result<Response, HttpError> {
    // A guest's page is for them alone.
    let viewer = context.read(|_, viewer| Ok(viewer.member().cloned())).await?;
    let member = match viewer.filter(|viewer| viewer.id.to_string() == name) {
        Some(viewer) => viewer,
        None => context.member(name.clone()).await?,
    };
    // Other pages link to a member by id, which a rename does not break.
    if let Some(shown) =
        member.name.as_ref().filter(|shown| name == member.id.to_string() && name != **shown)
    {
        return Ok(Redirect::temporary(&format!("./{}", site::path_segment(shown))).into_response());
    }
    let (id, query, takes_uploads) =
        (member.id, context.query.clone(), context.state.services.uploads.is_on());
    let found = context.read(move |db, viewer| {
        let mut series = db.series_played_by(id)?;
        series.retain(|stored| viewer.may_see_series(&stored.listing.series));
        series.truncate(SHOWN_SEASONS);
        Ok((read(db, viewer, &member, &query, takes_uploads)?, series))
    });
    let (data, series) = found.await?;
    let is_member =
        |it: &Competitor| matches!(it, Competitor::Player { member, .. } if *member == id);
    let data = MemberPage { seasons: season_places(&context, series, is_member).await?, ..data };
    context.page(move |page| data.render(page)).await
}

/// Reads all of the page but its seasons.
fn read(
    db: &Database,
    viewer: &Viewer,
    member: &Member,
    query: &Query,
    takes_uploads: bool,
) -> Result<MemberPage> {
    let (profile, is_own) =
        (db.profile(member)?, viewer.member().is_some_and(|it| it.id == member.id));
    let mut bests = Vec::new();
    for record in &profile.sizes {
        let attempt = db.best_game(member, record.size)?;
        let place = db.leaderboard_place(member.id, record.size, (Period::All, RankedBy::Score))?;
        bests.push(Best {
            record: record.clone(),
            game: attempt.map(|(_, attempt)| db.game_key(attempt)).transpose()?.unwrap_or_default(),
            rank: place.and_then(|place| place.rank),
        });
    }
    let usual_place =
        |best: &Best| SIZES.iter().position(|size| *size == best.record.size.to_string());
    bests.sort_by_key(|best| usual_place(best).unwrap_or(SIZES.len()));
    let asked =
        profile.sizes.iter().find(|record| query.get("size") == Some(&record.size.to_string()));
    let charted = asked.or(profile.sizes.first()).cloned();
    let progress = charted.map(|record| db.progress(member, record, site::CHARTED_GAMES));

    let part = query.rows_and_next(site::GAMES_PER_PAGE);
    let games = if query.get("games") == Some("history") {
        GameList::History(db.history(member.id, part)?)
    } else {
        let titled = db
            .games_of(member.id, is_own, part)?
            .into_iter()
            .map(|game| Ok((db.contest(game.contest)?.terms.heading().to_owned(), game)));
        GameList::Sealed(titled.collect::<Result<_>>()?)
    };
    Ok(MemberPage {
        is_own,
        is_guest: member.is_guest(),
        bests,
        progress: progress.transpose()?,
        contests: db.contest_places(member.id, is_own, SHOWN_CONTESTS)?,
        seasons: Vec::new(),
        games,
        has_history: !db.history(member.id, 0..1)?.is_empty(),
        may_add_history: is_own
            && takes_uploads
            && viewer.has_name()
            && viewer.may_upload(db.club()?.uploads),
        profile,
    })
}
