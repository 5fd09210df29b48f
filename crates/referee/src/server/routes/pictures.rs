//! The pictures of standings that a chat shows with a link.

use axum::extract::Path;
use axum::response::Response;
use replay2048_contest::Phase;
use replay2048_contest::club::{Period, RankedBy};
use replay2048_media::{Place, StandingsPicture};
use replay2048_record::text::{counted, grouped};

use super::club::{leaders, which_leaderboard};
use super::context::{PNG, RequestContext};
use crate::server::http_error::HttpError;
use crate::site::{self, Query};

pub(super) async fn contest(
    context: RequestContext,
    Path(name): Path<String>,
) -> Result<Response, HttpError> {
    let (contest, now) = (context.contest(&name).await?, context.state.clock.now());
    let tables =
        context.state.services.standings.page(contest.clone(), Query::parse(""), now).await?;
    let places = tables.players.rows.iter().map_while(|row| {
        let (rank, score) = row.standing.rank.zip(row.standing.score)?;
        let name = row.standing.contestant.entrant.name.clone();
        Some(Place { rank, name, result: score.shown(contest.terms.count) })
    });
    let state = if contest.phase(now) == Phase::Closed { "Final standings" } else { "Standings" };
    let subtitle = format!(
        "{state} · {} · {}",
        contest.terms.size,
        counted(tables.players.entrants, "player")
    );
    draw(&context, contest.terms.heading().into(), subtitle, places.collect()).await
}

pub(super) async fn season(
    context: RequestContext,
    Path(name): Path<String>,
) -> Result<Response, HttpError> {
    let stored = context.series(&name).await?;
    let title = stored.listing.series.terms.heading().into();
    let tables = context.state.services.standings.season(stored, context.state.clock.now()).await?;
    let places = tables.players.iter().take(StandingsPicture::PLACES).map(|row| Place {
        rank: row.rank,
        name: row.competitor.name().into(),
        result: grouped(row.points),
    });
    let subtitle = format!("Points from {}", counted(tables.rounds.len(), "round"));
    draw(&context, title, subtitle, places.collect()).await
}

pub(super) async fn leaderboard(
    context: RequestContext,
    Path(size): Path<String>,
) -> Result<Response, HttpError> {
    let (size, (period, by)) = which_leaderboard(&context, &size)?;
    let rows = leaders(&context, size, (period, by), 0..StandingsPicture::PLACES).await?;
    let places = rows.into_iter().map(|row| {
        let result =
            if by == RankedBy::Score { grouped(row.score) } else { site::rating(&row.rating) };
        Place { rank: row.rank, name: row.player, result }
    });
    let period = if period == Period::All { "All time" } else { "The last 7 days" };
    let title = format!("The {} leaderboard", size.landscape());
    draw(&context, title, format!("{period}, by {by}"), places.collect()).await
}

async fn draw(
    context: &RequestContext,
    title: String,
    subtitle: String,
    places: Vec<Place>,
) -> Result<Response, HttpError> {
    let club = context.state.reader.read(|db| db.club()).await?;
    let subtitle = club.name.map_or(subtitle.clone(), |name| format!("{subtitle} · {name}"));
    let picture = StandingsPicture { title, subtitle, places };
    let png =
        context.state.workers.games.run(move || picture.png()).await.ok_or_else(HttpError::busy)?;
    context.send(PNG, png.into()).await
}
