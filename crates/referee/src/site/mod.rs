//! The site's pages, as text. Nothing here reads a clock, a file or the database.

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
pub(crate) use self::front::Front;
pub(crate) use self::notice::problem;
pub(crate) use self::paging::Query;
pub(crate) use self::standings::Row;
pub(crate) use self::watch::watch;
