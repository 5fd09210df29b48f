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
use crate::server::failure::Failure;
use crate::server::listener::Slot;

/// Closing at once, with input unread, could destroy the last message on its way.
pub(super) const LINGER: Duration = Duration::from_secs(1);
const NOT_A_WEBSOCKET: &str = "the request did not reach the referee as a WebSocket; a proxy in \
    front of it must use HTTP/1.1 and pass on the Upgrade and Connection headers";

/// What runs on an open WebSocket. It is boxed so that axum's upgrade is compiled once.
type Serve = Box<dyn FnOnce(WebSocket) -> BoxFuture<'static, ()> + Send>;

/// A request for a WebSocket. Any other request is refused with the usual cause, and logged.
pub(super) struct Handshake {
    upgrade: WebSocketUpgrade,
    state: Arc<AppState>,
    http_slot: Option<Slot>,
}

impl FromRequestParts<Arc<AppState>> for Handshake {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &Arc<AppState>) -> Result<Self, Failure> {
        let Ok(upgrade) = WebSocketUpgrade::from_request_parts(parts, state).await else {
            state.warnings.no_upgrade.log(NOT_A_WEBSOCKET);
            return Err(Failure::new(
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
            // It still counts as an HTTP connection meanwhile.
            Err(_) => {
                state.warnings.full.log("a player or watcher was refused: the server is full");
                refuse(socket).await;
            }
        })
    }
}

/// The refusal goes inside the WebSocket, where a browser can read it.
async fn refuse(mut socket: WebSocket) {
    close_with(&mut socket, Failure::full().refusal).await;
    // Closing with a `hello` unread could destroy the refusal on its way.
    let _ = timeout(LINGER, async { while let Some(Ok(_)) = socket.recv().await {} }).await;
}

pub(super) async fn close_with(socket: &mut WebSocket, refusal: Refusal) {
    let words = async {
        socket.send(text(&Reply::Error(refusal))).await?;
        socket.send(Message::Close(None)).await
    };
    let _ = timeout(LINGER, words).await;
}

pub(super) fn text(reply: &Reply) -> Message {
    Message::text(replay2048_record::text::json(reply))
}

/// `POST /api/play`. A browser cannot read the answer to a failed handshake, so its page asks here
/// whether the origin was the cause. Only a POST is sure to carry the `Origin` header.
pub(super) async fn check_origin(context: RequestContext) -> Result<StatusCode, Failure> {
    context.check_origin().map(|()| StatusCode::NO_CONTENT)
}
