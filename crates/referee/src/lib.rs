//! A referee deals each tile only after the move is on record, and signs the finished game.
//!
//! | Part | Feature | Is for |
//! |---|---|---|
//! | `client` | `client` | playing before a referee |
//! | `Referee`, `roster`, `server` | `server` | running contests, and the site |
//!
//! `docs/protocol.md` specifies the messages. This crate never prints.

#[cfg(feature = "client")]
pub mod client;
#[cfg(feature = "server")]
pub mod export;
#[cfg_attr(not(feature = "server"), expect(dead_code))]
mod limits;
#[cfg(feature = "server")]
mod organiser;
#[cfg(feature = "server")]
pub mod server;
#[cfg(feature = "server")]
mod site;
#[cfg(feature = "server")]
mod store;

#[cfg(feature = "server")]
pub use organiser::{Invitation, LinkStatus, Overview, Played, Referee, Uninvited, roster};
#[cfg(feature = "server")]
pub use store::{Error, restore::Restored, uploads::Upload};
