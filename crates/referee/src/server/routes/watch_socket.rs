//! One watcher's WebSocket, which only sends.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::ws::{Message, WebSocket};
use axum::extract::{Path, State};

use axum::response::Response;
use futures_util::FutureExt;
use tokio::sync::watch;
use tokio::time::timeout;

use super::handshake::{Handshake, close_with};
use super::state::AppState;
use crate::limits;
use crate::server::failure::Failure;
use crate::server::services::spectators::{Spectators, View};

/// A watcher has nothing to say but pongs.
const MOST_READ_BYTES: usize = 256;

pub(super) async fn upgrade(
    State(state): State<Arc<AppState>>,
    Path(commitment): Path<String>,
    handshake: Handshake,
) -> Response {
    let handshake = handshake.buffer_sizes(MOST_READ_BYTES, 0).max_message_size(MOST_READ_BYTES);
    let spectators = state.services.spectators.clone();
    handshake.accept(Box::new(move |socket| {
        let task = spectators.runtime.spawn(serve(socket, spectators.clone(), commitment).boxed());
        // The task is awaited, so that the socket is counted for as long as it is open.
        task.map(drop).boxed()
    }))
}

async fn serve(mut socket: WebSocket, spectators: Arc<Spectators>, commitment: String) {
    let _place = match spectators.admit() {
        Ok(place) => place,
        Err(failure) => return close_with(&mut socket, failure.refusal).await,
    };
    let view = match hex::FromHex::from_hex(commitment) {
        Ok(commitment) => spectators.subscribe(commitment).await,
        Err(_) => Err(Failure::no_game()),
    };
    match view {
        Ok(view) => _ = send_on(&mut socket, view).await,
        Err(failure) => close_with(&mut socket, failure.refusal).await,
    }
}

/// `None` if the watcher has gone, or fallen silent.
async fn send_on(socket: &mut WebSocket, mut view: watch::Receiver<View>) -> Option<()> {
    let mut pings = tokio::time::interval(limits::SILENCE / 4);
    let (mut heard, mut sent) = (Instant::now(), None);
    pings.reset();
    view.mark_changed();
    loop {
        tokio::select! {
            changed = view.changed() => {
                changed.ok()?;
                let View { position, last_message } = view.borrow_and_update().clone();
                if let Some(position) = position.filter(|it| sent.as_ref() != Some(it)) {
                    send(socket, Message::Text(position.clone())).await?;
                    sent = Some(position);
                }
                if let Some(last_message) = last_message {
                    send(socket, Message::Text(last_message)).await?;
                    return send(socket, Message::Close(None)).await;
                }
            }
            message = socket.recv() => match message?.ok()? {
                Message::Text(_) | Message::Binary(_) => return None,
                Message::Ping(_) | Message::Pong(_) | Message::Close(_) => heard = Instant::now(),
            },
            _ = pings.tick() => {
                (heard.elapsed() < limits::SILENCE).then_some(())?;
                send(socket, Message::Ping(Default::default())).await?;
            }
        }
    }
}

async fn send(socket: &mut WebSocket, message: Message) -> Option<()> {
    timeout(limits::SILENCE, socket.send(message)).await.ok()?.ok()
}
