//! What is done to every request and every answer.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};

use super::state::AppState;
use super::{FOLDERS, context};
use crate::server::failure::Failure;
use crate::site;

const SECURITY_HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
         connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_FRAME_OPTIONS, "DENY"),
];

/// Some proxies take the public address's path off each request, and some leave it on.
pub(super) async fn strip_prefix(
    State(state): State<Arc<AppState>>,
    mut request: Request,
    next: Next,
) -> Response {
    let prefix = state.url.path();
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

/// Some mail programs escape the `#` in a link.
fn repaired_invitation(uri: &Uri) -> Option<Redirect> {
    let (contest, token) = uri.path().strip_prefix("/c/")?.split_once("%23")?;
    Some(Redirect::temporary(&format!("./{contest}#{token}")))
}

/// Adds the security headers, and shows a browser a failure as a page.
pub(super) async fn finish(request: Request, next: Next) -> Response {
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
        response = Failure::no_page().into_response();
    }
    if let Some(Failure { status, refusal }) = response.extensions().get().filter(|_| wants_page) {
        let root = if depth == 0 { "./".into() } else { "../".repeat(depth) };
        let title = status.canonical_reason().unwrap_or_default();
        let page = site::problem(&root, title, &refusal.message);
        response = (*status, [(header::CONTENT_TYPE, context::HTML)], page).into_response();
    }
    for (name, value) in SECURITY_HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
