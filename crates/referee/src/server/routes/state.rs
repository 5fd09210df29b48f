//! What every connection needs, and its ways to the database.

use std::sync::mpsc::Sender;
use std::sync::{Arc, MutexGuard, PoisonError};

use replay2048_contest::BaseUrl;
use replay2048_record::seal::RefereeKey;
use rusqlite::Connection;
use tokio::sync::{Mutex, Semaphore, oneshot};

use crate::server::clock::WallClock;
use crate::server::failure::Failure;
use crate::server::services::active_players::ActivePlayers;
use crate::server::services::reviews::Reviews;
use crate::server::services::spectators::Spectators;
use crate::server::services::standings::Reports;
use crate::server::services::uploads::Uploads;
use crate::server::warnings::Warnings;
use crate::server::worker::Worker;
use crate::server::writer::{Job, WriterTask};
use crate::store::Stored;
use crate::store::contests::{self, Contest};
use crate::store::games::{self, Game, Key};

pub(crate) struct AppState {
    /// Without one, links lead to whichever host a request names.
    pub(crate) public_url: Option<BaseUrl>,
    pub(crate) url: BaseUrl,
    pub(crate) key: RefereeKey,
    pub(crate) writer: Sender<Job>,
    pub(crate) clock: Arc<WallClock>,
    /// For lookups that take no time. It is closed when the server stops.
    pub(crate) reader: Arc<Mutex<Option<Connection>>>,
    /// A permit for each open WebSocket, of any kind.
    pub(crate) websockets: Semaphore,
    pub(crate) players: Arc<Semaphore>,
    pub(crate) strangers: Arc<Semaphore>,
    /// A permit for each byte of the answers that are on their way out.
    pub(crate) outgoing: Arc<Semaphore>,
    /// For work of a millisecond or so.
    pub(crate) page_worker: Worker,
    /// For work that grows with the length of a game.
    pub(crate) game_worker: Worker,
    pub(crate) reports: Reports,
    pub(crate) active_players: ActivePlayers,
    pub(crate) spectators: Spectators,
    pub(crate) uploads: Uploads,
    pub(crate) warnings: Warnings,
    pub(crate) reviews: Reviews,
}

impl AppState {
    pub(crate) async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> Stored<T> + Send + 'static,
    ) -> Result<T, Failure> {
        let db = self.reader.clone().lock_owned().await;
        let outcome = tokio::task::spawn_blocking(move || db.as_ref().map(query)).await;
        Ok(outcome.ok().flatten().ok_or_else(Failure::unavailable)??)
    }

    /// The writer makes the change between two rounds, so that it never waits for the write lock.
    pub(crate) async fn write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Connection) -> Stored<T> + Send + 'static,
    ) -> Result<T, Failure> {
        Ok(self.ask_writer(|asker| WriterTask::write(change, asker)).await??)
    }

    pub(crate) async fn ask_writer<T>(
        &self,
        task: impl FnOnce(oneshot::Sender<T>) -> WriterTask,
    ) -> Result<T, Failure> {
        let (asker, answer) = oneshot::channel();
        self.writer.send(Job::Task(task(asker))).map_err(|_| Failure::unavailable())?;
        answer.await.map_err(|_| Failure::unavailable())
    }

    pub(crate) async fn game(&self, key: Key) -> Result<Option<Game>, Failure> {
        self.read(move |db| games::find(db, key)).await
    }

    pub(crate) async fn contest(&self, name: &str) -> Result<Contest, Failure> {
        let name = name.parse().map_err(|_| Failure::no_contest())?;
        self.read(move |db| contests::named(db, name)).await
    }
}

/// A fault in one request must not fail all later ones.
pub(crate) fn lock<T>(shared: &std::sync::Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
