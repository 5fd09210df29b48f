//! What a referee allows. `docs/protocol.md` states the same numbers.

use std::time::Duration;

/// Bytes in one message from a player.
pub const MESSAGE_BYTES: usize = 4096;
/// Messages a second that one connection may send without waiting for the answers to earlier ones.
pub const MESSAGES_AHEAD_PER_SECOND: u32 = 1000;
/// How many such messages may come at once.
pub const MESSAGES_AHEAD_BURST: u32 = 5000;
/// Players connected at once.
pub const PLAYERS: usize = 8000;
/// Other connections at once: requests, and sockets that have not said `hello`.
pub const OTHER_CONNECTIONS: usize = 4000;
/// The time to send a request's headers, or a good `hello`.
pub const GREETING: Duration = Duration::from_secs(10);
/// The time that a player's connection may answer no ping, or take nothing that is sent to it.
pub const SILENCE: Duration = Duration::from_secs(60);
/// Players who may join one contest with no invitation.
pub const OPEN_ENTRANTS: u32 = 10_000;
/// Moves in one game. It is then sealed, with the ending `limit`.
pub const MOVES: usize = 250_000;
