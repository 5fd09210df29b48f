//! Bundles: zip archives, chat logs and episode logs, and the entries that they split into.

use std::ffi::OsString;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::archive;
use super::source::{Content, Source};
use crate::formats::bundle::{EpisodeLine, Games, archive_error};
use crate::formats::foreign::episode;
use crate::formats::share::{self, Code};
use crate::limits::{self, LimitError};
use crate::text::NotUnicode;
use crate::{ErrorKind, Opened, ReadError};

/// What a [`Source`] turns out to hold.
pub enum Contents<T = Opened> {
    /// One replay.
    One(T),
    /// An archive, or a log of several games.
    Bundle(Box<Bundle>),
}

/// A zip archive, a text with several share codes, or an episode log of several games.
pub struct Bundle {
    pub(super) source: Source,
    pub(super) held: Held,
}

/// What was read of a bundle, kept so that it is not read again.
pub(super) enum Held {
    Archive(Arc<Vec<u8>>),
    Codes(Vec<Code>),
    Episodes(Arc<Vec<u8>>, Vec<EpisodeLine>),
    PastLimit(ReadError),
    /// It is read when it is split. The error stands for it if it is then no bundle.
    Nothing(ReadError),
}

impl Held {
    pub(super) fn of_log(games: Games, bytes: impl FnOnce() -> Arc<Vec<u8>>) -> Self {
        match games {
            Games::Codes(codes) => Self::Codes(codes),
            Games::Episodes { recoded: None, lines } => Self::Episodes(bytes(), lines),
            Games::Episodes { recoded: Some(text), lines } => {
                Self::Episodes(Arc::new(text.into()), lines)
            }
        }
    }
}

impl Bundle {
    /// For a caller that wants one replay. A text with only one whole share code gives that, and
    /// any other bundle gives the reason why it is not one replay.
    pub fn only_replay(&self) -> Result<Opened, ReadError> {
        match &self.held {
            Held::Archive(_) => Err(archive_error()),
            Held::Codes(codes) => share::decode(codes),
            Held::Episodes(..) => Err(episode::several_games()),
            Held::PastLimit(error) | Held::Nothing(error) => Err(error.clone()),
        }
    }

    /// See [`Source::entries`]. There is at least one.
    pub fn entries(self) -> Vec<Source> {
        let parts = self.split();
        let mut room = limits::BUNDLED_ENTRIES.saturating_sub(parts.len());
        let entries = parts.into_iter().flat_map(|part| match part.find_bundle() {
            Some(log) => log.split_within(&mut room),
            None => vec![part],
        });
        entries.collect()
    }

    /// Splits a log in an archive, if the archive has `room` for that many more entries.
    pub(super) fn split_within(self, room: &mut usize) -> Vec<Source> {
        let place = self.source.place.clone();
        let parts = self.split();
        let Some(left) = room.checked_sub(parts.len() - 1) else {
            return vec![Source::failed(place, LimitError::BundledEntries.into())];
        };
        *room = left;
        parts
    }

    /// Its parts, at least one. An archive's may be logs in their turn.
    pub(super) fn split(self) -> Vec<Source> {
        let Self { source, held } = self;
        let failed = |error| vec![Source::failed(source.place.clone(), error)];
        match held {
            Held::Archive(bytes) => archive::list(&source.place, bytes),
            Held::Codes(codes) => {
                named_by_line(&source, codes.into_iter().map(|code| (code.line, code.bytes.into())))
            }
            Held::Episodes(_, lines) if lines.len() > limits::BUNDLED_ENTRIES => {
                failed(LimitError::BundledEntries.into())
            }
            Held::Episodes(log, lines) => {
                let game = |EpisodeLine { number, range }| match range {
                    Some(line) => (number, Content::Episode(Episode { log: log.clone(), line })),
                    None => (number, Content::Failed(NotUnicode { line: number }.into())),
                };
                named_by_line(&source, lines.into_iter().map(game))
            }
            Held::PastLimit(error) => failed(error),
            Held::Nothing(error) => source.find_bundle().map_or_else(|| failed(error), Self::split),
        }
    }

    /// Roughly the memory that it holds.
    pub(super) fn heap_bytes(&self) -> usize {
        let code_bytes = |code: &Code| size_of::<Code>() + code.bytes.as_ref().map_or(0, Vec::len);
        match &self.held {
            Held::Archive(bytes) => bytes.len(),
            Held::Codes(codes) => codes.iter().map(code_bytes).sum(),
            Held::Episodes(log, lines) => log.len() + size_of_val(&lines[..]),
            Held::PastLimit(_) | Held::Nothing(_) => 0,
        }
    }

    /// Frees that memory, at the cost of reading the bundle again.
    pub(super) fn release(&mut self) {
        if !matches!(self.held, Held::Nothing(_)) {
            let changed = "cannot be read: it changed while it was being read";
            self.held = Held::Nothing(ReadError::new(ErrorKind::Io, changed));
        }
    }
}

/// Names each game of a log `chat.txt:12`, or `chat.txt:12#2` if it is the second on its line.
fn named_by_line(log: &Source, games: impl Iterator<Item = (usize, Content)>) -> Vec<Source> {
    let (mut last_line, mut on_line) = (0, 0);
    let entries = games.map(|(line, content)| {
        on_line = if line == last_line { on_line + 1 } else { 1 };
        last_line = line;
        let mut name = OsString::from(log.name());
        name.push(if on_line == 1 { format!(":{line}") } else { format!(":{line}#{on_line}") });
        Source { place: log.place.line(name.into()), content }
    });
    entries.collect()
}

/// A line of an episode log, whose bytes it shares with the other lines.
#[derive(Clone)]
pub(super) struct Episode {
    log: Arc<Vec<u8>>,
    line: Range<usize>,
}

impl Episode {
    pub(super) fn open(&self) -> Result<Opened, ReadError> {
        episode::decode_line(&self.log[self.line.clone()])
    }
}

impl fmt::Debug for Episode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Episode({:?})", self.line)
    }
}
