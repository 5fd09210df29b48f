//! One watcher's WebSocket, which only sends.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::ws::{Message, WebSocket};
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::Response;
use tokio::sync::watch;
use tokio::time::timeout;

use super::Screen;
use crate::limits;
use crate::server::failure::Failure;
use crate::server::routes::Handshake;
use crate::server::routes::play_socket::say_last;
use crate::server::routes::state::AppState;

/// A watcher has nothing to say but pongs.
const MOST_READ_BYTES: usize = 256;

pub(crate) async fn upgrade(
    State(shared): State<Arc<AppState>>,
    Path(commitment): Path<String>,
    handshake: Handshake,
) -> Response {
    let handshake = handshake.buffer_sizes(MOST_READ_BYTES, 0).max_message_size(MOST_READ_BYTES);
    handshake.accept(|socket| async move {
        // Awaited, so that the socket is counted for as long as it is open.
        let _ = shared.spectators.runtime.spawn(serve(socket, shared.clone(), commitment)).await;
    })
}

async fn serve(mut socket: WebSocket, shared: Arc<AppState>, commitment: String) {
    let full = "too many are watching; try again soon";
    let place = shared.spectators.places.clone().try_acquire_owned();
    let admitted = match &place {
        Ok(_) => admit(&shared, &commitment).await,
        Err(_) => Err(Failure::over_limit(StatusCode::SERVICE_UNAVAILABLE, full)),
    };
    match admitted {
        Ok(commitment) => drop(send_on(&mut socket, super::subscribe(&shared, commitment)).await),
        Err(failed) => say_last(&mut socket, failed.refusal).await,
    }
}

async fn admit(shared: &AppState, commitment: &str) -> Result<[u8; 32], Failure> {
    let commitment = hex::FromHex::from_hex(commitment).map_err(|_| Failure::no_game())?;
    super::watchable(shared, commitment).await.map(|_| commitment)
}

/// `None` if the watcher has gone, or fallen silent.
async fn send_on(socket: &mut WebSocket, mut screen: watch::Receiver<Screen>) -> Option<()> {
    let mut pings = tokio::time::interval(limits::SILENCE / 4);
    let (mut heard, mut sent) = (Instant::now(), None);
    pings.reset();
    screen.mark_changed();
    loop {
        tokio::select! {
            changed = screen.changed() => {
                changed.ok()?;
                let Screen { position, last_word } = screen.borrow_and_update().clone();
                if let Some(position) = position.filter(|it| sent.as_ref() != Some(it)) {
                    send(socket, Message::Text(position.clone())).await?;
                    sent = Some(position);
                }
                if let Some(last_word) = last_word {
                    send(socket, Message::Text(last_word)).await?;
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
