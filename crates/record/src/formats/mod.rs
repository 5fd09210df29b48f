//! The formats that a replay is written in.
//!
//! `table` lists them all, so a new format needs a module and a `FormatSpec` there. `recognise`
//! picks the spec for some bytes, and that spec's function reads them. `foreign` has other
//! programs' formats.

mod binary;
mod bounded;
#[cfg(feature = "files")]
pub(crate) mod bundle;
pub(crate) mod envelope;
pub(crate) mod foreign;
mod input;
pub mod journal;
mod json;
mod leb128;
mod losses;
mod recognise;
pub(crate) mod share;
mod stream;
mod table;
mod text;

use replay2048_core::{Fault, Origin, Size, Spawn, Variant};

pub(crate) use self::recognise::Recognised;
pub use self::share::has_share_code;
pub use self::stream::{read_limited, read_moves, read_position};
pub use self::text::without_free_text;
use crate::limits::LimitError;
use crate::{ReadError, Replay};

/// Most formats are recognised from this many bytes at the start.
pub(crate) const HEAD_BYTES: usize = 1 << 20;

/// A format that a replay can be stored in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A `.r2048` file.
    Binary,
    /// A game in progress, in the library.
    Journal,
    /// `key: value` lines, then the moves.
    Text,
    /// Our own JSON.
    Json,
    /// One line that starts with `r2048`.
    ShareCode,
    /// 2048verse's `.vrs`.
    Vrs,
    /// The older `replay_...` strings of 2048league and 2048verse.
    VerseLegacy,
    /// 2048 Open Fun Game's JSON.
    OpenFun,
    /// 2048next's RPL1 as text, which starts with `REPLAY_v1RPL_B64_`.
    Rpl1,
    /// 2048next's RPL1 as bytes.
    Rpl1Binary,
    /// An episode log of the 2048-Framework course, with a game on each line.
    Episode,
}

/// A replay as it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opened {
    /// The replay, not yet verified.
    pub replay: Replay,
    /// The format that it was in.
    pub format: Format,
    /// Sentences for the user about anything that was changed or left out in reading.
    pub notices: Vec<String>,
}

impl Opened {
    fn new(replay: Replay, format: Format) -> Self {
        Self { replay, format, notices: Vec::new() }
    }
}

/// Why a replay could not be written in a [`Format`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WriteError {
    /// The output would be too large to read back.
    #[error(transparent)]
    Limit(#[from] LimitError),
    /// The format is read, but never written.
    #[error("the {} format can be read, but not written", .0.name())]
    ReadOnly(Format),
    /// The format holds only legal games.
    #[error(transparent)]
    Illegal(Fault),
    /// The format cannot represent the game. The message says why.
    #[error("{0}")]
    Unfit(&'static str),
}

/// What a replay states ahead of its moves.
#[derive(Clone, Copy)]
pub(crate) struct Header {
    pub(crate) variant: Variant,
    pub(crate) origin: Origin,
    /// The number of moves that reading it would decode.
    pub(crate) stated_moves: usize,
    /// The fewest moves that the game can turn out to have.
    pub(crate) min_moves: usize,
}

/// How much some text looks like a format.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Confidence {
    Absent,
    /// Reading will most likely fail, but with a more useful error than "not a replay".
    Weak,
    Strong,
}

/// Reads bytes in any [`Format`], which is detected from their content.
pub fn decode(bytes: &[u8]) -> Result<Opened, ReadError> {
    Recognised::new(bytes, None)?.read()
}

/// Whether text is a pasted replay and not a file name: it [has a share code](has_share_code), or
/// is 2048next's RPL1. The replay may still be damaged.
pub fn is_pasted_replay(text: &str) -> bool {
    has_share_code(text) || foreign::rpl1::recognises_text(text)
}

/// The spawn at a row and column. The row is not checked: a spawn below the board is an illegal
/// move, which any of our own formats can hold.
fn spawn_at(size: Size, row: usize, column: usize, tile: u64) -> Option<Spawn> {
    Spawn::new(row.checked_mul(size.columns())?.checked_add(column)?, tile)
        .filter(|_| column < size.columns())
}
