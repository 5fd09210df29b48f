//! Where replays are read from: files, folders, zip archives, chat logs and episode logs.

mod archive;
mod member_name;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use self::archive::Member;
use crate::formats::bundle::{self, Episode, Piece};
use crate::formats::{self, Screen};
use crate::limits::{self, LimitError};
use crate::text::NotUnicode;
use crate::{ErrorKind, Opened, Place, ReadError};

/// Somewhere that a replay may be read from, with a name to report it by.
///
/// It may be a bundle of several: see [`Source::entries`].
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) place: Place,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    File,
    /// A file that is known to be no pipe or device.
    Regular,
    /// A journal, and the file that held its game before, or holds it by now.
    Journal {
        saved: PathBuf,
    },
    Bytes(Arc<Vec<u8>>),
    Member(Member),
    Episode(Episode),
    Failed(ReadError),
}

impl From<Result<Vec<u8>, ReadError>> for Content {
    fn from(bytes: Result<Vec<u8>, ReadError>) -> Self {
        bytes.map_or_else(Self::Failed, |bytes| Self::Bytes(bytes.into()))
    }
}

impl Source {
    fn new(name: impl Into<PathBuf>, content: Content) -> Self {
        Self { place: Place::named(name.into()), content }
    }

    fn failed(place: Place, error: ReadError) -> Self {
        Self { place, content: Content::Failed(error) }
    }

