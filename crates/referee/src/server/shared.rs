//! What every connection needs, and its ways to the database.

use std::sync::mpsc::Sender;
use std::sync::{Arc, MutexGuard, PoisonError};

use replay2048_contest::BaseUrl;
use replay2048_record::seal::RefereeKey;
use rusqlite::Connection;
use tokio::sync::{Mutex, Semaphore, oneshot};

use super::clock::WallClock;
use super::desk::{Errand, Job};
use super::failed::Failed;
use super::playing::Census;
use super::reports::Reports;
use super::reviews::Reviews;
use super::uploads::Uploads;
use super::warnings::Warnings;
use super::watching::Gallery;
use super::worker::Worker;
use crate::store::Stored;
use crate::store::contests::{self, Contest};
use crate::store::games::{self, Game, Key};

pub(super) struct Shared {
    /// Without one, links lead to whichever host a request names.
    pub(super) public_url: Option<BaseUrl>,
    pub(super) url: BaseUrl,
    pub(super) key: RefereeKey,
    pub(super) desk: Sender<Job>,
    pub(super) clock: Arc<WallClock>,
    /// For lookups that take no time. It is closed when the server stops.
    pub(super) reader: Arc<Mutex<Option<Connection>>>,
    /// A permit for each open WebSocket, of any kind.
    pub(super) websockets: Semaphore,
    pub(super) players: Arc<Semaphore>,
    pub(super) strangers: Arc<Semaphore>,
    /// A permit for each byte of the answers that are on their way out.
    pub(super) outgoing: Arc<Semaphore>,
    /// For work of a millisecond or so.
    pub(super) page_worker: Worker,
    /// For work that grows with the length of a game.
    pub(super) game_worker: Worker,
    pub(super) reports: Reports,
    pub(super) census: Census,
    pub(super) gallery: Gallery,
    pub(super) uploads: Uploads,
    pub(super) warnings: Warnings,
    pub(super) reviews: Reviews,
}

impl Shared {
    pub(super) async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> Stored<T> + Send + 'static,
    ) -> Result<T, Failed> {
        let db = self.reader.clone().lock_owned().await;
        let outcome = tokio::task::spawn_blocking(move || db.as_ref().map(query)).await;
        Ok(outcome.ok().flatten().ok_or_else(Failed::unavailable)??)
    }

    /// The desk makes the change between two rounds, so that it never waits for the write lock.
    pub(super) async fn write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Connection) -> Stored<T> + Send + 'static,
    ) -> Result<T, Failed> {
        Ok(self.ask_desk(|asker| Errand::write(change, asker)).await??)
    }

    pub(super) async fn ask_desk<T>(
        &self,
        errand: impl FnOnce(oneshot::Sender<T>) -> Errand,
    ) -> Result<T, Failed> {
        let (asker, answer) = oneshot::channel();
        self.desk.send(Job::Errand(errand(asker))).map_err(|_| Failed::unavailable())?;
        answer.await.map_err(|_| Failed::unavailable())
    }

    pub(super) async fn game(&self, key: Key) -> Result<Option<Game>, Failed> {
        self.read(move |db| games::find(db, key)).await
    }

    pub(super) async fn contest(&self, name: &str) -> Result<Contest, Failed> {
        let name = name.parse().map_err(|_| Failed::no_contest())?;
        self.read(move |db| contests::named(db, name)).await
    }
}

/// A fault in one request must not fail all later ones.
pub(super) fn lock<T>(shared: &std::sync::Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
