//! The server's limits. `docs/protocol.md` states the same numbers, which a release may change.

use std::num::NonZeroU32;
use std::ops::RangeInclusive;
use std::time::Duration;

/// Bytes in one message from a player.
pub(crate) const MESSAGE_BYTES: usize = 4096;
/// Messages a second that one connection may send without waiting for the answers to earlier ones.
pub(crate) const MESSAGES_AHEAD_PER_SECOND: NonZeroU32 = NonZeroU32::new(1000).unwrap();
/// How many such messages may come in one burst.
pub(crate) const MESSAGES_AHEAD_BURST: NonZeroU32 = NonZeroU32::new(5000).unwrap();
/// Players connected at once.
pub(crate) const PLAYERS: usize = 8000;
/// Other connections at once: requests, and sockets that have not said `hello`.
pub(crate) const OTHER_CONNECTIONS: usize = 4000;
/// The time allowed for sending a request's headers, or a valid `hello`.
pub(crate) const HELLO_TIMEOUT: Duration = Duration::from_secs(10);
/// A connection is closed if it answers no ping, or reads nothing that is sent to it, for this
/// long.
pub(crate) const IDLE_TIMEOUT: Duration = Duration::from_secs(60);
/// Players who may join one contest with no invitation.
pub(crate) const OPEN_ENTRANTS: u32 = 10_000;
/// Attempts by all uninvited players together, in a contest whose terms set no limit.
pub(crate) const OPEN_ATTEMPTS: u32 = 1_000_000;
/// New guests in an hour from one address, and from all. Each newcomer to the front page is one.
pub(crate) const GUESTS_PER_ADDRESS: NonZeroU32 = NonZeroU32::new(1000).unwrap();
pub(crate) const GUESTS_IN_ALL: NonZeroU32 = NonZeroU32::new(8000).unwrap();
/// New names in an hour from one address. They may all come at once, as a school's do.
pub(crate) const JOINS_PER_ADDRESS: NonZeroU32 = NonZeroU32::new(200).unwrap();
/// New names in an hour from all addresses.
pub(crate) const JOINS_IN_ALL: NonZeroU32 = NonZeroU32::new(5000).unwrap();
/// Guests, and members who have joined by themselves and not played.
pub(crate) const LAPSING_MEMBERS: u32 = 200_000;
/// How long a guest who has not played is kept, or the name of someone who joined one contest and has not.
pub(crate) const UNUSED_NAME_KEPT: Duration = Duration::from_secs(24 * 3600);
/// How long after their last visit a guest who has played is kept, or a member who has not.
pub(crate) const IDLE_MEMBER_KEPT: Duration = Duration::from_secs(30 * 24 * 3600);
/// Devices that one member has signed in.
pub(crate) const DEVICES: u32 = 20;
/// How long a link for another device works.
pub(crate) const DEVICE_LINK_LIFE: Duration = Duration::from_secs(15 * 60);
/// The shortest password and the longest, in characters.
pub(crate) const PASSWORD_CHARS: RangeInclusive<usize> = 8..=200;
/// Tries at one member's password in an hour.
pub(crate) const PASSWORDS_PER_MEMBER: NonZeroU32 = NonZeroU32::new(10).unwrap();
/// Passwords that are tried or set in an hour from one address.
pub(crate) const PASSWORDS_PER_ADDRESS: NonZeroU32 = NonZeroU32::new(100).unwrap();
/// Changes to accounts, sign-ins and downloads of all games in a minute from one address.
pub(crate) const ACCOUNT_REQUESTS_PER_ADDRESS: NonZeroU32 = NonZeroU32::new(300).unwrap();
/// Downloads of all a member's games at once.
pub(crate) const ARCHIVES_AT_ONCE: usize = 4;
/// Rounds of a series that are made at once, when no server has been running.
pub(crate) const MISSED_ROUNDS: u32 = 1000;
/// Earlier addresses from which clients can follow the server.
pub(crate) const FORMER_ADDRESSES: u32 = 16;
/// Characters in a club's name or a contest's title, and in the words about either.
pub(crate) const TITLE_CHARS: usize = 100;
pub(crate) const ABOUT_CHARS: usize = 2000;
/// Rows in one page of a list in JSON.
pub(crate) const ROWS_PER_PAGE: usize = 100;
/// Watchers connected at once.
pub(crate) const WATCHERS: usize = 2000;

