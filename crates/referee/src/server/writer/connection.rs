//! What the writer sends to a player's socket.

use replay2048_contest::protocol::{Refusal, Reply};
use tokio::sync::mpsc::UnboundedSender;

use super::live::History;

/// The writer's end of one player's socket.
#[derive(Clone)]
pub(crate) struct Connection {
    pub(crate) id: u64,
    /// It stays short, since a connection has few requests unanswered.
    pub(crate) outbox: UnboundedSender<Outgoing>,
}

pub(crate) struct Outgoing {
    pub(crate) response: Response,
    /// Each request gets exactly one answer. Other messages are news.
    pub(crate) is_answer: bool,
}

pub(crate) enum Response {
    Reply(Reply),
    /// A `game`, which the socket replays and encodes, since that can take long.
    Game(Box<History>),
    /// The connection then ends.
    Last(Refusal),
}

impl From<Refusal> for Response {
    fn from(refusal: Refusal) -> Self {
        Self::Reply(Reply::Error(refusal))
    }
}
