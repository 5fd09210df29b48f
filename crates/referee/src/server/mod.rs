//! The referee's server, and its site.
//!
//! Sockets only carry messages. One thread, the `desk`, makes every decision and every write, and
//! commits many players' moves together before any of them is answered. Others get the log onto the
//! disk. Standings, pages, uploads, reviews and watchers have threads of lower priority.

mod allowance;
mod capacity;
mod desk;
mod failed;
mod http;
pub(crate) mod playing;
mod reports;
mod reviews;
mod routes;
mod shared;
mod socket;
mod syncing;
mod uploads;
mod warnings;
mod watching;
mod worker;

use std::fs::{File, TryLockError};
use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::thread;

use replay2048_record::seal::RefereeKey;
use tokio::sync::{Mutex, Semaphore, oneshot};

use self::capacity::Capacity;
use self::desk::{Desk, Job};
pub(crate) use self::playing::Playing;
use self::shared::Shared;
use self::worker::{Priority, Worker};
use crate::{BaseUrl, Error, Referee, limits, store};

/// The most bytes in answers that have not been taken yet.
const OUTGOING_BYTES: usize = 256 << 20;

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
    _lock: File,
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
        let lock = lock(&referee.folder.path)?;
        // One core is left for the desk.
        let workers = thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        let runtime =
            runtime.worker_threads(workers).enable_all().build().map_err(Error::system)?;
        let bound =
            runtime.block_on(http::listen(listen)).and_then(|it| Ok((it.local_addr()?, it)));
        let (address, listener) =
            bound.map_err(|cause| Error::Listen { address: listen.to_owned(), cause })?;
        let url = public_url.clone().unwrap_or_else(|| url_of(address));
        let run = store::start_run(&referee.db, &url, public_url.as_ref())?;
        Ok(Self {
            referee,
            listener,
            address,
            url,
            public_url,
            upload_room: Self::DEFAULT_UPLOAD_ROOM,
            run,
            runtime,
            _lock: lock,
        })
    }

    /// Sets the bytes that uploads may take up in all. With 0 it takes none, but still shows those
    /// that it has.
    #[must_use]
    pub fn with_upload_room(self, bytes: u64) -> Self {
        Self { upload_room: bytes, ..self }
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
    /// Whatever was answered is on disk by the time that this does.
    pub fn run(self, wait_for_stop: impl FnOnce() + Send + 'static) -> Result<(), Error> {
        let capacity = Capacity::of_this_process();
        let Self { referee: Referee { folder, db }, listener, run, runtime, .. } = self;
        let (jobs, queue) = std::sync::mpsc::channel();
        let disk = syncing::Disk::start(folder.log_path())?;
        let watchers = watchers_runtime()?;
        let shared = Arc::new(Shared {
            url: self.url,
            public_url: self.public_url,
            key: folder.signer.key(),
            desk: jobs.clone(),
            disk: disk.clone(),
            reports: reports::Reports::start(folder.connect()?, jobs.clone())?,
            reader: Arc::new(Mutex::new(folder.connect()?)),
            websockets: Semaphore::new(capacity.websockets),
            players: Semaphore::new(limits::PLAYERS).into(),
            strangers: Semaphore::new(limits::OTHER_CONNECTIONS).into(),
            outgoing: Semaphore::new(OUTGOING_BYTES).into(),
            page_worker: Worker::start("pages", Priority::Reading, 1024)?,
            game_worker: Worker::start("games", Priority::Low, 128)?,
            census: Default::default(),
            gallery: watching::Gallery::new(watchers.handle().clone(), capacity.watchers),
            warnings: Default::default(),
            uploads: uploads::Uploads::new(self.upload_room),
            reviews: reviews::Reviews::start(&folder.path)?,
        });
        let (stop, stopped) = oneshot::channel();
        spawn("stop", move || {
            wait_for_stop();
            let _ = stop.send(());
        })?;
        let _checkpoints = syncing::start_checkpoints(folder.connect()?)?;
        let desk = Desk::new(db, folder.signer, run)?;
        runtime.spawn(async move {
            http::serve(listener, routes::router(shared), capacity.http, stopped).await;
            // Only now, since a request under way may have something to write.
            let _ = jobs.send(Job::Stop);
        });
        let outcome = desk.work(&queue);
        let synced = runtime.block_on(disk.sync());
        watchers.shutdown_background();
        runtime.shutdown_timeout(std::time::Duration::from_secs(1));
        outcome
            .and(synced.then_some(()).ok_or_else(|| Error::system("the database cannot be synced")))
    }
}

fn watchers_runtime() -> Result<tokio::runtime::Runtime, Error> {
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    runtime.worker_threads(1).thread_name("watchers").on_thread_start(|| Priority::Reading.apply());
    runtime.enable_time().build().map_err(Error::system)
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<(), Error> {
    thread::Builder::new().name(name.into()).spawn(work).map(drop).map_err(Error::system)
}

/// The lock ends with the process, however that ends.
fn lock(folder: &Path) -> Result<File, Error> {
    let path = folder.join("serve.lock");
    let file = File::create(&path).map_err(Error::in_file(&path))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Error::InUse),
        Err(TryLockError::Error(cause)) => Err(Error::File { path, cause }),
    }
}

fn url_of(mut address: SocketAddr) -> BaseUrl {
    if address.ip().is_unspecified() {
        address.set_ip(std::net::Ipv4Addr::LOCALHOST.into());
    }
    format!("http://{address}").parse().expect("an address makes a URL")
}
