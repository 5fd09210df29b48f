//! The baseline: a server that only sends each message back, with the same socket settings as the
//! referee.

use axum::Router;
use axum::extract::ws::{WebSocket, WebSocketUpgrade};
use axum::routing::get;
use axum::serve::ListenerExt;

async fn echo(mut socket: WebSocket) {
    while let Some(Ok(message)) = socket.recv().await {
        if socket.send(message).await.is_err() {
            return;
        }
    }
}

pub(crate) fn serve() {
    let upgrade = async |request: WebSocketUpgrade| {
        request.read_buffer_size(1 << 10).write_buffer_size(4 << 10).on_upgrade(echo)
    };
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        println!(r#"{{"listen":"{}"}}"#, listener.local_addr().unwrap());
        let listener = listener.tap_io(|stream| stream.set_nodelay(true).unwrap());
        axum::serve(listener, Router::new().route("/api/play", get(upgrade))).await.unwrap();
    });
}
