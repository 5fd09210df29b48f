//! Rendering the site's pages to strings. Nothing here reads a clock, a file or the database.
//!
//! A page loads under 70 KB, compressed, besides its game. Everything but playing, watching and
//! uploading can be read without JavaScript.
//!
//! The site defends itself in these ways:
//!
//! - Templates escape all text, and the content security policy allows no inline script or style.
//! - A token is sent only inside the WebSocket, never in a request line, a referrer or a link to
//!   share. The page takes it out of the address at once, though the browser's history may keep it.
//! - Another site cannot act for a player. There is no cookie, pages cannot be framed, and play and
//!   uploads from other origins are refused.
//! - Pages, reviews and watchers' messages are made on threads of lower priority than play.

pub(crate) mod assets;
mod contest;
mod decisions;
pub(crate) mod export;
mod filters;
mod front;
mod layout;
mod notice;
mod paging;
mod playing;
mod standings;
mod watch;
mod words;

pub(crate) use self::contest::contest;
pub(crate) use self::decisions::BRIEF_DECISIONS;
pub(crate) use self::front::Front;
pub(crate) use self::notice::problem;
pub(crate) use self::paging::Query;
pub(crate) use self::playing::Playing;
pub(crate) use self::standings::LinkedStanding;
pub(crate) use self::watch::watch;
