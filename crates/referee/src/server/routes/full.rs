//! The router for connections that arrive when the server is full.

use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderValue, header};
use axum::middleware::{from_fn, map_response};
use axum::response::{IntoResponse, Response};

use super::{middleware, upload};
use crate::server::http_error::HttpError;
use crate::server::listener::REFUSAL_TIMEOUT;

/// Answers every request with 503, and closes its connection.
pub(super) fn router() -> Router {
    let refuse = |request: Request| async move {
        // An upload's error has its own JSON shape. The path may have a prefix, so only its end is
        // compared.
        if request.uri().path().ends_with("/api/replays") {
            upload::refuse(HttpError::full(), request.into_body(), REFUSAL_TIMEOUT / 2).await
        } else {
            HttpError::full().into_response()
        }
    };
    Router::new().fallback(refuse).layer(from_fn(middleware::finish)).layer(map_response(close))
}

async fn close(mut response: Response) -> Response {
    response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    response
}
