//! The referee's server, and its site.
//!
//! Sockets only carry messages. One thread, the `writer`, makes every decision and every write. It
//! commits many players' moves to disk together (a group commit) before it answers any of them.
//! Standings, pages, uploads, reviews and watchers have threads of lower priority.
//!
//! Each layer uses only those below it:
//!
//! | Layer | Job |
//! |---|---|
//! | `routes` | a handler for each path, and the WebSockets |
//! | `services` | caches, queues and background tasks |
//! | `writer`, `reader`, `worker` | access to the database, and threads for slow work |
//! | `listener`, `capacity`, `clock`, `http_error`, `rate_limit`, `warnings` | connections, the time, and errors |

mod capacity;
mod clock;
mod http_error;
mod listener;
mod rate_limit;
mod reader;
mod routes;
mod services;
mod warnings;
mod worker;
mod writer;

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use futures_util::FutureExt;
use replay2048_contest::BaseUrl;
use replay2048_record::seal::RefereeKey;
use tokio::sync::oneshot;

use self::capacity::Capacity;
use self::clock::StableClock;
pub use self::clock::{Clock, SystemClock};
use self::reader::Reader;
use self::routes::{AppState, Permits};
use self::services::{Services, Setup};
use self::warnings::Warnings;
use self::worker::{Priority, Workers, spawn_thread};
use self::writer::{Checkpoints, Writer, WriterHandle};
use crate::store::lock::ServerLock;
use crate::{Error, Referee, Settings};

/// A server that is listening, and holds the lock on its data folder.
#[derive(Debug)]
pub struct Server {
    referee: Referee,
    listener: TcpListener,
    address: SocketAddr,
    url: BaseUrl,
    public_url: Option<BaseUrl>,
    public_defaults: Settings,
    upload_room: u64,
    run: i64,
    runtime: tokio::runtime::Runtime,
    clock: Box<dyn Clock>,
    lock: ServerLock,
}

impl Server {
    /// The bytes that uploads may take up, unless [set](Server::with_upload_room).
    pub const DEFAULT_UPLOAD_ROOM: u64 = 1000 << 20;

    /// Listens on an address such as `127.0.0.1:2048`. Port 0 picks a free one.
    ///
    /// `public_url` is where players reach the server, if that is not the address itself. It is
    /// stored, in place of the last [`Referee::public_url`].
    pub fn bind(
        referee: Referee,
        listen: &str,
        public_url: Option<BaseUrl>,
    ) -> Result<Self, Error> {
        let mut lock = ServerLock::take(&referee.folder.path)?;
        // One core is left for the writer.
        let workers = thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        let runtime =
            runtime.worker_threads(workers).enable_all().build().map_err(Error::system)?;
        let bound = runtime
            .block_on(listener::listen(listen))
            .and_then(|socket| Ok((socket.local_addr()?, socket)));
        let (address, listener) =
            bound.map_err(|cause| Error::Listen { address: listen.to_owned(), cause })?;
        let url = public_url.clone().unwrap_or_else(|| url_of(address));
        let is_public = public_url.is_some() || !address.ip().to_canonical().is_loopback();
        let (run, public_defaults) = referee.db.transaction(|tx| {
            let defaults = if is_public { tx.take_public_defaults()? } else { Settings::default() };
            Ok((tx.start_run(&url, public_url.as_ref())?, defaults))
        })?;
        lock.record_run(run)?;
        Ok(Self {
            referee,
            listener,
            address,
            url,
            public_url,
            public_defaults,
            upload_room: Self::DEFAULT_UPLOAD_ROOM,
            run,
            runtime,
            clock: Box::new(SystemClock),
            lock,
        })
    }

    /// Sets the total bytes that uploads may take up. With 0, the server accepts no uploads, but
    /// still shows those that it has.
    #[must_use]
    pub fn with_upload_room(self, bytes: u64) -> Self {
        Self { upload_room: bytes, ..self }
    }

