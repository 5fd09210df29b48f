//! Accepting HTTP connections, and ending them without cutting a request short.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::capacity::REFUSALS;

use super::warnings::Warning;
use crate::limits;

/// A connection of this age accepts no more requests.
const MAX_AGE: Duration = Duration::from_secs(300);
/// How long a retired connection has to finish its last request. Only a client that has stopped
/// reading needs so long.
const LAST_REQUEST_TIMEOUT: Duration = Duration::from_secs(300);
/// A younger connection is not closed to make room, since its first request may be on the way.
const MIN_AGE: Duration = Duration::from_secs(1);
/// How long a new connection waits for a free slot. Idle connections will have closed by then.
const SLOT_TIMEOUT: Duration = Duration::from_secs(2);
/// How long a refused connection has to send its request and read the response.
pub(crate) const REFUSAL_TIMEOUT: Duration = Duration::from_secs(1);
/// How long requests under way have to finish at shutdown. Docker kills a process 10 seconds after
/// asking it to stop.
const STOP_GRACE: Duration = Duration::from_secs(5);

/// Binds a listening socket, with a backlog long enough for every player to reconnect at once.
pub(crate) async fn listen(address: &str) -> io::Result<std::net::TcpListener> {
    let address = tokio::net::lookup_host(address).await?.next().ok_or(io::ErrorKind::NotFound)?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows, this would let another program take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(limits::OTHER_CONNECTIONS as u32)?.into_std()
}

pub(crate) struct Routers {
    pub(crate) normal: Router,
    /// The router for connections that find the server full. It must answer within
    /// [`REFUSAL_TIMEOUT`].
    pub(crate) when_full: Router,
}

/// Serves up to `max` connections at once, until `stop` completes. It returns when the requests
/// that were then under way have been answered, or have timed out. WebSockets outlive it.
pub(crate) async fn serve(
    listener: std::net::TcpListener,
    routers: Routers,
    max: usize,
    stop: impl Future,
) {
    let listener = TcpListener::from_std(listener).expect("it came from this runtime");
    let (state, mut connections) = (watch::Sender::new(State::Normal), JoinSet::new());
    tokio::select! {
        () = accept(listener, routers, max, &state, &mut connections) => {}
        _ = stop => {}
    }
    state.send_replace(State::Stopping);
    let _ = timeout(STOP_GRACE, async { while connections.join_next().await.is_some() {} }).await;
    connections.shutdown().await;
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Normal,
    /// A new connection found no free slot, so idle connections should close.
    Crowded,
    Stopping,
}

/// Counts one HTTP connection, until the last clone is dropped. Each request carries one.
#[derive(Clone)]
pub(crate) struct Slot {
    _permit: Arc<OwnedSemaphorePermit>,
}

/// A fixed number of connection slots.
struct SlotPool {
    permits: Arc<Semaphore>,
    max_wait: Duration,
    was_full: bool,
}

impl SlotPool {
    fn new(size: usize, max_wait: Duration) -> Self {
        Self { permits: Semaphore::new(size).into(), max_wait, was_full: false }
    }

    fn is_full(&self) -> bool {
        self.permits.available_permits() == 0
    }

    /// Takes a slot, waiting a while if none is free. After one wait has timed out, later calls do
    /// not wait until a slot has been free again, so that a backlog is refused quickly.
    async fn take(&mut self) -> Option<Slot> {
        let permits = self.permits.clone();
        let permit = if self.was_full {
            permits.try_acquire_owned().ok()
        } else {
            timeout(self.max_wait, permits.acquire_owned()).await.ok().and_then(Result::ok)
        };
        self.was_full = permit.is_none();
        permit.map(|permit| Slot { _permit: permit.into() })
    }
}

