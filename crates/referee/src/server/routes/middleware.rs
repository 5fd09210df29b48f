//! Middleware for every request and response.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};

use super::state::AppState;
use super::{FIRST_SEGMENTS, TOP_PAGES, context};
use crate::server::http_error::HttpError;
use crate::site;

const SECURITY_HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
         connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_FRAME_OPTIONS, "DENY"),
];

/// Removes the public URL's path from a request, since some proxies strip it and some do not.
pub(super) async fn strip_prefix(
    State(state): State<Arc<AppState>>,
    mut request: Request,
    next: Next,
) -> Response {
    let prefix = state.url.path();
    let is_distinct =
        prefix.split('/').nth(1).is_some_and(|first| !FIRST_SEGMENTS.contains(&first));
    let whole = request.uri().path_and_query().map_or("", |target| target.as_str());
    let stripped = if is_distinct { whole.strip_prefix(prefix) } else { None };
    match stripped {
        // Links in the front page are relative to its final slash.
        Some("") if !TOP_PAGES.contains(&&prefix[1..]) => {
            return Redirect::temporary(&format!("{prefix}/")).into_response();
        }
        Some(rest) if rest.starts_with('/') => {
            if let Ok(uri) = rest.parse() {
                *request.uri_mut() = uri;
            }
        }
        _ => {}
    }
    next.run(request).await
}

/// Redirects an invitation or a member's link whose `#` was escaped, as some mail programs do.
fn repaired_invitation(uri: &Uri) -> Option<Redirect> {
    let (page, token) = uri.path().split_once("%23")?;
    let name = page.strip_prefix("/c/").or((page == "/me").then_some("me"))?;
    Some(Redirect::temporary(&format!("./{name}#{token}")))
}

/// Adds the security headers, and turns an error into a page if a browser asked.
pub(super) async fn finish(request: Request, next: Next) -> Response {
    let wants_page = context::wants_page(request.headers());
    let has_token = [header::COOKIE, header::AUTHORIZATION]
        .iter()
        .any(|name| request.headers().contains_key(name));
    let is_personal = has_token && !request.uri().path().starts_with("/assets/");
    let depth = request.uri().path().matches('/').count().saturating_sub(1);
    let mut response = match repaired_invitation(request.uri()) {
        Some(redirect) => redirect.into_response(),
        None => next.run(request).await,
    };
    let content_type = response.headers().get(header::CONTENT_TYPE);
    // Only axum itself sends a plain-text 400, for a path that it cannot parse.
    if response.status() == StatusCode::BAD_REQUEST
        && content_type.is_some_and(|content_type| content_type == context::TEXT)
    {
        response = HttpError::no_page().into_response();
    }
    if wants_page && let Some(HttpError { status, refusal }) = response.extensions().get() {
        let root = if depth == 0 { "./".into() } else { "../".repeat(depth) };
        let title = status.canonical_reason().unwrap_or_default();
        let page = site::problem(&root, title, &refusal.message);
        response = (*status, [(header::CONTENT_TYPE, context::HTML)], page).into_response();
    }
    // No proxy may keep what one member was shown, or a token that anyone was given.
    if is_personal || response.headers().contains_key(header::SET_COOKIE) {
        response
            .headers_mut()
            .insert(header::CACHE_CONTROL, HeaderValue::from_static("private, no-cache"));
    }
    for (name, value) in SECURITY_HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
