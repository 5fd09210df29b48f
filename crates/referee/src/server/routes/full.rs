//! What a connection is told when the server has no room for it.

use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderValue, header};
use axum::middleware;
use axum::response::{IntoResponse, Response};

use super::upload;
use crate::server::failure::Failure;

/// Answers every request with 503, and closes its connection, all within `time`.
pub(crate) fn when_full(time: Duration) -> Router {
    let refuse = move |request: Request| async move {
        // The answer to an upload has a shape of its own. Its path may have a prefix.
        if request.uri().path().ends_with("/api/replays") {
            upload::refuse(Failure::full(), request.into_body(), time / 2).await
        } else {
            Failure::full().into_response()
        }
    };
    Router::new()
        .fallback(refuse)
        .layer(middleware::from_fn(super::finish))
        .layer(middleware::map_response(close))
}

async fn close(mut response: Response) -> Response {
    response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    response
}
