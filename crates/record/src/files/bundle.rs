//! Bundles: zip archives, chat logs and episode logs, and the entries that they split into.

use std::ffi::OsString;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::archive;
use super::source::{Source, SourceKind};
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
    pub(super) data: BundleData,
}

/// What was read of a bundle, kept so that it is not read again.
pub(super) enum BundleData {
    Archive(Arc<Vec<u8>>),
    Codes(Vec<Code>),
    Episodes(Arc<Vec<u8>>, Vec<EpisodeLine>),
    PastLimit(ReadError),
    /// Nothing is in memory, so the source is read when it is split. The error is reported if it
    /// then turns out not to be a bundle.
    Unloaded(ReadError),
}

impl BundleData {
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
    /// Reads the bundle as one replay. That succeeds for a text with only one whole share code. For
    /// any other bundle, the error says why it is not one replay.
    pub fn only_replay(&self) -> Result<Opened, ReadError> {
        match &self.data {
            BundleData::Archive(_) => Err(archive_error()),
            BundleData::Codes(codes) => share::decode(codes),
            BundleData::Episodes(..) => Err(episode::several_games()),
            BundleData::PastLimit(error) | BundleData::Unloaded(error) => Err(error.clone()),
        }
    }

    /// The bundle's entries, of which there is at least one. See [`Source::entries`].
    pub fn entries(self) -> Vec<Source> {
        let parts = self.split();
        let mut entries_left = limits::BUNDLED_ENTRIES.saturating_sub(parts.len());
        let entries = parts.into_iter().flat_map(|part| match part.find_bundle() {
            Some(log) => log.split_within(&mut entries_left),
            None => vec![part],
        });
        entries.collect()
    }

    /// Splits a log in an archive, if the archive may have that many more entries.
    pub(super) fn split_within(self, entries_left: &mut usize) -> Vec<Source> {
        let place = self.source.place.clone();
        let parts = self.split();
        let Some(left) = entries_left.checked_sub(parts.len() - 1) else {
            return vec![Source::failed(place, LimitError::BundledEntries.into())];
        };
        *entries_left = left;
        parts
    }

    /// Splits the bundle into at least one part. An archive's parts may be logs, which can be split
    /// again.
    pub(super) fn split(self) -> Vec<Source> {
        let Self { source, data } = self;
        let failed = |error| vec![Source::failed(source.place.clone(), error)];
        match data {
            BundleData::Archive(bytes) => archive::list(&source.place, bytes),
            BundleData::Codes(codes) => {
                named_by_line(&source, codes.into_iter().map(|code| (code.line, code.bytes.into())))
            }
            BundleData::Episodes(_, lines) if lines.len() > limits::BUNDLED_ENTRIES => {
                failed(LimitError::BundledEntries.into())
            }
            BundleData::Episodes(log, lines) => {
                let game = |EpisodeLine { number, range }| match range {
                    Some(line) => (number, SourceKind::Episode(Episode { log: log.clone(), line })),
                    None => (number, SourceKind::Failed(NotUnicode { line: number }.into())),
                };
                named_by_line(&source, lines.into_iter().map(game))
            }
            BundleData::PastLimit(error) => failed(error),
            BundleData::Unloaded(error) => {
                source.find_bundle().map_or_else(|| failed(error), Self::split)
            }
        }
    }

    /// Roughly how much memory the bundle holds.
    pub(super) fn heap_bytes(&self) -> usize {
        let code_bytes = |code: &Code| size_of::<Code>() + code.bytes.as_ref().map_or(0, Vec::len);
        match &self.data {
            BundleData::Archive(bytes) => bytes.len(),
            BundleData::Codes(codes) => codes.iter().map(code_bytes).sum(),
            BundleData::Episodes(log, lines) => log.len() + size_of_val(&lines[..]),
            BundleData::PastLimit(_) | BundleData::Unloaded(_) => 0,
        }
    }

    /// Frees the bundle's memory, so that splitting it has to read it again.
    pub(super) fn release(&mut self) {
        if !matches!(self.data, BundleData::Unloaded(_)) {
            let changed = "cannot be read: it changed while it was being read";
            self.data = BundleData::Unloaded(ReadError::new(ErrorKind::Io, changed));
        }
    }
}

/// Names each game of a log `chat.txt:12`, or `chat.txt:12#2` if it is the second on its line.
fn named_by_line(log: &Source, games: impl Iterator<Item = (usize, SourceKind)>) -> Vec<Source> {
    let (mut last_line, mut on_line) = (0, 0);
    let entries = games.map(|(line, kind)| {
        on_line = if line == last_line { on_line + 1 } else { 1 };
        last_line = line;
        let mut name = OsString::from(log.name());
        name.push(if on_line == 1 { format!(":{line}") } else { format!(":{line}#{on_line}") });
        Source { place: log.place.line(name.into()), kind }
    });
    entries.collect()
}

/// One line of an episode log. All the lines share the log's bytes.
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
