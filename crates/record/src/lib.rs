//! Replays of 2048: reading and writing them, verifying them, seeking in them and keeping them.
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

mod batch;
mod coding;
mod error;
mod fingerprint;
mod forms;
mod id;
mod library;
pub mod limits;
pub mod pace;
mod replay;
mod report;
mod source;
pub mod standings;
pub mod text;
mod timeline;
mod times;
mod timestamp;
mod verify;
mod write;

pub use batch::{verify_all, verify_entries};
pub use coding::Coding;
pub use error::{ErrorKind, ReadError};
pub use fingerprint::Fingerprint;
pub use forms::{Form, Opened, VrsError, WriteError, decode, has_share_code, open, read_moves};
pub use id::Id;
pub use library::{Bests, Entry, Importer, Library, LibraryError, Recording, Refused};
pub use replay::{Bookmark, Replay};
pub use report::{Problem, Report, Status, Summary};
pub use source::Source;
pub use timeline::{Milestone, Timeline};
pub use timestamp::{ParseTimestampError, Timestamp};
pub use verify::{Demands, Rejection, Verified};
pub use write::{Destination, Overwrite, write_file};
