//! Rendering the site's pages to strings. Nothing here reads a clock, a file or the database.
//!
//! A page loads under 80 KB, compressed, besides its game. Everything but playing, watching, study,
//! uploading and one's account can be read without JavaScript.
//!
//! The site defends itself in these ways:
//!
//! - Templates escape all text, and the content security policy allows no inline script or style.
//! - A token is sent only in a WebSocket, a header or a request's body, and never in a request line, a
//!   referrer or a link to share. The page takes it out of the address at once, though the browser's history
//!   may keep it. In a chat app's browser it stays, so that "Open in browser" has it too.
//! - Another site cannot act for a player. Pages cannot be framed, the cookie is `SameSite`, and whatever
//!   changes anything is refused from other origins.
//! - Pages, reviews and watchers' messages are made on threads of lower priority than play.

mod account;
pub(crate) mod assets;
mod charts;
mod contest;
mod contests;
mod decisions;
pub(crate) mod export;
mod filters;
mod front;
mod layout;
mod leaderboard;
mod member;
mod notice;
mod paging;
mod play;
mod playing;
mod series;
mod standings;
mod study;
mod team;
mod watch;
mod words;

pub(crate) use self::account::account;
pub(crate) use self::charts::CHARTED_GAMES;
pub(crate) use self::contest::{ContestPage, STANDINGS_PER_PAGE};
pub(crate) use self::contests::{ContestCard, ContestList, page_of_contests, sort_contests};
pub(crate) use self::decisions::BRIEF_DECISIONS;
pub(crate) use self::front::{Front, FrontGame};
pub(crate) use self::layout::{PageContext, manifest};
pub(crate) use self::leaderboard::leaderboard;
pub(crate) use self::member::{Best, GAMES_PER_PAGE, GameList, MemberPage};
pub(crate) use self::notice::{no_contest, problem};
pub(crate) use self::paging::{Query, ROWS_PER_PAGE};
pub(crate) use self::play::path_to_play;
pub(crate) use self::playing::Playing;
pub(crate) use self::series::{SeasonPlace, series};
pub(crate) use self::standings::LinkedStanding;
pub(crate) use self::study::{
    closed_study, give_up_script, open, practice, puzzles, study_is_closed,
};
pub(crate) use self::team::team;
pub(crate) use self::watch::watch;
pub(crate) use self::words::{path_segment, rating, sentence};