/// Bytes in all the responses that clients have not read yet.
pub(crate) const OUTGOING_BYTES: usize = 48 << 20;
/// The part of [`OUTGOING_BYTES`] that is reserved for small responses, so that slow downloads
/// cannot block pages.
pub(crate) const OUTGOING_RESERVE: usize = 16 << 20;
/// A response of more bytes than this counts as large.
pub(crate) const SMALL_RESPONSE_BYTES: usize = 1 << 20;

/// Bytes in the body of an upload. `send-replay.js` has the same number.
pub(crate) const UPLOAD_BYTES: usize = 8 << 20;
/// Bytes in an uploaded game as it is stored, with its times and notes.
pub(crate) const STORED_UPLOAD_BYTES: usize = 2 << 20;
/// Uploads in a minute from one address. As many replays again may be opened.
pub(crate) const UPLOADS_PER_ADDRESS: NonZeroU32 = NonZeroU32::new(30).unwrap();
/// Uploads in a minute from all addresses.
pub(crate) const UPLOADS_IN_ALL: NonZeroU32 = NonZeroU32::new(300).unwrap();
/// Games that members bring in as their history, in a minute: from one address, and from all.
pub(crate) const HISTORY_PER_ADDRESS: NonZeroU32 = NonZeroU32::new(600).unwrap();
pub(crate) const HISTORY_IN_ALL: NonZeroU32 = NonZeroU32::new(1800).unwrap();
/// Bytes in all the replays that people have only opened. The largest make room for a new one.
pub(crate) const PREVIEW_BYTES: usize = 16 << 20;
/// How long such a replay is kept.
pub(crate) const PREVIEW_LIFE: Duration = Duration::from_secs(6 * 3600);
/// Uploads that are arriving or being verified.
pub(crate) const UPLOADS_AT_ONCE: usize = 32;
/// An upload of more bytes than this counts as large.
pub(crate) const SMALL_UPLOAD_BYTES: usize = 256 << 10;
/// Large uploads in memory at once. The others wait, with the rest of their bodies unread.
pub(crate) const LARGE_UPLOADS_AT_ONCE: usize = 3;

/// Moves in a game that the site reviews.
pub(crate) const REVIEWED_MOVES: usize = 60_000;
/// A game of up to this many moves is reviewed apart from the longer ones, and at a higher priority.
pub(crate) const SHORT_REVIEW_MOVES: usize = 2500;
/// Short reviews that are waiting or being made, and long ones.
pub(crate) const QUEUED_REVIEWS: usize = 32;
/// A review is dropped when no one has asked for it for this long.
pub(crate) const UNAWAITED_REVIEW: Duration = Duration::from_secs(30);
/// Boards that one address may have the engine assess in a minute.
pub(crate) const POSITIONS_PER_ADDRESS: NonZeroU32 = NonZeroU32::new(1200).unwrap();
/// Boards that all addresses together may.
pub(crate) const POSITIONS_IN_ALL: NonZeroU32 = NonZeroU32::new(12_000).unwrap();
/// Puzzles that one member has.
pub(crate) const PUZZLES: u32 = 200;
/// Puzzles come from this many of a member's latest sealed games, and as many of their history.
pub(crate) const PUZZLE_GAMES: u32 = 20;
/// Puzzles from one game. They are its costliest marks.
pub(crate) const PUZZLES_PER_GAME: usize = 3;
/// Marks that a review on the site explains, the costliest first.
pub(crate) const EXPLAINED_MARKS: usize = 50;
/// Reviews that are cached. An older one is made again when it is requested.
pub(crate) const CACHED_REVIEWS: u32 = 2000;
