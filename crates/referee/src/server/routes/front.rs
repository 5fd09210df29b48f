//! The front page, which is a game, and the way from it to today's daily.

use axum::response::{IntoResponse, Redirect, Response};
use replay2048_contest::Phase;
use replay2048_contest::club::Joining;
use replay2048_core::Size;
use replay2048_record::Moment;

use super::context::RequestContext;
use crate::Result;
use crate::server::http_error::HttpError;
use crate::site::{self, Front, FrontGame};
use crate::store::Database;
use crate::store::access::Viewer;

/// The open contests that the front page lists.
const SHOWN_CONTESTS: usize = 4;

pub(super) async fn page(context: RequestContext) -> Result<Response, HttpError> {
    let (size, now) =
        (context.query.size().map_err(HttpError::malformed)?, context.state.clock.now());
    // This is where a member comes most, so it keeps them from lapsing, and their cookie too.
    context.device().await?;
    let front = context.read(move |db, viewer| {
        let mut open = db.shown_to(viewer, db.unsettled_contests()?)?;
        open.retain(|contest| contest.phase(now) == Phase::Open && !contest.is_on_front_page());
        site::sort_contests(&mut open, now);
        open.truncate(SHOWN_CONTESTS);
        let contests = super::pages::cards(db, viewer, open, now)?;
        Ok(Front {
            size,
            game: refereed_game(db, viewer, size, now)?,
            contests,
            is_signed_in: viewer.device.is_some(),
        })
    });
    let front = front.await?;
    Ok(context.renewing_cookie(context.page(move |page| front.render(page)).await?))
}

/// The free play on a size, if the viewer may play it, or can become a guest who may.
fn refereed_game(
    db: &Database,
    viewer: &Viewer,
    size: Size,
    now: Moment,
) -> Result<Option<FrontGame>> {
    let Some(contest) = db.free_play(size)?.filter(|contest| contest.phase(now) == Phase::Open)
    else {
        return Ok(None);
    };
    let Some(member) = viewer.member() else {
        let is_open = contest.terms.open_entry
            && !contest.terms.private
            && db.club()?.joining == Joining::Open;
        return Ok(is_open.then_some(FrontGame { terms: contest.terms, member: None, best: 0 }));
    };
    let entry = db.entry_of(member.id, &contest)?;
    let obstacle = entry.map_or(Ok(None), |(entry, _)| db.obstacle(&contest, entry, now))?;
    let name = db.playing_name(member, &contest)?.filter(|_| obstacle.is_none());
    let best = db.best_game(member, size)?.map_or(0, |(score, _)| score);
    Ok(name.map(|name| FrontGame { terms: contest.terms, member: Some((member.id, name)), best }))
}

pub(super) async fn daily(context: RequestContext) -> Result<Response, HttpError> {
    let now = context.state.clock.now();
    let round = context.read(move |db, viewer| db.daily(viewer, now)).await?;
    Ok(Redirect::temporary(&round.map_or("contests".into(), |name| format!("c/{name}")))
        .into_response())
}

/// What lets a phone add the site to its home screen.
pub(super) async fn manifest(context: RequestContext) -> Result<Response, HttpError> {
    let club = context.state.reader.read(|db| db.club()).await?;
    context.render("application/manifest+json", move |_| site::manifest(&club)).await
}
