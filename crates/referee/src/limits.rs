//! What a referee allows. `docs/protocol.md` states the same numbers, which a release may change.

use std::num::NonZeroU32;
use std::time::Duration;

/// Bytes in one message from a player.
pub(crate) const MESSAGE_BYTES: usize = 4096;
/// Messages a second that one connection may send without waiting for the answers to earlier ones.
pub(crate) const MESSAGES_AHEAD_PER_SECOND: NonZeroU32 = NonZeroU32::new(1000).unwrap();
/// How many such messages may come at once.
pub(crate) const MESSAGES_AHEAD_BURST: NonZeroU32 = NonZeroU32::new(5000).unwrap();
/// Players connected at once.
pub(crate) const PLAYERS: usize = 8000;
/// Other connections at once: requests, and sockets that have not said `hello`.
pub(crate) const OTHER_CONNECTIONS: usize = 4000;
/// The time to send a request's headers, or a good `hello`.
pub(crate) const GREETING: Duration = Duration::from_secs(10);
/// The time that a player's connection may answer no ping, or take nothing that is sent to it.
pub(crate) const SILENCE: Duration = Duration::from_secs(60);
/// Players who may join one contest with no invitation.
pub(crate) const OPEN_ENTRANTS: u32 = 10_000;
/// Attempts by all of those together, in a contest whose terms set no limit.
pub(crate) const OPEN_ATTEMPTS: u32 = 1_000_000;
/// Watchers connected at once.
pub(crate) const WATCHERS: usize = 2000;

/// Bytes in all the answers that visitors have not read yet.
pub(crate) const OUTGOING_BYTES: usize = 48 << 20;
/// The part of those that is kept for small answers, so that slow downloads stop no page.
pub(crate) const OUTGOING_RESERVE: usize = 16 << 20;
/// Bytes past which an answer is large.
pub(crate) const SMALL_ANSWER_BYTES: usize = 1 << 20;

/// Bytes in the body of an upload.
pub(crate) const UPLOAD_BYTES: usize = 8 << 20;
/// Bytes in an uploaded game as it is kept, with its times and notes.
pub(crate) const KEPT_UPLOAD_BYTES: usize = 2 << 20;
/// Uploads in a minute from one address.
pub(crate) const UPLOADS_PER_ADDRESS: NonZeroU32 = NonZeroU32::new(30).unwrap();
/// Uploads in a minute from all addresses.
pub(crate) const UPLOADS_IN_ALL: NonZeroU32 = NonZeroU32::new(300).unwrap();
/// Uploads that are arriving or being verified.
pub(crate) const UPLOADS_AT_ONCE: usize = 32;
/// Bytes of its body past which an upload is large.
pub(crate) const SMALL_UPLOAD_BYTES: usize = 256 << 10;
/// Large uploads in memory at once. The others wait, with the rest of their bodies unread.
pub(crate) const LARGE_UPLOADS_AT_ONCE: usize = 3;

/// Moves in a game that the site reviews.
pub(crate) const REVIEWED_MOVES: usize = 60_000;
/// Reviews that are waiting or being made.
pub(crate) const QUEUED_REVIEWS: usize = 32;
/// Marks in a review on the site. The costliest are kept.
pub(crate) const SHOWN_MARKS: usize = 500;
/// Reviews that are kept. An older one is made again when it is asked for.
pub(crate) const KEPT_REVIEWS: u32 = 5000;
