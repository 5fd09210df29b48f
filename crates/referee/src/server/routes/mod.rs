//! Which path leads where, and what every answer has in common.

mod api;
mod assets;
mod context;
mod full;
mod games;
mod handshake;
mod pages;
pub(crate) mod play_socket;
pub(crate) mod state;
mod upload;

use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderName, HeaderValue, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};

pub(super) use self::context::RequestContext;
pub(super) use self::full::when_full;
pub(super) use self::handshake::Handshake;
use self::state::AppState;
use super::failure::Failure;
use super::services::spectators;
use crate::site;

const GUARDS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
         connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_FRAME_OPTIONS, "DENY"),
];
/// The first part of each path below.
const FOLDERS: [&str; 5] = ["api", "assets", "c", "g", "w"];

pub(super) fn router(shared: Arc<AppState>) -> Router {
    let routes = Router::new()
        .route("/", get(pages::front))
        .route("/c/{name}", get(pages::contest))
        .route("/w/{commitment}", get(pages::watch))
        .route("/g/{file}", get(games::page_or_download))
        .route("/assets/{digest}/{name}", get(assets::file))
        .route("/api/play", get(play_socket::upgrade).post(handshake::check_origin))
        .route("/api/watch/{commitment}", get(spectators::upgrade))
        .route("/api/contests/{name}", get(api::listing))
        .route("/api/contests/{name}/standings", get(api::standings))
        .route("/api/contests/{name}/decisions", get(api::decisions))
        .route("/api/games/{file}", get(api::sealed_game))
        .route("/api/reviews/{key}", get(api::review))
        .route("/api/replays", post(upload::receive))
        .fallback(elsewhere)
        .layer(middleware::from_fn(finish))
        .with_state(shared.clone());
    // A path can be changed only outside the router that goes by it.
    Router::new()
        .fallback_service(routes)
        .layer(middleware::from_fn(move |request, next| unprefix(shared.clone(), request, next)))
}

/// Some proxies take the public address's path off each request, and some leave it on.
async fn unprefix(shared: Arc<AppState>, mut request: Request, next: Next) -> Response {
    let prefix = shared.url.path();
    let is_distinct = prefix.split('/').nth(1).is_some_and(|first| !FOLDERS.contains(&first));
    let whole = request.uri().path_and_query().map_or("", |it| it.as_str());
    match whole.strip_prefix(prefix).filter(|_| is_distinct) {
        // Links in the front page are relative to its final slash.
        Some("") => return Redirect::temporary(&format!("{prefix}/")).into_response(),
        Some(rest) if rest.starts_with('/') => {
            if let Ok(uri) = rest.parse() {
                *request.uri_mut() = uri;
            }
        }
        _ => {}
    }
    next.run(request).await
}

async fn elsewhere(uri: Uri) -> Result<Redirect, Failure> {
    // Links are relative, so a page cannot also be served with a slash after its name.
    match uri.path().split('/').collect::<Vec<_>>()[..] {
        ["", "c" | "g" | "w", name, ""] => Ok(Redirect::temporary(&format!("../{name}"))),
        _ => Err(no_page()),
    }
}

fn no_page() -> Failure {
    Failure::not_found("there is no such page")
}

/// Some mail programs escape the `#` in a link.
fn repaired_invitation(uri: &Uri) -> Option<Redirect> {
    let (contest, token) = uri.path().strip_prefix("/c/")?.split_once("%23")?;
    Some(Redirect::temporary(&format!("./{contest}#{token}")))
}

/// Adds the guards, and shows a browser a failure as a page.
async fn finish(request: Request, next: Next) -> Response {
    let accepted = request.headers().get(header::ACCEPT).and_then(|it| it.to_str().ok());
    let wants_page = accepted.is_some_and(|kinds| kinds.contains("text/html"));
    let depth = request.uri().path().matches('/').count().saturating_sub(1);
    let mut response = match repaired_invitation(request.uri()) {
        Some(redirect) => redirect.into_response(),
        None => next.run(request).await,
    };
    let kind = response.headers().get(header::CONTENT_TYPE);
    // Only axum itself answers so, for an address that it cannot read.
    if response.status() == StatusCode::BAD_REQUEST
        && kind.is_some_and(|kind| kind == context::TEXT)
    {
        response = no_page().into_response();
    }
    if let Some(Failure { status, refusal }) = response.extensions().get().filter(|_| wants_page) {
        let root = if depth == 0 { "./".into() } else { "../".repeat(depth) };
        let title = status.canonical_reason().unwrap_or_default();
        let page = site::problem(&root, title, &refusal.message);
        response = (*status, [(header::CONTENT_TYPE, context::HTML)], page).into_response();
    }
    for (name, value) in GUARDS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
