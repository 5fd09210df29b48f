//! Where replays are read from: files, folders, zip archives, chat logs and episode logs.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::archive::{self, Member};
use super::bundle::{Bundle, BundleData, Contents, Episode};
use super::member_name::is_skipped;
use super::read::{self, FileStart, Turn};
use crate::formats::bundle::{archive_error, starts_episode_log};
use crate::formats::foreign::{episode, open_fun};
use crate::formats::{Recognised, read_limited};
use crate::limits;
use crate::{ErrorKind, Opened, Place, ReadError};

/// Somewhere that a replay may be read from, with a name to report it by.
///
/// It may be a bundle of several: see [`Source::entries`].
#[derive(Clone, Debug)]
pub struct Source {
    pub(super) place: Place,
    pub(super) kind: SourceKind,
}

#[derive(Clone, Debug)]
pub(super) enum SourceKind {
    File,
    /// A file that is known not to be a pipe or a device.
    Regular,
    /// A journal. `saved` is the file that held its game before, or that will once the journal is
    /// closed.
    Journal {
        saved: PathBuf,
    },
    Bytes(Arc<Vec<u8>>),
    Member(Member),
    Episode(Episode),
    Failed(ReadError),
}

impl From<Result<Vec<u8>, ReadError>> for SourceKind {
    fn from(bytes: Result<Vec<u8>, ReadError>) -> Self {
        bytes.map_or_else(Self::Failed, |bytes| Self::Bytes(bytes.into()))
    }
}

/// What [`Source::load`] gives.
enum Loaded<'a> {
    /// The turn comes first, so that a pattern drops it after the bytes.
    Bytes(Turn, Cow<'a, [u8]>),
    /// A replay whose format was known without its bytes, or that was decoded as a stream.
    Replay(Box<Opened>),
    /// A large file whose start shows that it is a bundle. The rest has not been read. The error is
    /// for a caller that wants one replay.
    LargeBundle(ReadError),
}

impl Source {
    fn new(name: impl Into<PathBuf>, kind: SourceKind) -> Self {
        Self { place: Place::named(name.into()), kind }
    }

    pub(super) fn failed(place: Place, error: ReadError) -> Self {
        Self { place, kind: SourceKind::Failed(error) }
    }

