//! The site's load: watchers, and a visitor who uploads long games and asks for their pages.

use std::io::{Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use futures_util::StreamExt;
use replay2048_core::{Direction, Game, Log, Variant};
use replay2048_record::{Coding, Replay};
use tokio::net::TcpStream;
use tungstenite::protocol::WebSocketConfig;

/// The length of an uploaded game, which is enough for its review to outlast the measurement.
const UPLOADED_MOVES: usize = 50_000;
const UPLOADS: u64 = 8;

fn request(address: &str, line: &str, body: &[u8]) -> Vec<u8> {
    let mut stream = std::net::TcpStream::connect(address).unwrap();
    let head =
        format!("{line} HTTP/1.0\r\nAccept-Encoding: gzip\r\nContent-Length: {}", body.len());
    stream.write_all(&[head.as_bytes(), b"\r\n\r\n", body].concat()).unwrap();
    let mut response = Vec::new();
    stream.read_to_end(&mut response).unwrap();
    assert!(response.starts_with(b"HTTP/1.0 20"), "{line} failed");
    response
}

fn long_game(seed: u64) -> Replay {
    let variant = Variant::new("8x8".parse().unwrap(), Default::default());
    let (mut game, mut log) = (Game::new(variant, seed), Log::seeded(variant, seed));
    for direction in Direction::ALL.into_iter().cycle().take(UPLOADED_MOVES) {
        if let Ok(turn) = game.play(direction) {
            log.push(direction, turn.spawn);
        }
    }
    Replay::new(log).unwrap()
}

/// Uploads long games, and then requests their reviews and pages until `is_done`. Returns the
/// number of pages.
pub(crate) fn browse(address: &str, is_done: &AtomicBool) -> usize {
    let mut pages = vec!["/".to_owned(), "/contests".to_owned(), "/c/cup".to_owned()];
    for replay in (0..UPLOADS).map(long_game) {
        request(address, "POST /api/replays", &replay.to_binary(Coding::Plain));
        // A review is dropped unless it is asked for again and again.
        pages.extend(["/g/", "/api/reviews/"].map(|route| format!("{route}{}", replay.id())));
    }
    let pages = pages.iter().cycle().take_while(|_| !is_done.load(Ordering::Relaxed));
    pages.map(|page| request(address, &format!("GET {page}"), b"")).count()
}

/// Watches a game until it ends, and counts the messages. Unless `is_reading`, it connects but
/// reads nothing.
pub(crate) async fn watch(
    address: String,
    commitment: [u8; 32],
    is_reading: bool,
    received: Arc<AtomicUsize>,
) {
    let url = format!("ws://{address}/api/watch/{}", hex::encode(commitment));
    let config = Some(WebSocketConfig::default().read_buffer_size(1 << 10));
    let stream = TcpStream::connect(address).await.unwrap();
    let opened = tokio_tungstenite::client_async_with_config(url, stream, config).await;
    let mut socket = opened.unwrap().0;
    if !is_reading {
        return tokio::time::sleep(Duration::from_secs(60)).await;
    }
    while let Some(Ok(_)) = socket.next().await {
        received.fetch_add(1, Ordering::Relaxed);
    }
}