    /// Reads the time from `clock`, in place of the [`SystemClock`].
    #[must_use]
    pub fn with_clock(self, clock: impl Clock + 'static) -> Self {
        Self { clock: Box::new(clock), ..self }
    }

    /// The data folder that it serves.
    pub fn referee(&self) -> &Referee {
        &self.referee
    }

    /// The address that the server listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The URL at which players reach the server.
    pub fn url(&self) -> &BaseUrl {
        &self.url
    }

    /// What was set just now to keep strangers out, because the server is public for the first time and the
    /// organiser had not said.
    pub fn public_defaults(&self) -> &Settings {
        &self.public_defaults
    }

    /// The public key that verifies the server's seals.
    pub fn key(&self) -> RefereeKey {
        self.referee.key()
    }

    /// Serves until `wait_for_stop` returns, which runs on a thread of its own. Requests that are
    /// under way then have a few seconds to finish.
    ///
    /// Every change is on disk before it is answered. If an fsync fails, the server stops.
    pub fn run(self, wait_for_stop: impl FnOnce() + Send + 'static) -> Result<(), Error> {
        // Without the box, each caller's crate would compile the whole generic server again.
        self.run_boxed(Box::new(wait_for_stop))
    }

    fn run_boxed(self, wait_for_stop: Box<dyn FnOnce() + Send>) -> Result<(), Error> {
        let capacity = Capacity::of_this_process();
        let Self { referee: Referee { folder, db }, listener, run, runtime, mut lock, .. } = self;
        drop(db);
        let clock = Arc::new(StableClock::new(self.clock));
        let (handle, jobs) = WriterHandle::new();
        let reader = Reader::new(folder.connect_for_server()?);
        let workers = Workers::start()?;
        let watchers = watchers_runtime()?;
        let services = Services::start(&Setup {
            folder: &folder,
            clock: &clock,
            reader: &reader,
            writer: &handle,
            workers: &workers,
            runtime: runtime.handle(),
            watchers_runtime: watchers.handle(),
            max_watchers: capacity.watchers,
            upload_room: self.upload_room,
        })?;
        let state = Arc::new(AppState {
            url: self.url,
            public_url: self.public_url,
            signer: folder.signer.clone(),
            clock: clock.clone(),
            reader,
            writer: handle.clone(),
            workers,
            services,
            permits: Permits::new(capacity.websockets),
            warnings: Warnings::default(),
        });

        let (stop, stopped) = oneshot::channel();
        spawn_thread("stop", move || {
            wait_for_stop();
            let _ = stop.send(());
        })?;
        let checkpoints = Checkpoints::start(folder.connect_for_server()?, handle.clone())?;
        let writer =
            Writer::new(folder.connect_for_server()?, folder.signer.clone(), clock.clone(), run)?;
        let routers = routes::routers(state.clone());
        let serving = async move {
            listener::serve(listener, routers, capacity.http, stopped).await;
            // The writer stops last, since a request under way may have something to write.
            handle.stop();
        };
        runtime.spawn(serving.boxed());
        let outcome = writer.run(jobs).and(checkpoints.stop());

        state.services.stop();
        state.reader.close();
        watchers.shutdown_background();
        runtime.shutdown_timeout(Duration::from_secs(1));
        outcome?;
        lock.record_run(folder.end_run(clock.now())?)
    }
}

fn watchers_runtime() -> Result<tokio::runtime::Runtime, Error> {
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    runtime.worker_threads(1).thread_name("watchers").on_thread_start(|| Priority::Reading.apply());
    runtime.enable_time().build().map_err(Error::system)
}

fn url_of(mut address: SocketAddr) -> BaseUrl {
    if address.ip().is_unspecified() {
        address.set_ip(std::net::Ipv4Addr::LOCALHOST.into());
    }
    format!("http://{address}").parse().expect("an address makes a URL")
}
