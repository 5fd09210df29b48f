//! Finding out what is at a path before writing to it.

use std::fs::{self, File, FileType};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::folder_of;

/// The most symbolic links in a row that Linux follows.
const MAX_LINKS: usize = 40;

/// What [`write_file`](crate::write_file) would find at a path, for checking it before a long job.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    /// Nothing is at the path yet.
    Vacant,
    /// A regular file, which is at this path once links are followed.
    File(PathBuf),
    /// A link that leads to this path, where there is nothing yet.
    DanglingLink(PathBuf),
    /// A pipe, a terminal, a device such as `/dev/null`, or an open descriptor such as
    /// `/dev/stdout`, even one that is redirected to a file. Writing to it destroys nothing.
    Stream,
}

impl Destination {
    /// Inspects the path without opening it. It fails if the path cannot be written, as with a
    /// folder, a read-only file, a disk, or a name in a folder that does not exist.
    pub fn of(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        // The operating system is asked first, so that its rules on which links may be followed
        // still apply.
        let metadata = match fs::metadata(path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                None
            }
            metadata => Some(metadata?),
        };
        let target = follow_links(path)?;
        if is_descriptor(&target) {
            // The link of a descriptor has the permissions that it was opened with.
            return match target.symlink_metadata() {
                Ok(link) if !link.permissions().readonly() => Ok(Self::Stream),
                _ => Err(io::Error::other("it is not open for writing")),
            };
        }
        match metadata {
            Some(metadata) if is_stream(metadata.file_type()) => Ok(Self::Stream),
            Some(metadata) if !metadata.is_file() => {
                Err(io::Error::other("it is not a regular file"))
            }
            Some(metadata) if metadata.permissions().readonly() => {
                Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"))
            }
            Some(_) => Ok(Self::File(target)),
            None => match (folder_of(&target).is_dir(), target == path) {
                (true, true) => Ok(Self::Vacant),
                (true, false) => Ok(Self::DanglingLink(target)),
                (false, true) => {
                    Err(io::Error::new(ErrorKind::NotFound, "its folder does not exist"))
                }
                (false, false) => Err(io::Error::new(
                    ErrorKind::NotFound,
                    format!("it is a link to {}, whose folder does not exist", target.display()),
                )),
            },
        }
    }
}

/// Opens a [`Destination::Stream`] for appending. Opening a named pipe blocks until it has a
/// reader.
pub(super) fn open_stream(path: &Path) -> io::Result<File> {
    // A duplicate of the descriptor shares its file offset with whatever else writes there, and
    // works for a socket, which cannot be opened by name.
    #[cfg(unix)]
    {
        use std::os::fd::AsFd;

        let target = follow_links(path)?;
        let folder = fs::canonicalize(folder_of(&target))?;
        let is_ours = fs::canonicalize("/dev/fd").is_ok_and(|ours| ours == folder);
        if is_ours && target.ends_with("1") {
            return io::stdout().as_fd().try_clone_to_owned().map(File::from);
        } else if is_ours && target.ends_with("2") {
            return io::stderr().as_fd().try_clone_to_owned().map(File::from);
        }
    }
    File::options().append(true).open(path)
}

/// Follows symbolic links to their target. It stops at a descriptor such as `/dev/fd/1`, since the
/// file behind that must not be replaced.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut target = path.to_owned();
    for _ in 0..=MAX_LINKS {
        match fs::read_link(&target) {
            Ok(next) if !is_descriptor(&target) => target = target.with_file_name("").join(next),
            _ => return Ok(target),
        }
    }
    Err(io::Error::other("it leads through too many links"))
}

fn is_descriptor(path: &Path) -> bool {
    cfg!(unix)
        && fs::canonicalize(folder_of(path)).is_ok_and(|folder| {
            folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd")
        })
}

#[cfg(unix)]
fn is_stream(kind: FileType) -> bool {
    use std::os::unix::fs::FileTypeExt;
    kind.is_fifo() || kind.is_char_device()
}

#[cfg(not(unix))]
fn is_stream(_: FileType) -> bool {
    false
}
