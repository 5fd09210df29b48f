//! Reading the database from async code.

use std::sync::Arc;

use tokio::sync::{Mutex, oneshot};

use super::http_error::HttpError;
use crate::Result;
use crate::store::Database;
use crate::store::games::{FoundGame, StoredGame};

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

    pub(crate) async fn game(&self, found: FoundGame) -> Result<StoredGame, HttpError> {
        self.read(move |db| db.game(found)).await?.ok_or_else(HttpError::no_game)
    }

    /// Waits for the query under way, and closes the connection. Call it from outside the runtime.
    pub(crate) fn close(&self) {
        *self.0.blocking_lock() = None;
    }
}
