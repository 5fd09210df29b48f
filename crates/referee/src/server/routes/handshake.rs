//! The start of a WebSocket, and saying why it cannot start.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::extract::ws::{WebSocket, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::Response;
use replay2048_contest::protocol::RefusalKind;
use tokio::time::timeout;

use super::context::RequestContext;
use crate::server::failure::Failure;
use crate::server::listener::Slot;
use crate::server::routes::play_socket::{LINGER, say_last};
use crate::server::routes::state::AppState;

const NOT_A_WEBSOCKET: &str = "the request did not reach the referee as a WebSocket; a proxy in \
    front of it must use HTTP/1.1 and pass on the Upgrade and Connection headers";

/// A request for a WebSocket. Any other request is refused with the usual cause, and logged.
pub(crate) struct Handshake {
    upgrade: WebSocketUpgrade,
    shared: Arc<AppState>,
    http_slot: Option<Slot>,
}

impl FromRequestParts<Arc<AppState>> for Handshake {
    type Rejection = Failure;

    async fn from_request_parts(
        parts: &mut Parts,
        shared: &Arc<AppState>,
    ) -> Result<Self, Failure> {
        let Ok(upgrade) = WebSocketUpgrade::from_request_parts(parts, shared).await else {
            shared.warnings.no_upgrade.log(NOT_A_WEBSOCKET);
            return Err(Failure::new(
                StatusCode::BAD_REQUEST,
                RefusalKind::Malformed,
                NOT_A_WEBSOCKET,
            ));
        };
        Ok(Self { upgrade, shared: shared.clone(), http_slot: parts.extensions.remove() })
    }
}

impl Handshake {
    pub(crate) fn buffer_sizes(self, read: usize, write: usize) -> Self {
        Self { upgrade: self.upgrade.read_buffer_size(read).write_buffer_size(write), ..self }
    }

    pub(crate) fn max_message_size(self, bytes: usize) -> Self {
        Self { upgrade: self.upgrade.max_frame_size(bytes).max_message_size(bytes), ..self }
    }

    /// Opens the WebSocket, and gives it to `serve` if the server has room for another.
    pub(crate) fn accept<F: Future<Output = ()> + Send>(
        self,
        serve: impl FnOnce(WebSocket) -> F + Send + 'static,
    ) -> Response {
        let Self { upgrade, shared, http_slot } = self;
        upgrade.on_upgrade(async move |socket| match shared.websockets.try_acquire() {
            Ok(_permit) => {
                drop(http_slot);
                serve(socket).await;
            }
            // It still counts as an HTTP connection meanwhile.
            Err(_) => {
                shared.warnings.full.log("a player or watcher was refused: the server is full");
                refuse(socket).await;
            }
        })
    }
}

/// The refusal goes inside the WebSocket, where a browser can read it.
async fn refuse(mut socket: WebSocket) {
    say_last(&mut socket, Failure::full().refusal).await;
    // Closing with a `hello` unread could destroy the refusal on its way.
    let _ = timeout(LINGER, async { while let Some(Ok(_)) = socket.recv().await {} }).await;
}

/// `POST /api/play`. A browser cannot read the answer to a failed handshake, so its page asks here
/// whether the origin was the cause. Only a POST is sure to carry the `Origin` header.
pub(super) async fn check_origin(context: RequestContext) -> Result<StatusCode, Failure> {
    context.check_origin().map(|()| StatusCode::NO_CONTENT)
}
