//! The referee, which deals each tile only after the move is stored, and signs the finished game.
//! This crate has both its server and its client.
//!
//! | Part | Feature | Job |
//! |---|---|---|
//! | `client` | `client` | playing before a referee, and sharing games on its site |
//! | `server` | `server` | HTTP, WebSockets, and the writer thread that deals tiles |
//! | `organiser` (`Referee`, `roster`) | `server` | the organiser's operations on a data folder |
//! | `export` | `server` | writing a contest out, for anyone to check |
//! | `site` | `server` | rendering the pages |
//! | `store` | `server` | the data folder, and all SQL |
//!
//! `client` uses none of the others. Each of the rest uses only parts that are listed below it.
//!
//! `docs/protocol.md` specifies the messages. This crate never prints.

#[cfg(feature = "client")]
pub mod client;
#[cfg(feature = "server")]
mod engines;
#[cfg(feature = "server")]
mod error;
#[cfg(feature = "server")]
pub mod export;
#[cfg(feature = "server")]
mod limits;
#[cfg(feature = "server")]
mod organiser;
#[cfg(feature = "server")]
mod schedule;
#[cfg(feature = "server")]
pub mod server;
#[cfg(feature = "server")]
mod site;
#[cfg(feature = "server")]
mod store;

#[cfg(feature = "server")]
pub use error::Error;
#[cfg(feature = "server")]
use error::Result;
#[cfg(feature = "server")]
pub use organiser::{
    Invitation, LinkStatus, MemberWithLink, Overview, Played, Referee, Removed, Season, Uninvited,
    roster,
};
#[cfg(feature = "server")]
pub use store::{
    club::Settings, members::FormerMember, members::MemberRow, restore::Restored, uploads::Upload,
};
