//! Rendering the site's pages to strings. Nothing here reads a clock, a file or the database.
//!
//! A page loads under 70 KB, compressed, besides its game. Everything but playing, watching,
//! uploading and one's account can be read without JavaScript.
//!
//! The site defends itself in these ways:
//!
//! - Templates escape all text, and the content security policy allows no inline script or style.
//! - A token is sent only in a WebSocket, a request's body or the cookie, and never in a request line, a
//!   referrer or a link to share. The page takes it out of the address at once, though the browser's history
//!   may keep it.
//! - Another site cannot act for a player. Pages cannot be framed, the cookie is `SameSite`, and whatever
//!   changes anything is refused from other origins.
//! - Pages, reviews and watchers' messages are made on threads of lower priority than play.

mod account;
pub(crate) mod assets;
mod contest;
mod decisions;
pub(crate) mod export;
mod filters;
mod front;
mod layout;
mod leaderboard;
mod member;
mod notice;
mod paging;
mod playing;
mod series;
mod standings;
mod watch;
mod words;

pub(crate) use self::account::account;
pub(crate) use self::contest::{ContestPage, STANDINGS_PER_PAGE};
pub(crate) use self::decisions::BRIEF_DECISIONS;
pub(crate) use self::front::{Front, contests_on_front};
pub(crate) use self::leaderboard::leaderboard;
pub(crate) use self::member::{member, path_segment};
pub(crate) use self::notice::{no_contest, problem};
pub(crate) use self::paging::{Query, ROWS_PER_PAGE};
pub(crate) use self::playing::Playing;
pub(crate) use self::series::series;
pub(crate) use self::standings::LinkedStanding;
pub(crate) use self::watch::watch;
