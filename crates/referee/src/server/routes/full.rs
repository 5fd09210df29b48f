//! What a connection is told when the server has no room for it.

use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderValue, header};
use axum::middleware::{from_fn, map_response};
use axum::response::{IntoResponse, Response};

use super::{middleware, upload};
use crate::server::failure::Failure;
use crate::server::listener::REFUSAL_TIME;

/// Answers every request with 503, and closes its connection.
pub(super) fn router() -> Router {
    let refuse = |request: Request| async move {
        // The answer to an upload has a shape of its own. Its path may have a prefix.
        if request.uri().path().ends_with("/api/replays") {
            upload::refuse(Failure::full(), request.into_body(), REFUSAL_TIME / 2).await
        } else {
            Failure::full().into_response()
        }
    };
    Router::new().fallback(refuse).layer(from_fn(middleware::finish)).layer(map_response(close))
}

async fn close(mut response: Response) -> Response {
    response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    response
}
