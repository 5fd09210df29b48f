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
//! The one feature, `files`, is on by default. It adds `open`, `Source`, `verify_all`,
//! `write_file`, `Library`, the clock and the system's time zone. Without it the crate does no I/O,
//! and still reads and writes every format, and makes and checks seals.

#[cfg(feature = "files")]
mod batch;
mod coding;
mod error;
mod fingerprint;
mod formats;
mod id;
#[cfg(feature = "files")]
mod library;
pub mod limits;
pub mod pace;
mod place;
pub mod position;
mod replay;
mod report;
pub mod seal;
#[cfg(feature = "files")]
mod source;
mod status;
mod target;
pub mod text;
mod timeline;
mod times;
mod timestamp;
mod verdict_row;
mod verify;
#[cfg(feature = "files")]
mod write;

#[cfg(feature = "files")]
pub use batch::{verify_all, verify_entries};
pub use coding::Coding;
pub use error::{ErrorKind, ReadError};
pub use fingerprint::Fingerprint;
#[cfg(feature = "files")]
pub use formats::open;
pub use formats::{Format, Opened, WriteError, decode};
pub use formats::{VrsError, has_share_code, is_pasted_replay, journal, read_moves};
pub use id::Id;
#[cfg(feature = "files")]
pub use library::{Library, NoHome};
pub use place::{Place, is_named_zip};
pub use replay::{Bookmark, Replay};
pub use report::{Problem, Report, Summary};
#[cfg(feature = "files")]
pub use source::Source;
pub use status::Status;
pub use target::InvalidTarget;
pub use timeline::{Milestone, Refused, Timeline};
pub use timestamp::ParseTimestampError;
pub use timestamp::{Moment, Timestamp};
pub use verdict_row::{ErrorRow, RefereeRow, VerdictRow};
pub use verify::{Demands, Rejection, Verified};
#[cfg(feature = "files")]
pub use write::{
    Destination, Overwrite, PendingFile, create_private_folder, sync_folder, write_file,
};
