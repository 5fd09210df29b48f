//! Accepting connections, and the routes.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use replay2048_report::json;
use rusqlite::Connection;
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::{Semaphore, oneshot};

use super::{Shared, socket};
use crate::protocol::{Refusal, RefusalKind, Reply};
use crate::store::contests::{self, Contest};
use crate::store::{Stored, attempts};
use crate::{Error, Link, limits};

const JSON: &str = "application/json";
const TEXT: &str = "text/plain; charset=utf-8";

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
    shared: Arc<Shared>,
    mut stop: oneshot::Receiver<()>,
) {
    let listener = TcpListener::from_std(listener).expect("it came from this runtime");
    let service = TowerToHyperService::new(routes().with_state(shared));
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(limits::GREETING).max_buf_size(16 << 10);
    let (room, mut was_failing) = (Arc::new(Semaphore::new(limits::OTHER_CONNECTIONS)), false);
    loop {
        let next = async { (room.clone().acquire_owned().await, listener.accept().await) };
        let (place, accepted) = tokio::select! { next = next => next, _ = &mut stop => return };
        let is_failing = accepted.is_err();
        match accepted {
            Ok((stream, _)) => {
                // A tile must not wait to share a packet.
                let _ = stream.set_nodelay(true);
                let serving =
                    http.serve_connection(TokioIo::new(stream), service.clone()).with_upgrades();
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

fn routes() -> Router<Arc<Shared>> {
    Router::new()
        .route("/", get(front_page))
        .route("/c/{name}", get(contest_page))
        .route("/api/play", get(socket::upgrade))
        .route("/api/contests/{name}", get(listing))
        .route("/api/contests/{name}/standings", get(standings))
        .route("/api/games/{file}", get(game))
}

fn respond(kind: &'static str, body: impl IntoResponse) -> Response {
    ([(header::CONTENT_TYPE, kind), (header::X_CONTENT_TYPE_OPTIONS, "nosniff")], body)
        .into_response()
}

/// A failed request, which is answered with the protocol's `error`.
struct Failed(StatusCode, Refusal);

impl Failed {
    fn no_contest() -> Self {
        Self(StatusCode::NOT_FOUND, RefusalKind::NoContest.saying("there is no such contest"))
    }

    fn unavailable() -> Self {
        Self(
            StatusCode::SERVICE_UNAVAILABLE,
            RefusalKind::Limit.saying("the referee cannot read its records now"),
        )
    }
}

impl IntoResponse for Failed {
    fn into_response(self) -> Response {
        (self.0, respond(JSON, json(&Reply::Error(self.1)))).into_response()
    }
}

impl Shared {
    async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> Stored<T> + Send + 'static,
    ) -> Result<T, Failed> {
        let db = self.reader.clone().lock_owned().await;
        let outcome = tokio::task::spawn_blocking(move || query(&db)).await;
        outcome.map_err(|_| Failed::unavailable())?.map_err(|fault| match Error::from(fault) {
            Error::NoContest(_) => Failed::no_contest(),
            _ => Failed::unavailable(),
        })
    }

    async fn contest(&self, name: &str) -> Result<Contest, Failed> {
        let name = name.parse().map_err(|_| Failed::no_contest())?;
        self.read(move |db| contests::named(db, name)).await
    }
}

async fn front_page(State(shared): State<Arc<Shared>>) -> Response {
    let words = format!(
        "This is a replay2048 referee, with the key {}.\n\nTo play, you need a contest's link:\n\n    \
         replay2048 play --contest LINK\n",
        shared.key
    );
    respond(TEXT, words)
}

async fn contest_page(
    State(shared): State<Arc<Shared>>,
    Path(name): Path<String>,
) -> Result<Response, Failed> {
    let listing = shared.contest(&name).await?.listing(shared.key);
    let terms = &listing.terms;
    let link =
        Link::new(shared.url.clone(), terms.name, (!terms.open_entry).then(|| "TOKEN".into()));
    let words = format!(
        "The 2048 contest {} is {}. It is {}, ranked by {}.\n\nTo play, give the whole link that you were sent:\n\n    \
         replay2048 play --contest '{link}'\n",
        terms.name,
        listing.phase,
        terms.variant(),
        terms.count.in_words()
    );
    Ok(respond(TEXT, words))
}

async fn listing(
    State(shared): State<Arc<Shared>>,
    Path(name): Path<String>,
) -> Result<Response, Failed> {
    Ok(respond(JSON, json(&shared.contest(&name).await?.listing(shared.key))))
}

async fn standings(
    State(shared): State<Arc<Shared>>,
    Path(name): Path<String>,
) -> Result<Response, Failed> {
    let rows = shared.reports.standings(shared.contest(&name).await?).await;
    Ok(respond(JSON, rows.ok_or_else(Failed::unavailable)?))
}

async fn game(
    State(shared): State<Arc<Shared>>,
    Path(file): Path<String>,
) -> Result<Response, Failed> {
    let missing = || {
        Failed(StatusCode::NOT_FOUND, RefusalKind::Malformed.saying("there is no such sealed game"))
    };
    let commitment =
        file.strip_suffix(".r2048").and_then(|digits| hex::FromHex::from_hex(digits).ok());
    let commitment = commitment.ok_or_else(missing)?;
    let replay =
        shared.read(move |db| attempts::sealed_game(db, &commitment)).await?.ok_or_else(missing)?;
    // It holds the secret, so a power cut must not be able to put the attempt under way again.
    if shared.disk.sync().await {
        Ok(respond("application/octet-stream", replay))
    } else {
        Err(Failed::unavailable())
    }
}
