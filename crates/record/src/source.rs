use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::{ErrorKind, Opened, ReadError, forms};

/// Somewhere that a replay may be read from, with a name to report it by.
#[derive(Clone, Debug)]
pub struct Source {
    name: PathBuf,
    content: Content,
    /// How far below a searched folder it is: 1 if directly in it, and 0 if it was named itself.
    depth: usize,
}

#[derive(Clone, Debug)]
enum Content {
    File,
    /// A journal, and the file that held its game before, or holds it by now.
    Journal {
        saved: PathBuf,
    },
    Bytes(Vec<u8>),
    Failed(ReadError),
}

impl Source {
    fn new(name: impl Into<PathBuf>, content: Content) -> Self {
        Self { name: name.into(), content, depth: 0 }
    }

    /// A file, which is not touched until it is opened.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::new(path, Content::File)
    }

    pub(crate) fn journal(path: PathBuf, saved: PathBuf) -> Self {
        Self::new(path, Content::Journal { saved })
    }

    /// Everything that a reader gives, such as standard input. It is read now, up to the limit.
    pub fn reader(name: impl Into<PathBuf>, reader: impl Read) -> Self {
        let content = forms::read_limited(reader, 0).map_or_else(Content::Failed, Content::Bytes);
        Self::new(name, content)
    }

    /// Every file in a folder, to any depth and in order of name, but for dot files.
    ///
    /// A folder within that cannot be searched becomes a source that fails to open.
    pub fn folder(path: impl AsRef<Path>) -> Vec<Self> {
        let is_hidden = |entry: &DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
        let walk = WalkDir::new(&path).min_depth(1).follow_links(true).into_iter();
        let mut sources: Vec<Self> = walk
            .filter_entry(|entry| !is_hidden(entry))
            .filter_map(|entry| match entry {
                Ok(entry) if entry.file_type().is_dir() => None,
                Ok(entry) if entry.file_type().is_file() => {
                    Some(Self { depth: entry.depth(), ..Self::file(entry.into_path()) })
                }
                // Opening a pipe or a device could wait for ever.
                Ok(entry) => {
                    let error = ReadError::new(ErrorKind::NotAReplay, "not a regular file");
                    Some(Self {
                        depth: entry.depth(),
                        ..Self::new(entry.into_path(), Content::Failed(error))
                    })
                }
                Err(error) => Some(Self {
                    depth: error.depth(),
                    name: error.path().unwrap_or(path.as_ref()).to_owned(),
                    content: Content::Failed(io::Error::from(error).into()),
                }),
            })
            .collect();
        sources.sort_unstable_by(|one, other| one.name.as_os_str().cmp(other.name.as_os_str()));
        sources
    }

    /// The file's path, or the name that was given.
    pub fn name(&self) -> &Path {
        &self.name
    }

    /// The name of the outermost folder that holds it within the one searched, so that no one can
    /// pass as someone else by sending in a subfolder. Failing that, the folder that it is in.
    pub(crate) fn owning_folder(&self) -> Option<OsString> {
        let path = std::path::absolute(&self.name).ok()?;
        let folder = path.ancestors().nth(self.depth.max(2) - 1)?;
        // A path that ends in `..` has no name until it is resolved.
        folder
            .file_name()
            .map(OsString::from)
            .or_else(|| Some(folder.canonicalize().ok()?.file_name()?.into()))
    }

    /// Reads the replay, in whatever form it is.
    pub fn open(&self) -> Result<Opened, ReadError> {
        match &self.content {
            Content::File => forms::open(&self.name),
            Content::Journal { saved } => forms::open(&self.name).or_else(|error| {
                let mut opened = forms::open(saved).map_err(|_| error.clone())?;
                if self.name.exists() {
                    opened.notices.push(format!(
                        "this is the game as last saved; its journal is unusable: {error}"
                    ));
                }
                Ok(opened)
            }),
            Content::Bytes(bytes) => forms::decode(bytes),
            Content::Failed(error) => Err(error.clone()),
        }
    }
}
