//! Replays of 2048: reading and writing them, verifying them and seeking in them.
//!
//! ```
//! use replay2048_core::{Log, Variant};
//! use replay2048_record::{Coding, Demands, Replay, Status};
//!
//! let mut replay = Replay::new(Log::from_moves(Variant::default(), 42, "LDRU".parse()?))?;
//! replay.set_player("ada")?;
//! replay.set_claim(Some(12));
//! let bytes = replay.to_binary(Coding::Plain);
//!
//! // What was read is only the file's word, until it is verified.
//! let read = replay2048_record::decode(&bytes)?.replay;
//! let verified = read.verify(&Demands::default().seed(42))?;
//! assert_eq!((verified.status(), verified.game().score()), (Status::Verified, 12));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate never prints, and never allocates on the word of a length field.
//!
//! # Features
//!
//! All are on by default. With `default-features = false`, the example above still works, on a
//! handful of small crates.
//!
//! | Feature | Adds |
//! |---|---|
//! | `seal` | ids, and making and checking seals |
//! | `formats` | every format but `.r2048`, and dates and positions as text |
//! | `batch` | `Source`, `verify_all` and their reports |
//! | `library` | where the player's folder is, and `write_file` |

// Each feature calls private helpers that the others do not.
#![cfg_attr(not(feature = "library"), allow(dead_code, unused_imports))]

#[cfg(feature = "batch")]
mod batch;
mod coding;
mod error;
mod fingerprint;
mod formats;
#[cfg(feature = "seal")]
mod id;
#[cfg(feature = "library")]
mod library;
pub mod limits;
pub mod pace;
#[cfg(feature = "forms")]
pub mod position;
mod replay;
#[cfg(feature = "batch")]
mod report;
pub mod seal;
#[cfg(feature = "batch")]
mod source;
mod status;
mod target;
pub mod text;
mod timeline;
mod times;
mod timestamp;
#[cfg(feature = "batch")]
mod verdict_row;
mod verify;
#[cfg(feature = "library")]
mod write;

#[cfg(feature = "batch")]
pub use batch::{verify_all, verify_entries};
pub use coding::Coding;
pub use error::{ErrorKind, ReadError};
pub use fingerprint::Fingerprint;
pub use formats::{Format, Opened, WriteError, decode, open};
#[cfg(feature = "forms")]
pub use formats::{VrsError, has_share_code, is_pasted_replay, journal, read_moves};
#[cfg(feature = "seal")]
pub use id::Id;
#[cfg(feature = "library")]
pub use library::{Library, NoHome};
pub use replay::{Bookmark, Replay};
#[cfg(feature = "batch")]
pub use report::{Problem, Report, Summary};
#[cfg(feature = "batch")]
pub use source::{Place, Source, is_named_zip};
pub use status::Status;
pub use target::InvalidTarget;
pub use timeline::{Milestone, Refused, Timeline};
#[cfg(feature = "forms")]
pub use timestamp::ParseTimestampError;
pub use timestamp::{Moment, Timestamp};
#[cfg(feature = "batch")]
pub use verdict_row::{ErrorRow, RefereeRow, VerdictRow};
pub use verify::{Demands, Rejection, Verified};
#[cfg(feature = "library")]
pub use write::{
    Destination, Overwrite, PendingFile, create_private_folder, sync_folder, write_file,
};
