//! The router, which maps each path to its handler.
//!
//! A handler takes a `RequestContext`, reads through its state's `reader`, and writes through its
//! `writer`. It gives anything slow to a worker, since players' sockets share these threads.

mod api;
mod assets;
mod context;
mod full;
mod games;
mod handshake;
mod middleware;
mod pages;
mod play_socket;
mod state;
mod upload;
mod watch_socket;

use std::sync::Arc;

use axum::Router;
use axum::http::Uri;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::response::Redirect;
use axum::routing::{get, post};

pub(super) use self::state::{AppState, Permits};
use super::http_error::HttpError;
use super::listener::Routers;

/// The first segment of each route below.
const FIRST_SEGMENTS: [&str; 5] = ["api", "assets", "c", "g", "w"];

pub(super) fn routers(state: Arc<AppState>) -> Routers {
    Routers { normal: router(state), when_full: full::router() }
}

fn router(state: Arc<AppState>) -> Router {
    let routes = Router::new()
        .route("/", get(pages::front))
        .route("/c/{name}", get(pages::contest))
        .route("/w/{commitment}", get(pages::watch))
        .route("/g/{file}", get(games::page_or_download))
        .route("/assets/{digest}/{name}", get(assets::file))
        .route("/api/play", get(play_socket::upgrade).post(handshake::check_origin))
        .route("/api/watch/{commitment}", get(watch_socket::upgrade))
        .route("/api/contests/{name}", get(api::listing))
        .route("/api/contests/{name}/standings", get(api::standings))
        .route("/api/contests/{name}/decisions", get(api::decisions))
        .route("/api/games/{file}", get(api::sealed_game))
        .route("/api/reviews/{key}", get(api::review))
        .route("/api/replays", post(upload::receive))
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
    match uri.path().split('/').collect::<Vec<_>>()[..] {
        ["", "c" | "g" | "w", name, ""] => Ok(Redirect::temporary(&format!("../{name}"))),
        _ => Err(HttpError::no_page()),
    }
}
