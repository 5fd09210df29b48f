//! Reading the database from async code.

use std::sync::Arc;

use tokio::sync::{Mutex, oneshot};

use super::http_error::HttpError;
use crate::Result;
use crate::store::Database;
use crate::store::contests::Contest;
use crate::store::games::{GameKey, StoredGame};

/// One database connection that all requests share, so it is only for quick queries.
#[derive(Clone)]
pub(crate) struct Reader(Arc<Mutex<Option<Database>>>);

impl Reader {
    pub(crate) fn new(db: Database) -> Self {
        Self(Arc::new(Mutex::new(Some(db))))
    }

    pub(crate) async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Database) -> Result<T> + Send + 'static,
    ) -> Result<T, HttpError> {
        let (reply, answer) = oneshot::channel();
        self.run(Box::new(move |db| _ = reply.send(query(db)))).await;
        Ok(answer.await.map_err(|_| HttpError::unavailable())??)
    }

    /// The query is boxed so that tokio's task code is compiled once, and not for each query.
    async fn run(&self, query: Box<dyn FnOnce(&Database) + Send>) {
        let db = self.0.clone().lock_owned().await;
        let _ = tokio::task::spawn_blocking(move || db.as_ref().map(query)).await;
    }

    pub(crate) async fn game(&self, key: GameKey) -> Result<Option<StoredGame>, HttpError> {
        self.read(move |db| db.game(key)).await
    }

    pub(crate) async fn contest(&self, name: &str) -> Result<Contest, HttpError> {
        let name = name.parse().map_err(|_| HttpError::no_contest())?;
        self.read(move |db| db.contest(name)).await
    }

    /// Waits for the query under way, and closes the connection. Call it from outside the runtime.
    pub(crate) fn close(&self) {
        *self.0.blocking_lock() = None;
    }
}
