//! What a connection is told when the server has no room for it.

use axum::Router;
use axum::http::{HeaderValue, header};
use axum::middleware;
use axum::response::Response;

use crate::server::failed::Failed;

/// Answers every request with 503, and closes its connection.
pub(in crate::server) fn when_full() -> Router {
    Router::new()
        .fallback(async || Failed::full())
        .layer(middleware::from_fn(super::finish))
        .layer(middleware::map_response(close))
}

async fn close(mut response: Response) -> Response {
    response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    response
}
