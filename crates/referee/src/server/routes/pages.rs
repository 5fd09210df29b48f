//! The front, contest and watch pages.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use replay2048_contest::club::Uploaders;

use super::context::{HTML, RequestContext};
use crate::limits;
use crate::server::http_error::HttpError;
use crate::site::{self, ContestPage, Front};

pub(super) async fn front(context: RequestContext) -> Result<Response, HttpError> {
    let (state, query, now) = (&context.state, context.query.clone(), context.state.clock.now());
    let (key, takes_uploads) = (state.signer.key(), state.services.uploads.is_on());
    let (url, playing) = (context.base(), state.services.active_players.list().await?);
    let front = context.read(move |db, viewer| {
        let (shown, pages) = site::contests_on_front(db.contests_for(viewer)?, now, &query);
        let mut contests = Vec::new();
        for contest in shown {
            let (players, may_play) =
                (db.count_listed(&contest)?, db.is_admitted(viewer, &contest)?);
            contests.push((contest.listing(key, now), players, may_play));
        }
        let club = db.club()?;
        let may_upload = takes_uploads && viewer.may_upload(club.uploads);
        Ok(Front {
            url,
            now,
            contests,
            pages,
            series: db.series_for(viewer)?,
            playing,
            upload_bytes: may_upload.then_some(limits::UPLOAD_BYTES),
            is_upload_for_members: takes_uploads && club.uploads == Uploaders::Members,
            club,
        })
    });
    let front = front.await?;
    context.render(HTML, move |_| front.page()).await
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
    let about_viewer = context.read({
        let contest = contest.clone();
        move |db, viewer| {
            let decisions = db.latest_decisions(contest.terms.name, site::BRIEF_DECISIONS)?;
            let Some(member) = viewer.member() else { return Ok((decisions, None)) };
            Ok((decisions, db.playing_name(member, &contest)?.map(|name| (member.id, name))))
        }
    });
    let ((decisions, decision_count), member) = about_viewer.await?;
    let tables = state.services.standings.page(contest.clone(), context.query.clone(), now).await?;
    let playing = state.services.active_players.list().await?;
    let page = move |context: &RequestContext| {
        ContestPage {
            url: &context.base(),
            round: contest.round,
            listing: &contest.listing(context.state.signer.key(), now),
            standings: &tables.players,
            teams: &tables.teams,
            decisions: &decisions,
            decision_count,
            playing: &playing,
            member,
        }
        .render(&context.query)
    };
    context.render(HTML, page).await
}

pub(super) async fn watch(
    context: RequestContext,
    Path(commitment): Path<String>,
) -> Result<Response, HttpError> {
    let (commitment, watched) = context.attempt(&commitment).await?;
    if watched.is_sealed {
        let key = context.state.reader.read(move |db| db.game_key(watched.id)).await?;
        return Ok(Redirect::temporary(&format!("../g/{key}")).into_response());
    }
    let page = move |_: &_| {
        site::watch(&watched.contest.terms, &watched.player, watched.number, &commitment)
    };
    context.render(HTML, page).await
}
