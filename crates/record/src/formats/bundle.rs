//! Detecting files that hold several games: zip archives, chat logs and episode logs.

use std::borrow::Cow;
use std::ops::Range;

use super::foreign::episode;
use super::recognise::ZIP_ARCHIVE;
use super::share::Code;
use super::{Format, Recognised};
use crate::{ErrorKind, ReadError, limits};

/// The games of a log, found but not decoded.
pub(crate) enum Games {
    Codes(Vec<Code>),
    Episodes {
        /// The log converted to UTF-8, if it was in another encoding. The lines' ranges refer to
        /// this if it is there, and otherwise to the original bytes.
        recoded: Option<String>,
        /// At most one more than [`limits::BUNDLED_ENTRIES`].
        lines: Vec<EpisodeLine>,
    },
}

pub(crate) struct EpisodeLine {
    pub(crate) number: usize,
    /// `None` for a line in another encoding, whose player's name would be garbled.
    pub(crate) range: Option<Range<usize>>,
}

impl Recognised<'_> {
    pub(crate) fn has_several_games(&self) -> bool {
        match self.spec.format {
            Format::Episode => episode::lines(self.input.text()).nth(1).is_some(),
            _ => self.input.codes.len() > 1,
        }
    }

    pub(crate) fn into_games(self) -> Games {
        let input = self.input;
        if self.spec.format != Format::Episode {
            return Games::Codes(input.codes);
        }
        let text = input.text();
        let start = match input.decoded {
            Cow::Borrowed(_) => text.as_ptr().addr() - input.bytes.as_ptr().addr(),
            Cow::Owned(_) => input.text.start,
        };
        let lines = episode::lines(text).take(limits::BUNDLED_ENTRIES + 1).map(|(number, line)| {
            let is_garbled = input.not_unicode.is_some()
                && text[line.clone()].contains(char::REPLACEMENT_CHARACTER);
            let range = start + line.start..start + line.end;
            EpisodeLine { number, range: if is_garbled { None } else { Some(range) } }
        });
        let lines = lines.collect();
        let recoded = match input.decoded {
            Cow::Borrowed(_) => None,
            Cow::Owned(recoded) => Some(recoded),
        };
        Games::Episodes { recoded, lines }
    }
}

/// Whether the start of a file is enough to show an episode log of several games.
pub(crate) fn starts_episode_log(head: &str) -> bool {
    episode::starts_with_whole_game(head)
        && episode::recognises(head)
        && episode::lines(head).nth(1).is_some()
}

/// The error for a zip archive that is read as one replay.
pub(crate) fn archive_error() -> ReadError {
    ReadError::new(ErrorKind::NotAReplay, ZIP_ARCHIVE)
}
