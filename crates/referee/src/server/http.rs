//! Accepting connections.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::Request;
use hyper::body::Incoming;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::{Semaphore, oneshot};

use crate::limits;

/// With a queue long enough for every player to reconnect at once.
pub(super) async fn listen(address: &str) -> io::Result<std::net::TcpListener> {
    let address = tokio::net::lookup_host(address).await?.next().ok_or(io::ErrorKind::NotFound)?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows, this would let another program take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(limits::OTHER_CONNECTIONS as u32)?.into_std()
}

pub(super) async fn accept(
    listener: std::net::TcpListener,
    routes: Router,
    mut stop: oneshot::Receiver<()>,
) {
    let listener = TcpListener::from_std(listener).expect("it came from this runtime");
    let routes = TowerToHyperService::new(routes);
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(limits::GREETING).max_buf_size(16 << 10);
    let (room, mut was_failing) = (Arc::new(Semaphore::new(limits::OTHER_CONNECTIONS)), false);
    loop {
        let next = async { (room.clone().acquire_owned().await, listener.accept().await) };
        let (place, accepted) = tokio::select! { next = next => next, _ = &mut stop => return };
        let is_failing = accepted.is_err();
        match accepted {
            Ok((stream, peer)) => {
                // A tile must not wait to share a packet.
                let _ = stream.set_nodelay(true);
                let routes = routes.clone();
                let service = service_fn(move |mut request: Request<Incoming>| {
                    request.extensions_mut().insert(peer.ip());
                    routes.call(request)
                });
                let serving = http.serve_connection(TokioIo::new(stream), service).with_upgrades();
                tokio::spawn(async move {
                    // This ends when the connection becomes a WebSocket, which has limits of its own.
                    let _ = tokio::time::timeout(5 * limits::SILENCE, serving).await;
                    drop(place);
                });
            }
            Err(error) => {
                if !was_failing {
                    tracing::warn!("a connection cannot be accepted: {error}");
                }
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        }
        was_failing = is_failing;
    }
}
