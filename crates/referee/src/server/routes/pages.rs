//! The list of contests, and the pages of a contest and of a game under way.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use replay2048_record::Moment;

use super::context::{HTML, RequestContext};
use crate::Result;
use crate::server::http_error::HttpError;
use crate::site::{self, ContestCard, ContestList, ContestPage};
use crate::store::Database;
use crate::store::access::Viewer;
use crate::store::contests::Contest;

pub(super) fn cards(
    db: &Database,
    viewer: &Viewer,
    contests: Vec<Contest>,
    now: Moment,
) -> Result<Vec<ContestCard>> {
    let card = |contest: Contest| {
        let entry = viewer.member().map_or(Ok(None), |member| db.entry_of(member.id, &contest))?;
        Ok(ContestCard {
            phase: contest.phase(now),
            players: db.count_listed(&contest)?,
            is_admitted: contest.terms.open_entry || db.is_admitted(viewer, &contest)?,
            obstacle: entry.map_or(Ok(None), |(entry, _)| db.obstacle(&contest, entry, now))?,
            terms: contest.terms,
        })
    };
    contests.into_iter().map(card).collect()
}

pub(super) async fn contests(context: RequestContext) -> Result<Response, HttpError> {
    let (state, query, now) = (&context.state, context.query.clone(), context.state.clock.now());
    let playing = state.services.active_players.list().await?;
    let list = context.read(move |db, viewer| {
        let (shown, pages) = site::page_of_contests(db.contests_for(viewer)?, now, &query);
        Ok(ContestList {
            contests: cards(db, viewer, shown, now)?,
            pages,
            series: db.series_for(viewer)?,
            playing,
        })
    });
    let list = list.await?;
    context.page(move |page| list.render(page)).await
}

pub(super) async fn contest(
    context: RequestContext,
    Path(name): Path<String>,
) -> Result<Response, HttpError> {
    let (state, now) = (&context.state, context.state.clock.now());
    let contest = match context.contest(&name).await {
        Err(error) if error.status == StatusCode::NOT_FOUND && context.wants_page() => {
            let page = site::no_contest();
            return Ok((error.status, [(header::CONTENT_TYPE, HTML)], page).into_response());
        }
        found => found?,
    };
    // The server does not see the token of a single contest, so its page says whose it holds.
    let claimed = context.query.get("you").map(str::to_owned);
    let about_viewer = context.read({
        let contest = contest.clone();
        move |db, viewer| {
            let decisions = db.latest_decisions(contest.terms.name, site::BRIEF_DECISIONS)?;
            let (mut member, mut entry) = (None, None);
            if let Some(viewer) = viewer.member() {
                member = db.playing_name(viewer, &contest)?.map(|name| (viewer.id, name));
                entry = db.entry_of(viewer.id, &contest)?.map(|(entry, _)| entry);
            }
            let entry =
                claimed.map_or(Ok(None), |name| db.listed_entry(&contest, &name))?.or(entry);
            let own = entry.map(|entry| db.own_entry(&contest, entry, now)).transpose()?;
            Ok((decisions, member, own, viewer.device.is_some(), viewer.has_name()))
        }
    });
    let ((decisions, decision_count), member, own, is_signed_in, has_name) = about_viewer.await?;
    let tables = state.services.standings.page(contest.clone(), context.query.clone(), now).await?;
    let playing = state.services.active_players.list().await?;
    let page = move |page: &_| {
        ContestPage {
            terms: &contest.terms,
            phase: contest.phase(now),
            round: contest.round,
            standings: &tables.players,
            teams: &tables.teams,
            decisions: &decisions,
            decision_count,
            playing: &playing,
            member,
            own,
            is_signed_in,
            has_name,
        }
        .render(page)
    };
    context.page(page).await
}

pub(super) async fn watch(
    context: RequestContext,
    Path(commitment): Path<String>,
) -> Result<Response, HttpError> {
    let (commitment, watched) = context.attempt(&commitment).await?;
    if watched.left_to_watch(context.state.clock.now()).is_some_and(|left| left.is_zero()) {
        let key = context.state.reader.read(move |db| db.game_key(watched.id)).await?;
        return Ok(Redirect::temporary(&format!("../g/{key}")).into_response());
    }
    let page = move |page: &_| {
        site::watch(page, &watched.contest.terms, &watched.player, watched.number, &commitment)
    };
    context.page(page).await
}
