//! A referee deals each tile only after the move is on record, and signs the finished game.
//!
//! | Part | Feature | Is for |
//! |---|---|---|
//! | [`protocol`], [`Terms`], [`Link`], [`StandingRow`] | | everyone |
//! | [`export`] | | recomputing a contest's standings, offline |
//! | `client` | `client` | playing before a referee |
//! | `Referee`, `roster`, `server` | `server` | running contests, and the site |
//!
//! ```
//! use replay2048_referee::{Count, Link};
//!
//! let link: Link = "https://example.org/c/spring#0123abcd".parse()?;
//! assert_eq!((link.contest().as_str(), link.token()), ("spring", Some("0123abcd")));
//! assert_eq!("mean:3".parse::<Count>()?.in_words(), "the mean of the best 3 games");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `docs/protocol.md` specifies the messages. This crate never prints.

mod as_text;
#[cfg(feature = "client")]
pub mod client;
mod decision;
pub mod export;
#[cfg_attr(not(feature = "server"), expect(dead_code))]
mod limits;
mod link;
#[cfg(feature = "server")]
mod organiser;
pub mod protocol;
#[cfg(feature = "server")]
pub mod roster;
#[cfg(feature = "server")]
pub mod server;
#[cfg(feature = "server")]
mod site;
mod standings;
#[cfg(feature = "server")]
mod store;
mod terms;

pub use decision::{Action, Decision};
pub use link::{BaseUrl, Link, ParseLinkError};
#[cfg(feature = "server")]
pub use organiser::{Invitation, LinkStatus, Overview, Played, Referee, Uninvited};
pub use standings::{Score, StandingRow};
#[cfg(feature = "server")]
pub use store::{Error, restore::Restored, uploads::Upload};
pub use terms::{
    Count, Listing, ParseCountError, ParseWatchingError, Phase, Reset, ResetCause, Terms, Watching,
};
