//! What the writer sends to a player's socket.

use std::sync::Arc;

use replay2048_contest::protocol::{Refusal, Reply};
use tokio::sync::mpsc::UnboundedSender;

use super::live::History;

/// The writer's end of one player's socket.
#[derive(Clone)]
pub(crate) struct Connection {
    pub(crate) id: u64,
    /// The tokens that came with the handshake.
    pub(crate) tokens: Arc<[String]>,
    /// The queue of messages for the socket. It stays short, since a connection has few unanswered
    /// requests.
    pub(crate) outbox: UnboundedSender<Outgoing>,
}

pub(crate) struct Outgoing {
    pub(crate) response: Response,
    /// Whether this answers a request. Each request gets exactly one answer, and other messages are
    /// notifications.
    pub(crate) is_answer: bool,
}

pub(crate) enum Response {
    Reply(Reply),
    /// A `game` message. The socket's task replays and encodes it, since that can take a long time.
    Game(Box<History>),
    /// A refusal after which the connection is closed.
    Last(Refusal),
}

impl From<Refusal> for Response {
    fn from(refusal: Refusal) -> Self {
        Self::Reply(Reply::Error(refusal))
    }
}
