//! Replays of 2048 as animated GIFs, still pictures, web pages and tables of moves.
//!
//! [`encode_for_file`] encodes a game in the format that a file's extension names. [`palette`] and
//! [`trust`] have the colours and the words that the terminal uses too.
//!
//! ```
//! use replay2048_core::{Log, Variant};
//! use replay2048_media::Clip;
//! use replay2048_record::{Replay, Timeline};
//!
//! let log = Log::from_moves(Variant::default(), 42, "LDRU".parse()?);
//! let timeline = Timeline::new(Replay::new(log)?);
//!
//! let page = replay2048_media::html(&timeline, &Clip::default())?;
//! assert!(page.bytes.starts_with(b"<!doctype html>"));
//!
//! let picture = replay2048_media::gif(&timeline, &Clip::default().range(1, 3).speed(2.0))?;
//! assert!(picture.bytes.starts_with(b"GIF89a") && picture.notices.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate never prints, reads the clock or opens a file.

mod animation;
mod clip;
mod drawing;
mod error;
mod game_format;
mod move_table;
mod page;
pub mod palette;
mod picture;
#[cfg(feature = "standings")]
mod standings;
pub mod trust;

pub use animation::gif;
pub use clip::Clip;
pub use error::Error;
pub use game_format::{GameFormat, Medium, encode_for_file};
pub use move_table::{GameRows, TableFormat};
pub use page::{Asset, Download, Hosted, Notice, assets, compacted, html, html_with_review};
pub use picture::{Pixels, logo, pixels, png};
#[cfg(feature = "standings")]
pub use standings::{Place, StandingsPicture};

/// A rendered file, and any notices for the user about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rendered {
    /// The file's contents.
    pub bytes: Vec<u8>,
    /// The ways in which the file differs from what was asked for, as lower-case sentences without
    /// a full stop.
    pub notices: Vec<String>,
}
