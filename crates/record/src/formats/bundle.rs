//! Texts that hold several games: chat logs and episode logs.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::foreign::episode;
use super::share::{self, Code};
use super::{Format, Input, Opened, identify};
use crate::ReadError;
use crate::limits::{self, LimitError};

/// One game of a bundle.
pub(crate) enum Piece {
    /// What a share code stands for.
    Code(Result<Vec<u8>, ReadError>),
    Episode(Episode),
    /// A line of an episode log in another encoding, whose player's name would be garbled.
    NotUnicode,
}

/// A line of an episode log, whose bytes it shares with the other lines.
#[derive(Clone)]
pub(crate) struct Episode {
    log: Arc<Vec<u8>>,
    line: Range<usize>,
}

impl Episode {
    pub(crate) fn open(&self) -> Result<Opened, ReadError> {
        episode::decode_line(&self.log[self.line.clone()])
    }
}

impl fmt::Debug for Episode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Episode({:?})", self.line)
    }
}

/// Each game, with the number of its line. There are none if the bytes are in another format.
pub(crate) fn pieces(bytes: &Arc<Vec<u8>>) -> Result<Vec<(usize, Piece)>, ReadError> {
    identify(bytes, None, |row, input| match row.format {
        Format::ShareCode => {
            let codes = share::codes_in(input.text)?.into_iter();
            Ok(codes.map(|Code { line, bytes }| (line, Piece::Code(bytes))).collect())
        }
        Format::Episode => episodes(input, bytes),
        _ => Ok(Vec::new()),
    })
}

fn episodes(input: &Input, bytes: &Arc<Vec<u8>>) -> Result<Vec<(usize, Piece)>, ReadError> {
    let text = input.text;
    // Only a text that was not UTF-8 lies outside the bytes, and has to be copied.
    let (log, start) = if bytes.as_ptr_range().contains(&text.as_ptr()) {
        (bytes.clone(), text.as_ptr().addr() - bytes.as_ptr().addr())
    } else {
        (Arc::new(text.into()), 0)
    };
    let lines = episode::lines(text).take(limits::BUNDLED_ENTRIES + 1).map(|(number, line)| {
        if input.not_unicode.is_some() && text[line.clone()].contains(char::REPLACEMENT_CHARACTER) {
            return (number, Piece::NotUnicode);
        }
        let line = start + line.start..start + line.end;
        (number, Piece::Episode(Episode { log: log.clone(), line }))
    });
    let pieces: Vec<_> = lines.collect();
    LimitError::BundledEntries.unless(pieces.len() <= limits::BUNDLED_ENTRIES)?;
    Ok(pieces)
}
