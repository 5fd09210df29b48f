//! The start of a WebSocket, and saying why it cannot start.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::extract::ws::WebSocketUpgrade;
use axum::http::StatusCode;
use axum::http::request::Parts;

use super::visit::Visit;
use crate::protocol::RefusalKind;
use crate::server::failed::Failed;
use crate::server::shared::Shared;

const NOT_A_WEBSOCKET: &str = "the request did not reach the referee as a WebSocket; a proxy in \
    front of it must use HTTP/1.1 and pass on the Upgrade and Connection headers";

/// A request for a WebSocket. Any other request is refused with the usual cause, and logged.
pub(in crate::server) struct Handshake(pub(in crate::server) WebSocketUpgrade);

impl FromRequestParts<Arc<Shared>> for Handshake {
    type Rejection = Failed;

    async fn from_request_parts(parts: &mut Parts, shared: &Arc<Shared>) -> Result<Self, Failed> {
        WebSocketUpgrade::from_request_parts(parts, shared).await.map(Self).map_err(|_| {
            shared.warnings.no_upgrade.log(NOT_A_WEBSOCKET);
            Failed::new(StatusCode::BAD_REQUEST, RefusalKind::Malformed, NOT_A_WEBSOCKET)
        })
    }
}

/// `POST /api/play`. A browser cannot read the answer to a failed handshake, so its page asks here
/// whether the origin was the cause. Only a POST is sure to carry the `Origin` header.
pub(super) async fn check_origin(visit: Visit) -> Result<StatusCode, Failed> {
    visit.check_origin().map(|()| StatusCode::NO_CONTENT)
}
