//! Share codes: a binary replay in letters and digits alone, which no chat program will alter.
//!
//! A code is also found in RTF, and among JSON's escapes or HTML's tags. A code in the note or a
//! comment of another replay is only text.

mod digits;
mod find;
mod markup;

pub use self::find::has_share_code;
pub(crate) use self::find::{Code, codes_in};
use super::{Format, Opened, binary};
use crate::formats::Header;
use crate::{Coding, ReadError, Replay};

impl Replay {
    /// The share code: one line that holds everything except times, notes and bookmarks.
    pub fn to_share_code(&self) -> String {
        digits::write(&self.without_commentary().to_binary(Coding::Tight))
    }
}

pub(super) fn header(codes: &[Code]) -> Option<Header> {
    binary::header(only_whole_code(codes).ok()?)
}

/// Reads the one whole code among those of a text.
pub(crate) fn decode(codes: &[Code]) -> Result<Opened, ReadError> {
    let mut opened = Opened::new(binary::decode(only_whole_code(codes)?)?, Format::ShareCode);
    if let Some(broken) = codes.iter().find(|code| code.bytes.is_err()) {
        opened.notices.push(format!("another share code, on line {}, is not whole", broken.line));
    }
    Ok(opened)
}

fn only_whole_code(codes: &[Code]) -> Result<&[u8], ReadError> {
    let mut whole = codes.iter().filter(|code| code.bytes.is_ok());
    let (first, second) = (whole.next().or(codes.first()), whole.next());
    if second.is_some() {
        return Err(ReadError::malformed(
            "there are two different share codes here; give one at a time",
        ));
    }
    first.ok_or_else(digits::only_the_start)?.bytes.as_deref().map_err(ReadError::clone)
}
