//! Watching games as they are played.
//!
//! The writer feeds a watched game's moves to one `relay`, and never waits for it. The relay holds
//! them back for the contest's delay, and keeps only the newest position, which each watcher's
//! socket sends when it can. So a slow watcher misses moves, and nothing piles up. All this runs on
//! its own thread, so that many watchers cannot slow the players' sockets.

mod relay;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::Utf8Bytes;
use axum::http::StatusCode;
use futures_util::FutureExt;
use parking_lot::Mutex;
use replay2048_contest::Watching;
use tokio::runtime::Handle;
use tokio::sync::{Semaphore, SemaphorePermit, watch};

pub(crate) use self::relay::Frame;
use super::Setup;
use crate::server::clock::StableClock;
use crate::server::http_error::HttpError;
use crate::server::reader::Reader;
use crate::server::writer::WriterHandle;
use crate::store::attempts::WatchedAttempt;

/// A relay outlives its last watcher by up to this long, since starting one replays the game.
const LINGER: Duration = Duration::from_secs(5);

/// The latest messages for a game's watchers.
#[derive(Clone, Default)]
pub(crate) struct View {
    pub(crate) position: Option<Arc<Frame>>,
    /// The `sealed` or `error` message that ends the stream.
    pub(crate) last_message: Option<Utf8Bytes>,
}

pub(crate) struct Spectators {
    /// The runtime for the relays and the watchers' sockets.
    pub(crate) runtime: Handle,
    clock: Arc<StableClock>,
    reader: Reader,
    writer: WriterHandle,
    permits: Semaphore,
    /// The view of each watched game, by commitment. Each has a relay running.
    views: Mutex<HashMap<[u8; 32], watch::Sender<View>>>,
}

impl Spectators {
    pub(super) fn new(setup: &Setup) -> Self {
        Self {
            runtime: setup.watchers_runtime.clone(),
            clock: setup.clock.clone(),
            reader: setup.reader.clone(),
            writer: setup.writer.clone(),
            permits: Semaphore::new(setup.max_watchers),
            views: Mutex::default(),
        }
    }

    /// Counts one more watcher, until the permit is dropped.
    pub(crate) fn admit(&self) -> Result<SemaphorePermit<'_>, HttpError> {
        let message = "too many are watching; try again soon";
        self.permits
            .try_acquire()
            .map_err(|_| HttpError::over_limit(StatusCode::SERVICE_UNAVAILABLE, message))
    }

    /// Subscribes to the attempt with this commitment, and starts its relay if it has none.
    pub(crate) async fn subscribe(
        self: &Arc<Self>,
        commitment: [u8; 32],
    ) -> Result<watch::Receiver<View>, HttpError> {
        self.watchable(commitment).await?;
        let mut views = self.views.lock();
        let view = views.entry(commitment).or_insert_with(|| {
            let view = watch::Sender::default();
            self.runtime.spawn(self.clone().relay_while_watched(commitment, view.clone()).boxed());
            view
        });
        Ok(view.subscribe())
    }

    /// The attempt with this commitment, if its contest's terms let it be watched.
    async fn watchable(&self, commitment: [u8; 32]) -> Result<WatchedAttempt, HttpError> {
        let watched = self.reader.read(move |db| db.watched_attempt(&commitment)).await?;
        let watched = watched.ok_or_else(HttpError::no_game)?;
        if watched.contest.terms.watch == Watching::Off && watched.ended.is_none() {
            return Err(HttpError::forbidden(
                "this contest's games cannot be watched until they end",
            ));
        }
        Ok(watched)
    }

    async fn relay_while_watched(self: Arc<Self>, commitment: [u8; 32], view: watch::Sender<View>) {
        tokio::select! {
            last_message = relay::run(&self, commitment, &view) => {
                view.send_modify(|view| view.last_message = Some(last_message));
                self.views.lock().remove(&commitment);
            }
            () = self.wait_until_unwatched(commitment, &view) => {}
        }
    }

    /// Waits until a game has no watchers, and removes its view. Both happen under one lock, so
    /// that no one can subscribe in between.
    async fn wait_until_unwatched(&self, commitment: [u8; 32], view: &watch::Sender<View>) {
        loop {
            tokio::time::sleep(LINGER).await;
            let mut views = self.views.lock();
            if view.is_closed() {
                views.remove(&commitment);
                return;
            }
        }
    }
}
