//! The state that all handlers share.

use std::sync::Arc;

use replay2048_contest::BaseUrl;
use replay2048_record::seal::Signer;
use tokio::sync::Semaphore;

use crate::limits;
use crate::server::clock::StableClock;
use crate::server::reader::Reader;
use crate::server::services::Services;
use crate::server::warnings::Warnings;
use crate::server::worker::Workers;
use crate::server::writer::WriterHandle;

pub(crate) struct AppState {
    pub(crate) url: BaseUrl,
    /// Without a public URL, links use the request's `Host` header.
    pub(crate) public_url: Option<BaseUrl>,
    pub(crate) signer: Arc<Signer>,
    pub(crate) clock: Arc<StableClock>,
    pub(crate) reader: Reader,
    pub(crate) writer: WriterHandle,
    pub(crate) workers: Workers,
    pub(crate) services: Services,
    pub(crate) permits: Permits,
    pub(crate) warnings: Warnings,
}

/// The semaphores that limit connections and buffered responses.
pub(crate) struct Permits {
    /// One for each open WebSocket, of any kind.
    pub(super) websockets: Semaphore,
    /// One for each player's socket, until its `hello` is accepted.
    pub(super) awaiting_hello: Arc<Semaphore>,
    /// One for each player's socket, once its `hello` is accepted.
    pub(super) players: Arc<Semaphore>,
    /// One for each byte of the responses that are still being sent.
    pub(super) outgoing: Arc<Semaphore>,
}

impl Permits {
    pub(crate) fn new(websockets: usize) -> Self {
        Self {
            websockets: Semaphore::new(websockets),
            awaiting_hello: Semaphore::new(limits::OTHER_CONNECTIONS).into(),
            players: Semaphore::new(limits::PLAYERS).into(),
            outgoing: Semaphore::new(limits::OUTGOING_BYTES).into(),
        }
    }
}
