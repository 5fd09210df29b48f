//! One watcher's WebSocket, which only sends.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::Path;
use axum::extract::ws::{Message, WebSocket};
use axum::response::Response;
use futures_util::FutureExt;
use tokio::sync::watch;
use tokio::time::timeout;

use super::context::RequestContext;
use super::handshake::{Handshake, close_with};
use crate::limits;
use crate::server::services::spectators::{Frame, View};

/// A watcher sends only control frames, which are small.
const MAX_READ_BYTES: usize = 256;
/// A position is sent again after this long, since a page cannot see pings.
const HEARTBEAT: Duration = Duration::from_secs(10);

pub(super) async fn upgrade(
    context: RequestContext,
    Path(commitment): Path<String>,
    handshake: Handshake,
) -> Response {
    let handshake = handshake.buffer_sizes(MAX_READ_BYTES, 0).max_message_size(MAX_READ_BYTES);
    let runtime = context.state.services.spectators.runtime.clone();
    handshake.accept(Box::new(move |socket| {
        // The task is awaited, so that the socket is counted for as long as it is open.
        runtime.spawn(serve(socket, context, commitment).boxed()).map(drop).boxed()
    }))
}

async fn serve(mut socket: WebSocket, context: RequestContext, commitment: String) {
    let spectators = &context.state.services.spectators;
    let _permit = match spectators.admit() {
        Ok(permit) => permit,
        Err(error) => return close_with(&mut socket, error.refusal).await,
    };
    let view = async { spectators.subscribe(context.attempt(&commitment).await?.0).await };
    match view.await {
        Ok(view) => _ = send_positions(&mut socket, view).await,
        Err(error) => close_with(&mut socket, error.refusal).await,
    }
}

/// Sends positions until the game ends. Returns `None` if the watcher has disconnected or stopped
/// answering pings.
async fn send_positions(socket: &mut WebSocket, mut view: watch::Receiver<View>) -> Option<()> {
    let mut pings = tokio::time::interval(limits::IDLE_TIMEOUT / 4);
    let mut heartbeats = tokio::time::interval(HEARTBEAT);
    let (mut last_received, mut sent) = (Instant::now(), None::<Arc<Frame>>);
    pings.reset();
    view.mark_changed();
    loop {
        tokio::select! {
            changed = view.changed() => {
                changed.ok()?;
                let View { position, last_message } = view.borrow_and_update().clone();
                let is_sent = |frame: &Arc<Frame>| sent.as_ref().is_some_and(|sent| Arc::ptr_eq(sent, frame));
                if let Some(frame) = position.filter(|frame| !is_sent(frame)) {
                    send(socket, Message::Text(frame.message(last_message.is_none()))).await?;
                    heartbeats.reset();
                    sent = Some(frame);
                }
                if let Some(last_message) = last_message {
                    send(socket, Message::Text(last_message)).await?;
                    return send(socket, Message::Close(None)).await;
                }
            }
            message = socket.recv() => match message?.ok()? {
                Message::Text(_) | Message::Binary(_) => return None,
                Message::Ping(_) | Message::Pong(_) | Message::Close(_) => last_received = Instant::now(),
            },
            _ = heartbeats.tick() => if let Some(frame) = &sent {
                send(socket, Message::Text(frame.message(true))).await?;
            },
            _ = pings.tick() => {
                if last_received.elapsed() >= limits::IDLE_TIMEOUT { return None; }
                send(socket, Message::Ping(Default::default())).await?;
            }
        }
    }
}

async fn send(socket: &mut WebSocket, message: Message) -> Option<()> {
    timeout(limits::IDLE_TIMEOUT, socket.send(message)).await.ok()?.ok()
}