async fn accept(
    listener: TcpListener,
    routers: Routers,
    max: usize,
    state: &watch::Sender<State>,
    connections: &mut JoinSet<()>,
) {
    let (mut served, mut refused) =
        (SlotPool::new(max, SLOT_TIMEOUT), SlotPool::new(REFUSALS, REFUSAL_TIMEOUT));
    let warning = Warning::default();
    let set_state = |new| state.send_if_modified(|old| std::mem::replace(old, new) != new);
    loop {
        let stream = match listener.accept().await {
            Ok((stream, _)) => stream,
            Err(error) => {
                warning.log(format_args!("a connection cannot be accepted: {error}"));
                sleep(Duration::from_millis(50)).await;
                continue;
            }
        };
        while connections.try_join_next().is_some() {}
        if served.is_full() {
            set_state(State::Crowded);
        }
        if let Some(slot) = served.take().await {
            set_state(State::Normal);
            let retire = time_to_retire(state.subscribe()).boxed();
            connections
                .spawn(serve_connection(stream, routers.normal.clone(), slot, retire).boxed());
        } else {
            warning.log(format_args!("a request was refused: all {max} HTTP connections are busy"));
            // If there is no slot even for a refusal, the connection is just closed.
            if let Some(slot) = refused.take().await {
                let refusing = serve_connection(
                    stream,
                    routers.when_full.clone(),
                    slot,
                    sleep(REFUSAL_TIMEOUT).boxed(),
                );
                connections.spawn(
                    async { timeout(REFUSAL_TIMEOUT, refusing).await.unwrap_or(()) }.boxed(),
                );
            }
        }
    }
}

/// Returns when a connection should take no more requests.
async fn time_to_retire(mut state: watch::Receiver<State>) {
    if timeout(MIN_AGE, state.wait_for(|&state| state == State::Stopping)).await.is_err() {
        let _ = timeout(MAX_AGE - MIN_AGE, state.wait_for(|&state| state != State::Normal)).await;
    }
}

/// Serves one connection. Once `retire` completes, an idle connection closes at once, and a busy
/// one closes after its response. This also returns when the connection becomes a WebSocket, which
/// has limits of its own.
///
/// It is not generic, since each instance would compile all of hyper's server again.
async fn serve_connection(
    stream: TcpStream,
    routes: Router,
    slot: Slot,
    retire: BoxFuture<'static, ()>,
) {
    let Ok(peer) = stream.peer_addr() else { return };
    // Nagle's algorithm would delay each tile while it waits for more data.
    let _ = stream.set_nodelay(true);
    let routes = TowerToHyperService::new(routes);
    let service = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(peer.ip());
        request.extensions_mut().insert(slot.clone());
        routes.call(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(limits::HELLO_TIMEOUT).max_buf_size(16 << 10);
    let connection = http.serve_connection(TokioIo::new(stream), service).with_upgrades();
    tokio::pin!(connection);
    tokio::select! {
        biased;
        _ = &mut connection => return,
        _ = retire => connection.as_mut().graceful_shutdown(),
    }
    let _ = timeout(LAST_REQUEST_TIMEOUT, connection).await;
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};

    use axum::routing::post;
    use tokio::sync::oneshot;

    use super::*;

    #[tokio::test(flavor = "multi_thread", worker_threads = 1)]
    async fn a_connection_that_retires_in_mid_request_answers_it_and_then_closes() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut client = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let (stream, _) = listener.accept().await.unwrap();
        let echo = Router::new().route("/", post(|body: String| async { body }));
        let slot = SlotPool::new(1, REFUSAL_TIMEOUT).take().await.unwrap();
        let (retire, retired) = oneshot::channel::<()>();
        let (has_retired, wait_until_retired) = oneshot::channel();
        let retiring = async {
            let _ = retired.await;
            has_retired.send(()).unwrap();
        };
        tokio::spawn(serve_connection(stream, echo, slot, retiring.boxed()));

        let head = "POST / HTTP/1.1\r\nContent-Length: 4\r\nExpect: 100-continue\r\n\r\n";
        client.write_all(head.as_bytes()).unwrap();
        client.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
        drop(retire);
        wait_until_retired.await.unwrap();
        client.write_all(b"LDRU").unwrap();
        let answer = io::read_to_string(client).unwrap();
        assert!(answer.starts_with("HTTP/1.1 200") && answer.ends_with("LDRU"), "{answer}");
        assert!(answer.contains("connection: close"), "{answer}");
    }
}
