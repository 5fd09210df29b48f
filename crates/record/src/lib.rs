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
//! // Decoding does not check the moves or the score. Verifying does.
//! let read = replay2048_record::decode(&bytes)?.replay;
//! let verified = read.verify(&Demands::default().seed(42))?;
//! assert_eq!((verified.status(), verified.game().score()), (Status::Verified, 12));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate never prints, and never trusts a length field when it allocates.
//!
//! # Features
//!
//! The one feature, `files`, is on by default. It adds `open`, `Source`, `verify_all`,
//! `write_file`, `Library`, the clock and the system's time zone. Without it the crate does no I/O,
//! and still reads and writes every format, and makes and checks seals.
//!
//! # Layout
//!
//! Each part uses only those above it.
//!
//! | Part | Holds |
//! |---|---|
//! | `text`, `time`, `limits`, `status`, `error`, `pace` | the basics |
//! | `coding` | moves and times as compact bytes |
//! | `position` | one board as text |
//! | `replay` | [`Replay`], and its [`Id`] |
//! | `seal` | a referee's signature on a game |
//! | `formats` | each [`Format`], and [`decode`] |
//! | `verdict` | [`verify_bytes`], its [`Report`], and a game's [`Facts`] |
//! | `timeline` | [`Timeline`], for seeking and for playing on |
//! | `files` | all I/O |

mod coding;
mod error;
#[cfg(feature = "files")]
mod files;
mod formats;
pub mod limits;
pub mod pace;
pub mod position;
mod replay;
pub mod seal;
mod status;
pub mod text;
mod time;
mod timeline;
mod verdict;

pub use coding::Coding;
pub use error::{ErrorKind, ReadError};
#[cfg(feature = "files")]
pub use files::{
    Bundle, Contents, Destination, Library, NoHome, Overwrite, PendingFile, Source,
    create_private_folder, open, open_entries, sync_folder, verify_all, verify_entries, write_file,
    write_private_file,
};
pub use formats::{
    Format, Opened, WriteError, decode, has_share_code, is_pasted_replay, journal, read_limited,
    read_moves, read_position, without_free_text,
};
pub use replay::{Bookmark, Fingerprint, Id, InvalidTarget, Replay};
pub use status::Status;
pub use time::{Moment, ParseTimestampError, Timestamp};
pub use timeline::{Milestone, Refused, Timeline};
pub use verdict::{
    Demands, ErrorRow, Facts, Place, Problem, RefereeRow, Rejection, Report, VerdictRow, Verified,
    is_named_zip, verify_bytes,
};