    /// A file, which is not touched until it is opened.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::new(path, Content::File)
    }

    /// A file, or an entry of a bundle by the name that [`Source::entries`] gives it, such as
    /// `entries.zip/ada.r2048` or `chat.txt:12`.
    pub fn named(name: impl Into<PathBuf>) -> Self {
        let name = name.into();
        match name.metadata() {
            // A pipe can be read only once.
            Ok(found) if !found.is_file() && !found.is_dir() => match File::open(&name) {
                Ok(pipe) => Self::reader(name, pipe),
                Err(_) => Self::file(name),
            },
            Ok(_) => Self::file(name),
            Err(_) => Self::in_bundle(&name).unwrap_or_else(|| Self::file(name)),
        }
    }

    fn in_bundle(name: &Path) -> Option<Self> {
        let log = name.to_str().and_then(|name| name.rsplit_once(':')).map(|it| Path::new(it.0));
        let bundle = log.into_iter().chain(name.ancestors()).find(|path| path.is_file())?;
        Self::file(bundle).entries().into_iter().find(|entry| entry.name() == name)
    }

    /// A journal, read from its `saved` file once the journal is gone.
    pub fn journal(path: PathBuf, saved: PathBuf) -> Self {
        Self::new(path, Content::Journal { saved })
    }

    /// Everything that a reader gives, such as standard input. It is read now, up to the limit.
    pub fn reader(name: impl Into<PathBuf>, reader: impl Read) -> Self {
        Self::new(name, limits::read_limited(reader, 0).into())
    }

    /// Something that could not be got, such as a download. It fails to open as [`ErrorKind::Io`].
    pub fn unavailable(name: impl Into<PathBuf>, cause: impl std::fmt::Display) -> Self {
        Self::new(name, Content::Failed(ReadError::new(ErrorKind::Io, cause)))
    }

    /// Every file in a folder, to any depth and in order of name, but for dot files and what is
    /// in `__MACOSX`.
    ///
    /// A folder within that cannot be searched becomes a source that fails to open.
    pub fn folder(path: impl AsRef<Path>) -> Vec<Self> {
        let found = |name, depth, content| Self { place: Place::below(name, depth), content };
        let is_wanted = |entry: &DirEntry| !is_skipped(entry.file_name().as_encoded_bytes());
        let walk = WalkDir::new(&path).min_depth(1).follow_links(true).into_iter();
        let mut sources: Vec<Self> = walk
            .filter_entry(is_wanted)
            .filter_map(|entry| match entry {
                Ok(entry) if entry.file_type().is_dir() => None,
                Ok(entry) => {
                    // Opening a pipe or a device could wait for ever.
                    let content =
                        if entry.file_type().is_file() { Content::Regular } else { irregular() };
                    let depth = entry.depth();
                    Some(found(entry.into_path(), depth, content))
                }
                Err(error) => Some(found(
                    error.path().unwrap_or(path.as_ref()).to_owned(),
                    error.depth(),
                    Content::Failed(io::Error::from(error).into()),
                )),
            })
            .collect();
        sort_by_name(&mut sources);
        sources
    }

    /// The file's path, or the name that was given.
    pub fn name(&self) -> &Path {
        &self.place.name
    }

    /// Makes this source fail to open, as an [unavailable](Source::unavailable) one does.
    pub fn make_unavailable(&mut self, cause: impl std::fmt::Display) {
        self.content = Content::Failed(ReadError::new(ErrorKind::Io, cause));
    }

    /// The names of its files, if it is a zip archive. Only archives within it are unpacked.
    pub fn archived_names(&self) -> Vec<PathBuf> {
        let bytes = archive::may_be_named(self.name()).then(|| self.bytes()).flatten();
        let bytes = bytes.filter(|bytes| archive::is_one(self.name(), bytes));
        let files = bytes.map(|bytes| archive::list(&self.place, bytes)).unwrap_or_default();
        files.into_iter().map(|file| file.place.name).collect()
    }

    /// Reads the replay, in whatever format it is.
    pub fn open(&self) -> Result<Opened, ReadError> {
        self.open_screened(None)
    }

    pub(crate) fn open_screened<E>(&self, screen: Screen<E>) -> Result<Opened, E>
    where
        E: From<ReadError> + std::fmt::Display,
    {
        match &self.content {
            Content::File => formats::open_screened(self.name(), screen),
            Content::Regular => formats::open_regular(self.name(), screen),
            Content::Journal { saved } => {
                formats::open_screened(self.name(), screen).or_else(|error| {
                    let Ok(mut opened) = formats::open(saved) else { return Err(error) };
                    if self.name().exists() {
                        opened.notices.push(format!(
                            "this is the game as last saved; its journal is unusable: {error}"
                        ));
                    }
                    Ok(opened)
                })
            }
            Content::Bytes(bytes) => formats::decode_screened(bytes, None, screen),
            Content::Member(member) => {
                let mut opened =
                    formats::decode_screened(&member.unpack()?, Some(self.name()), screen)?;
                opened.notices.extend(member.notice());
                Ok(opened)
            }
            Content::Episode(episode) => Ok(episode.open()?),
            Content::Failed(error) => Err(error.clone().into()),
        }
    }

    /// A source for each replay that this one holds. For most that is only itself.
    ///
    /// A zip archive is like a folder, and its files are named `entries.zip/ada/game.r2048`. It
    /// must be named `.zip`, or have no extension. A text with several share codes, such as a chat
    /// log, has an entry for each different one: `chat.txt:12`, and `chat.txt:12#2` for a second
    /// on that line. An episode log of several games has one for each line, named in the same way.
    /// Nothing is written to disk.
    pub fn entries(&self) -> Vec<Self> {
        let Some(parts) = self.split() else { return vec![self.clone()] };
        let mut room = limits::BUNDLED_ENTRIES.saturating_sub(parts.len());
        let entries = parts
            .into_iter()
            .flat_map(|part| part.split_within(&mut room).unwrap_or_else(|| vec![part]));
        entries.collect()
    }

    /// Splits a log in an archive, if the archive has `room` for that many more entries.
    pub(crate) fn split_within(&self, room: &mut usize) -> Option<Vec<Self>> {
        let parts = self.split()?;
        let Some(left) = room.checked_sub(parts.len() - 1) else {
            return Some(vec![Self::failed(self.place.clone(), LimitError::BundledEntries.into())]);
        };
        *room = left;
        Some(parts)
    }

    /// The parts of a bundle, at least one. An archive's may be logs in their turn.
    pub(crate) fn split(&self) -> Option<Vec<Self>> {
        let bytes = self.bytes()?;
        // An archive opens those within it as it is listed, under one limit.
        if !matches!(self.content, Content::Member(_)) && archive::is_one(self.name(), &bytes) {
            return Some(archive::list(&self.place, bytes));
        }
        let pieces = match bundle::pieces(&bytes) {
            Err(error) if error.kind() == ErrorKind::Limit => {
                return Some(vec![Self::failed(self.place.clone(), error)]);
            }
            pieces => pieces.ok().filter(|pieces| pieces.len() > 1)?,
        };
        let (mut last_line, mut on_line) = (0, 0);
        let entries = pieces.into_iter().map(|(line, piece)| {
            on_line = if line == last_line { on_line + 1 } else { 1 };
            last_line = line;
            let mut name = OsString::from(self.name());
            name.push(if on_line == 1 { format!(":{line}") } else { format!(":{line}#{on_line}") });
            let content = match piece {
                Piece::Code(bytes) => bytes.into(),
                Piece::Episode(episode) => Content::Episode(episode),
                Piece::NotUnicode => Content::Failed(NotUnicode { line }.into()),
            };
            Self { place: self.place.line(name.into()), content }
        });
        Some(entries.collect())
    }

    /// The bytes of a file, on disk or in an archive. `None` if it is unreadable or too large, or
    /// is a journal or an episode.
    pub fn bytes(&self) -> Option<Arc<Vec<u8>>> {
        match &self.content {
            Content::File | Content::Regular => {
                let length = self.name().metadata().ok().filter(|it| it.is_file())?.len();
                let fits = length <= limits::INPUT_BYTES as u64;
                let file = fits.then(|| File::open(self.name()).ok())??;
                limits::read_limited(file, length).ok().map(Arc::new)
            }
            Content::Bytes(bytes) => Some(bytes.clone()),
            Content::Member(member) => member.unpack().ok().map(|it| it.into_owned().into()),
            Content::Journal { .. } | Content::Episode(_) | Content::Failed(_) => None,
        }
    }
}

fn irregular() -> Content {
    Content::Failed(ReadError::new(ErrorKind::NotAReplay, "not a regular file"))
}

fn sort_by_name(sources: &mut [Source]) {
    sources.sort_by(|one, other| one.name().as_os_str().cmp(other.name().as_os_str()));
}

/// Whether a file or folder of this name holds only what a system left there.
fn is_skipped(name: &[u8]) -> bool {
    name.starts_with(b".") || name == b"__MACOSX"
}
