//! All of the crate's I/O.
//!
//! A [`Source`] is somewhere to read from. `read` gets its bytes, which are a replay or a
//! [`Bundle`] of several. `entries` works through many sources and their bundles in parallel, and
//! `verify` does that for verdicts. `write` writes a file whole or not at all.

mod archive;
mod bundle;
mod entries;
mod library;
mod member_name;
mod read;
mod source;
mod verify;
mod write;

use std::path::Path;

pub use self::bundle::{Bundle, Contents};
pub use self::entries::open_entries;
pub use self::library::{Library, NoHome};
pub use self::source::Source;
pub use self::verify::{verify_all, verify_entries};
pub use self::write::{
    Destination, Overwrite, PendingFile, create_private_folder, sync_folder, write_file,
    write_private_file,
};
use crate::{Opened, ReadError};

/// Reads a file in any [`Format`](crate::Format), which is detected from its content.
///
/// The name matters only for a `.vrs` game, whose player, date and claimed score are kept there.
pub fn open(path: impl AsRef<Path>) -> Result<Opened, ReadError> {
    Source::file(path.as_ref()).open()
}
