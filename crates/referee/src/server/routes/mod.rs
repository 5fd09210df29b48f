//! The router, which maps each path to its handler.
//!
//! A handler takes a `RequestContext`, and reads and writes through `access`, which knows who
//! is asking. It gives anything slow to a worker, since players' sockets share these threads.

mod access;
mod account;
mod api;
mod archive;
mod assets;
mod club;
mod club_pages;
mod context;
mod credentials;
mod front;
mod full;
mod games;
mod handshake;
mod member_page;
mod middleware;
mod own_upload;
mod pages;
mod pictures;
mod play_socket;
mod puzzles;
mod sessions;
mod state;
mod study;
mod upload;
mod watch_socket;

use std::sync::Arc;

use axum::Router;
use axum::http::Uri;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::response::Redirect;
use axum::routing::{delete, get, patch, post};

pub(super) use self::state::{AppState, Permits};
use super::http_error::HttpError;
use super::listener::Routers;

/// The first segment of each route below that has more.
const FIRST_SEGMENTS: [&str; 9] = ["api", "assets", "c", "g", "s", "team", "top", "u", "w"];
/// The pages whose path is one segment.
const TOP_PAGES: [&str; 7] = ["contests", "daily", "me", "open", "practice", "puzzles", "you"];

pub(super) fn routers(state: Arc<AppState>) -> Routers {
    Routers { normal: router(state), when_full: full::router() }
}

fn router(state: Arc<AppState>) -> Router {
    let routes = Router::new()
        .route("/", get(front::page))
        .route("/manifest.webmanifest", get(front::manifest))
        .route("/daily", get(front::daily))
        .route("/contests", get(pages::contests))
        .route("/open", get(study::open))
        .route("/practice", get(study::practice))
        .route("/puzzles", get(study::puzzles))
        .route("/you", get(member_page::own))
        .route("/team/{name}", get(club_pages::team))
        .route("/c/{name}/standings.png", get(pictures::contest))
        .route("/s/{name}/standings.png", get(pictures::season))
        .route("/top/{size}/standings.png", get(pictures::leaderboard))
        .route("/c/{name}", get(pages::contest))
        .route("/w/{commitment}", get(pages::watch))
        .route("/g/{file}", get(games::page_or_download))
        .route("/u/{name}", get(member_page::show))
        .route("/top/{size}", get(club_pages::leaderboard))
        .route("/s/{name}", get(club_pages::series))
        .route("/me", get(club_pages::account))
        .route("/assets/{digest}/{name}", get(assets::file))
        .route("/api/play", get(play_socket::upgrade).post(handshake::check_origin))
        .route("/api/watch/{commitment}", get(watch_socket::upgrade))
        .route("/api/contests", get(api::listings))
        .route("/api/contests/{name}/teams", get(api::teams))
        .route("/api/contests/{name}", get(api::listing))
        .route("/api/contests/{name}/standings", get(api::standings))
        .route("/api/contests/{name}/decisions", get(api::decisions))
        .route("/api/games/{file}", get(api::sealed_game))
        .route("/api/outcomes/{commitment}", get(api::outcome))
        .route("/api/reviews/{key}", get(study::review))
        .route("/api/positions", get(study::position))
        .route("/api/previews", post(upload::preview))
        .route("/api/replays", post(upload::publish))
        .route("/api/replays/{key}", patch(own_upload::correct).delete(own_upload::withdraw))
        .route("/api/club", get(club::settings))
        .route("/api/club/address", get(club::address))
        .route("/api/players/{name}", get(club::profile))
        .route("/api/players/{name}/games", get(club::games))
        .route("/api/leaderboards/{size}", get(club::leaderboard))
        .route("/api/series", get(club::all_series))
        .route("/api/series/{name}", get(club::series))
        .route("/api/series/{name}/{table}", get(club::season))
        .route("/api/members", post(sessions::join))
        .route("/api/session", post(sessions::sign_in).delete(sessions::sign_out))
        .route("/api/entries", post(sessions::present))
        .route("/api/me", get(account::show).patch(account::change).delete(account::delete))
        .route("/api/me/links", post(account::link_device))
        .route("/api/me/devices/{id}", delete(account::revoke))
        .route("/api/me/history", post(upload::add_to_history))
        .route("/api/me/puzzles/next", post(puzzles::next))
        .route("/api/me/puzzles/{id}", post(puzzles::answer))
        .route("/api/me/games.zip", get(archive::download))
        .fallback(fallback)
        .layer(from_fn(middleware::finish))
        .with_state(state.clone());
    // A path must be rewritten before it is routed, so this middleware wraps the router.
    Router::new()
        .fallback_service(routes)
        .layer(from_fn_with_state(state, middleware::strip_prefix))
}

async fn fallback(uri: Uri) -> Result<Redirect, HttpError> {
    // Links are relative, so a page cannot also be served with a slash after its name.
    let name = match uri.path().split('/').collect::<Vec<_>>()[..] {
        ["", "c" | "g" | "s" | "team" | "top" | "u" | "w", name, ""] => name,
        ["", name, ""] if TOP_PAGES.contains(&name) => name,
        _ => return Err(HttpError::no_page()),
    };
    Ok(Redirect::temporary(&format!("../{name}")))
}
