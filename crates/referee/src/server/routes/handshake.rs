//! Opening a WebSocket, and closing one with a refusal.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::FromRequestParts;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::Response;
use futures_util::future::BoxFuture;
use replay2048_contest::protocol::{Refusal, RefusalKind, Reply};
use tokio::time::timeout;

use super::context::RequestContext;
use super::state::AppState;
use crate::server::http_error::HttpError;
use crate::server::listener::Slot;

/// How long a refused socket stays open. Closing it with input unread resets the connection, which
/// could lose the last message.
pub(super) const LINGER: Duration = Duration::from_secs(1);
const NOT_A_WEBSOCKET: &str = "the request did not reach the referee as a WebSocket; a proxy in \
    front of it must use HTTP/1.1 and pass on the Upgrade and Connection headers";

/// What runs on an open WebSocket. It is boxed so that axum's upgrade is compiled once.
type Serve = Box<dyn FnOnce(WebSocket) -> BoxFuture<'static, ()> + Send>;

/// A request for a WebSocket. Any other request is logged, and refused with a message that names
/// the usual cause.
pub(super) struct Handshake {
    upgrade: WebSocketUpgrade,
    state: Arc<AppState>,
    http_slot: Option<Slot>,
}

impl FromRequestParts<Arc<AppState>> for Handshake {
    type Rejection = HttpError;

    async fn from_request_parts(
        parts: &mut Parts,
        state: &Arc<AppState>,
    ) -> Result<Self, HttpError> {
        let Ok(upgrade) = WebSocketUpgrade::from_request_parts(parts, state).await else {
            state.warnings.no_upgrade.log(NOT_A_WEBSOCKET);
            return Err(HttpError::new(
                StatusCode::BAD_REQUEST,
                RefusalKind::Malformed,
                NOT_A_WEBSOCKET,
            ));
        };
        Ok(Self { upgrade, state: state.clone(), http_slot: parts.extensions.remove() })
    }
}

impl Handshake {
    pub(super) fn buffer_sizes(self, read: usize, write: usize) -> Self {
        Self { upgrade: self.upgrade.read_buffer_size(read).write_buffer_size(write), ..self }
    }

    pub(super) fn max_message_size(self, bytes: usize) -> Self {
        Self { upgrade: self.upgrade.max_frame_size(bytes).max_message_size(bytes), ..self }
    }

    /// Opens the WebSocket, and gives it to `serve` if the server has room for another.
    pub(super) fn accept(self, serve: Serve) -> Response {
        let Self { upgrade, state, http_slot } = self;
        upgrade.on_upgrade(async move |socket| match state.permits.websockets.try_acquire() {
            Ok(_permit) => {
                drop(http_slot);
                serve(socket).await;
            }
            // While it is being refused, it still counts as an HTTP connection.
            Err(_) => {
                state.warnings.full.log("a player or watcher was refused: the server is full");
                refuse(socket).await;
            }
        })
    }
}

/// Tells a client that the server is full. The refusal is sent inside the WebSocket, where a
/// browser can read it.
pub(super) async fn refuse(mut socket: WebSocket) {
    close_with(&mut socket, HttpError::full().refusal).await;
    // Closing with a `hello` unread resets the connection, which could lose the refusal.
    let _ = timeout(LINGER, async { while let Some(Ok(_)) = socket.recv().await {} }).await;
}

pub(super) async fn close_with(socket: &mut WebSocket, refusal: Refusal) {
    let closing = async {
        socket.send(text(&Reply::Error(refusal))).await?;
        socket.send(Message::Close(None)).await
    };
    let _ = timeout(LINGER, closing).await;
}

pub(super) fn text(reply: &Reply) -> Message {
    Message::text(replay2048_record::text::json(reply))
}

/// `POST /api/play`. A browser cannot read the answer to a failed handshake, so its page asks here
/// whether the origin was the cause. Only a POST is sure to carry the `Origin` header.
pub(super) async fn check_origin(context: RequestContext) -> Result<StatusCode, HttpError> {
    context.check_origin().map(|()| StatusCode::NO_CONTENT)
}