    /// A file, which is not touched until it is opened.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::new(path, SourceKind::File)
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
        let log =
            name.to_str().and_then(|name| name.rsplit_once(':')).map(|(log, _line)| Path::new(log));
        let bundle = log.into_iter().chain(name.ancestors()).find(|path| path.is_file())?;
        Self::file(bundle).entries().into_iter().find(|entry| entry.name() == name)
    }

    /// A journal. If it is gone or unusable, the game is read from its `saved` file instead.
    pub fn journal(path: PathBuf, saved: PathBuf) -> Self {
        Self::new(path, SourceKind::Journal { saved })
    }

    /// Everything that a reader gives, such as standard input. It is read now, up to the limit.
    pub fn reader(name: impl Into<PathBuf>, reader: impl Read) -> Self {
        Self::new(name, read_limited(reader, 0).into())
    }

    /// A source that could not be fetched, such as a failed download. Opening it gives
    /// [`ErrorKind::Io`].
    pub fn unavailable(name: impl Into<PathBuf>, cause: impl std::fmt::Display) -> Self {
        Self::new(name, SourceKind::Failed(ReadError::new(ErrorKind::Io, cause)))
    }

    /// Every file in a folder, to any depth and in order of name, except dot files and the contents
    /// of `__MACOSX`.
    ///
    /// A subfolder that cannot be searched becomes a source that fails to open.
    pub fn folder(path: impl AsRef<Path>) -> Vec<Self> {
        let found = |name, depth, kind| Self { place: Place::below(name, depth), kind };
        let is_wanted = |entry: &DirEntry| !is_skipped(entry.file_name().as_encoded_bytes());
        let walk = WalkDir::new(&path).min_depth(1).follow_links(true).into_iter();
        let mut sources: Vec<Self> = walk
            .filter_entry(is_wanted)
            .filter_map(|entry| match entry {
                Ok(entry) if entry.file_type().is_dir() => None,
                Ok(entry) => {
                    // Opening a pipe or a device could wait for ever.
                    let kind = if entry.file_type().is_file() {
                        SourceKind::Regular
                    } else {
                        not_a_regular_file()
                    };
                    let depth = entry.depth();
                    Some(found(entry.into_path(), depth, kind))
                }
                Err(error) => Some(found(
                    error.path().unwrap_or(path.as_ref()).to_owned(),
                    error.depth(),
                    SourceKind::Failed(io::Error::from(error).into()),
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
        self.kind = SourceKind::Failed(ReadError::new(ErrorKind::Io, cause));
    }

    /// The names of the files in this source, if it is a zip archive. Only nested archives are
    /// unpacked.
    pub fn archived_names(&self) -> Vec<PathBuf> {
        let bytes = if archive::may_be_zip_name(self.name()) { self.bytes() } else { None };
        let bytes = bytes.filter(|bytes| archive::is_zip(self.name(), bytes));
        let files = bytes.map(|bytes| archive::list(&self.place, bytes)).unwrap_or_default();
        files.into_iter().map(|file| file.place.name).collect()
    }

    /// Reads the replay, in whatever format it is.
    pub fn open(&self) -> Result<Opened, ReadError> {
        self.open_with(|recognised| recognised.read())
    }

    /// Reads the replay, or finds that there are several.
    pub fn contents(&self) -> Result<Contents, ReadError> {
        self.contents_with(|recognised| recognised.read())
    }

    pub(super) fn open_with<E: From<ReadError>>(
        &self,
        decode: impl FnOnce(&Recognised) -> Result<Opened, E>,
    ) -> Result<Opened, E> {
        match self.load()? {
            Loaded::Bytes(_turn, bytes) => Ok(self.with_notice(decode(&self.recognise(&bytes)?)?)),
            Loaded::Replay(opened) => Ok(*opened),
            Loaded::LargeBundle(error) => Err(error.into()),
        }
    }

    pub(super) fn contents_with<E: From<ReadError>>(
        &self,
        decode: impl FnOnce(&Recognised) -> Result<Opened, E>,
    ) -> Result<Contents, E> {
        match self.load()? {
            Loaded::Bytes(_turn, bytes) => {
                self.examine(bytes, |recognised| Ok(self.with_notice(decode(recognised)?)))
            }
            Loaded::Replay(opened) => Ok(Contents::One(*opened)),
            Loaded::LargeBundle(error) => Ok(self.bundle(BundleData::Unloaded(error))),
        }
    }

    fn load(&self) -> Result<Loaded<'_>, ReadError> {
        Ok(match &self.kind {
            SourceKind::File => self.load_file(false)?,
            SourceKind::Regular => self.load_file(true)?,
            SourceKind::Journal { saved } => Loaded::Replay(self.open_journal(saved)?.into()),
            SourceKind::Bytes(bytes) => Loaded::Bytes(None, bytes.as_slice().into()),
            SourceKind::Member(member) => {
                Loaded::Bytes(read::wait_for_room(member.size), member.unpack()?)
            }
            SourceKind::Episode(episode) => Loaded::Replay(episode.open()?.into()),
            SourceKind::Failed(error) => return Err(error.clone()),
        })
    }

    fn load_file(&self, is_regular: bool) -> Result<Loaded<'_>, ReadError> {
        let file = match read::start(self.name(), is_regular)? {
            FileStart::Whole(bytes) => return Ok(Loaded::Bytes(None, bytes.into())),
            FileStart::Large(file) => file,
        };
        let text = file.text();
        Ok(if open_fun::recognises(text) {
            Loaded::Replay(file.read_open_fun()?.into())
        } else if starts_episode_log(text) {
            Loaded::LargeBundle(episode::several_games())
        } else if archive::is_zip(self.name(), &file.head) {
            Loaded::LargeBundle(archive_error())
        } else {
            Loaded::Bytes(read::wait_for_room(file.length), file.read_to_end()?.into())
        })
    }

    fn open_journal(&self, saved: &Path) -> Result<Opened, ReadError> {
        Self::file(self.name()).open().or_else(|error| {
            let Ok(mut opened) = Self::file(saved).open() else { return Err(error) };
            if self.name().exists() {
                opened.notices.push(format!(
                    "this is the game as last saved; its journal is unusable: {error}"
                ));
            }
            Ok(opened)
        })
    }

    /// Detects the format. The name is passed on only for a real file, since no other name says
    /// anything about its game.
    fn recognise<'a>(&'a self, bytes: &'a [u8]) -> Result<Recognised<'a>, ReadError> {
        let is_file = !matches!(self.kind, SourceKind::Bytes(_));
        Recognised::new(bytes, is_file.then(|| self.name()))
    }

    /// Finds a bundle in this source's bytes, or else hands them to `one`.
    fn examine<T, E: From<ReadError>>(
        &self,
        bytes: Cow<[u8]>,
        one: impl FnOnce(&Recognised) -> Result<T, E>,
    ) -> Result<Contents<T>, E> {
        let shared = |bytes: Cow<[u8]>| match &self.kind {
            SourceKind::Bytes(shared) => shared.clone(),
            _ => Arc::new(bytes.into_owned()),
        };
        // Nested archives are opened when the outer one is listed, so that they share its limits.
        if !matches!(self.kind, SourceKind::Member(_)) && archive::is_zip(self.name(), &bytes) {
            return Ok(self.bundle(BundleData::Archive(shared(bytes))));
        }
        let recognised = self.recognise(&bytes)?;
        if !recognised.has_several_games() {
            return one(&recognised).map(Contents::One);
        }
        let games = recognised.into_games();
        Ok(self.bundle(BundleData::of_log(games, || shared(bytes))))
    }

    fn bundle<T>(&self, data: BundleData) -> Contents<T> {
        Contents::Bundle(Box::new(Bundle { source: self.clone(), data }))
    }

    fn with_notice(&self, mut opened: Opened) -> Opened {
        if let SourceKind::Member(member) = &self.kind {
            opened.notices.extend(member.notice());
        }
        opened
    }

    /// A source for each replay that this one holds. Unless it is a bundle, that is just the source
    /// itself.
    ///
    /// A zip archive is like a folder, and its files are named `entries.zip/ada/game.r2048`. It
    /// must be named `.zip`, or have no extension. A text with several share codes, such as a chat
    /// log, has an entry for each different one: `chat.txt:12`, and `chat.txt:12#2` for a second
    /// on that line. An episode log of several games has one for each line, named in the same way.
    /// Nothing is written to disk.
    pub fn entries(&self) -> Vec<Self> {
        self.find_bundle().map_or_else(|| vec![self.clone()], Bundle::entries)
    }

    /// Reads the whole source, but decodes no replay. `None` unless it is a bundle.
    pub(super) fn find_bundle(&self) -> Option<Bundle> {
        let bytes = match &self.kind {
            SourceKind::Bytes(bytes) => Cow::from(bytes.as_slice()),
            _ => Arc::unwrap_or_clone(self.bytes()?).into(),
        };
        match self.examine(bytes, |_| Ok::<_, ReadError>(())) {
            Ok(Contents::Bundle(bundle)) => Some(*bundle),
            Err(error) if error.kind() == ErrorKind::Limit => {
                Some(Bundle { source: self.clone(), data: BundleData::PastLimit(error) })
            }
            Ok(Contents::One(())) | Err(_) => None,
        }
    }

    /// The bytes of a file, on disk or in an archive. `None` if it is unreadable or too large, or
    /// is a journal or an episode.
    pub fn bytes(&self) -> Option<Arc<Vec<u8>>> {
        match &self.kind {
            SourceKind::File | SourceKind::Regular => {
                let length =
                    self.name().metadata().ok().filter(|metadata| metadata.is_file())?.len();
                if length > limits::INPUT_BYTES as u64 {
                    return None;
                }
                let file = File::open(self.name()).ok()?;
                read_limited(file, length).ok().map(Arc::new)
            }
            SourceKind::Bytes(bytes) => Some(bytes.clone()),
            SourceKind::Member(member) => {
                member.unpack().ok().map(|bytes| bytes.into_owned().into())
            }
            SourceKind::Journal { .. } | SourceKind::Episode(_) | SourceKind::Failed(_) => None,
        }
    }
}

pub(super) fn not_a_regular_file() -> SourceKind {
    SourceKind::Failed(ReadError::new(ErrorKind::NotAReplay, "not a regular file"))
}

pub(super) fn sort_by_name(sources: &mut [Source]) {
    sources.sort_by(|one, other| one.name().as_os_str().cmp(other.name().as_os_str()));
}
