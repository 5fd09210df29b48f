//! The referee's server, and its site.
//!
//! Sockets only carry messages. One thread, the `writer`, makes every decision and every write, and
//! gets many players' moves onto the disk together before any of them is answered.
//! Standings, pages, uploads, reviews and watchers have threads of lower priority.

mod allowance;
mod capacity;
mod clock;
mod failure;
mod listener;
mod routes;
mod services;
mod warnings;
mod worker;
mod writer;

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use replay2048_record::Moment;
use replay2048_record::seal::RefereeKey;
use tokio::sync::{Mutex, Semaphore, oneshot};

use self::capacity::Capacity;
use self::clock::WallClock;
pub(crate) use self::services::active_players::Playing;
use self::writer::checkpoints::Checkpoints;
use self::writer::{Job, Writer};
use replay2048_contest::BaseUrl;

use self::routes::state::AppState;
use self::services::{flagging, reviews, spectators, standings, uploads};
use self::worker::{Priority, Worker};
use crate::store::lock::ServerLock;
use crate::{Error, Referee, limits, store};

/// A server that is listening, and has its data folder to itself.
#[derive(Debug)]
pub struct Server {
    referee: Referee,
    listener: TcpListener,
    address: SocketAddr,
    url: BaseUrl,
    public_url: Option<BaseUrl>,
    upload_room: u64,
    run: i64,
    runtime: tokio::runtime::Runtime,
    clock: WallClock,
    lock: ServerLock,
}

impl Server {
    /// The bytes that uploads may take up, unless [set](Server::with_upload_room).
    pub const DEFAULT_UPLOAD_ROOM: u64 = 1000 << 20;

    /// Listens on an address such as `127.0.0.1:2048`. Port 0 picks a free one.
    ///
    /// `public_url` is where players reach it, if that is not the address itself. It is stored,
    /// in place of the last [`Referee::public_url`].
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
        let bound =
            runtime.block_on(listener::listen(listen)).and_then(|it| Ok((it.local_addr()?, it)));
        let (address, listener) =
            bound.map_err(|cause| Error::Listen { address: listen.to_owned(), cause })?;
        let url = public_url.clone().unwrap_or_else(|| url_of(address));
        let run = store::start_run(&referee.db, &url, public_url.as_ref())?;
        lock.note_run(run)?;
        Ok(Self {
            referee,
            listener,
            address,
            url,
            public_url,
            upload_room: Self::DEFAULT_UPLOAD_ROOM,
            run,
            runtime,
            clock: WallClock::new(Box::new(Moment::now)),
            lock,
        })
    }

    /// Sets the bytes that uploads may take up in all. With 0 it takes none, but still shows those
    /// that it has.
    #[must_use]
    pub fn with_upload_room(self, bytes: u64) -> Self {
        Self { upload_room: bytes, ..self }
    }

    /// Reads the time from `clock`, in place of the system's clock.
    #[must_use]
    pub fn with_clock(self, clock: impl Fn() -> Moment + Send + Sync + 'static) -> Self {
        Self { clock: WallClock::new(Box::new(clock)), ..self }
    }

    /// The address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Where players reach it.
    pub fn url(&self) -> &BaseUrl {
        &self.url
    }

    /// The public key that it seals with.
    pub fn key(&self) -> RefereeKey {
        self.referee.key()
    }

    /// Serves until `wait_for_stop`, which is given a thread of its own, returns. Requests that are
    /// under way then have a few seconds to finish.
    ///
    /// Whatever it answers is on disk first. If the disk fails to store something, it stops.
    pub fn run(self, wait_for_stop: impl FnOnce() + Send + 'static) -> Result<(), Error> {
        let capacity = Capacity::of_this_process();
        let Self { referee: Referee { folder, db }, listener, run, runtime, mut lock, .. } = self;
        drop(db);
        let (jobs, queue) = std::sync::mpsc::channel();
        let clock = Arc::new(self.clock);
        let watchers = watchers_runtime()?;
        let shared = Arc::new(AppState {
            url: self.url,
            public_url: self.public_url,
            key: folder.signer.key(),
            writer: jobs.clone(),
            clock: clock.clone(),
            reports: standings::Reports::start(
                folder.connect_for_server()?,
                folder.signer.clone(),
                jobs.clone(),
            )?,
            reader: Arc::new(Mutex::new(Some(folder.connect_for_server()?))),
            websockets: Semaphore::new(capacity.websockets),
            players: Semaphore::new(limits::PLAYERS).into(),
            strangers: Semaphore::new(limits::OTHER_CONNECTIONS).into(),
            outgoing: Semaphore::new(limits::OUTGOING_BYTES).into(),
            page_worker: Worker::start("pages", Priority::Reading, 1024)?,
            game_worker: Worker::start("games", Priority::Low, 128)?,
            active_players: Default::default(),
            spectators: spectators::Spectators::new(watchers.handle().clone(), capacity.watchers),
            warnings: Default::default(),
            uploads: uploads::Uploads::new(self.upload_room),
            reviews: reviews::Reviews::start(&folder.path)?,
        });
        let (stop, stopped) = oneshot::channel();
        spawn("stop", move || {
            wait_for_stop();
            let _ = stop.send(());
        })?;
        let checkpoints = Checkpoints::start(folder.connect_for_server()?, jobs.clone())?;
        let writer =
            Writer::new(folder.connect_for_server()?, folder.signer.clone(), clock.clone(), run)?;
        runtime.spawn(flagging::run(shared.clone(), Worker::start("flags", Priority::Idle, 2)?));
        let routes = routes::router(shared.clone());
        runtime.spawn(async move {
            listener::serve(listener, routes, capacity.http, stopped).await;
            // Only now, since a request under way may have something to write.
            let _ = jobs.send(Job::Stop);
        });
        let outcome = writer.work(queue).and(checkpoints.stop());

        shared.reports.stop();
        runtime.block_on(async { drop(shared.reader.lock().await.take()) });
        watchers.shutdown_background();
        runtime.shutdown_timeout(std::time::Duration::from_secs(1));
        outcome?;
        lock.note_run(folder.end_run(clock.now())?)
    }
}

fn watchers_runtime() -> Result<tokio::runtime::Runtime, Error> {
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    runtime.worker_threads(1).thread_name("watchers").on_thread_start(|| Priority::Reading.apply());
    runtime.enable_time().build().map_err(Error::system)
}

fn spawn<T: Send + 'static>(
    name: &str,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<JoinHandle<T>, Error> {
    thread::Builder::new().name(name.into()).spawn(work).map_err(Error::system)
}

fn url_of(mut address: SocketAddr) -> BaseUrl {
    if address.ip().is_unspecified() {
        address.set_ip(std::net::Ipv4Addr::LOCALHOST.into());
    }
    format!("http://{address}").parse().expect("an address makes a URL")
}
