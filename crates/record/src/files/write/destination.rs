//! What stands at a path that is to be written.

use std::fs::{self, File, FileType};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::folder_of;

/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;

/// What [`write_file`](crate::write_file) would find at a path, for checking it before a long job.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    /// Nothing has the name yet.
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
    /// Looks, without opening anything. It fails for what cannot be written, such as a folder, a
    /// read-only file, a disk, or a name in a folder that does not exist.
    pub fn of(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        // Asking the system first keeps its own rules on which links may be followed.
        let found = match fs::metadata(path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                None
            }
            found => Some(found?),
        };
        let end = follow_links(path)?;
        if is_descriptor(&end) {
            // The link of a descriptor has the permissions that it was opened with.
            return match end.symlink_metadata() {
                Ok(link) if !link.permissions().readonly() => Ok(Self::Stream),
                _ => Err(io::Error::other("it is not open for writing")),
            };
        }
        match found {
            Some(found) if is_stream(found.file_type()) => Ok(Self::Stream),
            Some(found) if !found.is_file() => Err(io::Error::other("it is not a regular file")),
            Some(found) if found.permissions().readonly() => {
                Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"))
            }
            Some(_) => Ok(Self::File(end)),
            None => match (folder_of(&end).is_dir(), end == path) {
                (true, true) => Ok(Self::Vacant),
                (true, false) => Ok(Self::DanglingLink(end)),
                (false, true) => {
                    Err(io::Error::new(ErrorKind::NotFound, "its folder does not exist"))
                }
                (false, false) => Err(io::Error::new(
                    ErrorKind::NotFound,
                    format!("it is a link to {}, whose folder does not exist", end.display()),
                )),
            },
        }
    }
}

/// Opens a [`Destination::Stream`] to add to it. A named pipe waits for its reader.
pub(super) fn open_stream(path: &Path) -> io::Result<File> {
    // A copy of the descriptor shares its place in a file with whatever else writes there, and
    // works for a socket, which cannot be opened by name.
    #[cfg(unix)]
    {
        use std::os::fd::AsFd;

        let end = follow_links(path)?;
        let folder = fs::canonicalize(folder_of(&end))?;
        let is_ours = fs::canonicalize("/dev/fd").is_ok_and(|ours| ours == folder);
        if is_ours && end.ends_with("1") {
            return io::stdout().as_fd().try_clone_to_owned().map(File::from);
        } else if is_ours && end.ends_with("2") {
            return io::stderr().as_fd().try_clone_to_owned().map(File::from);
        }
    }
    File::options().append(true).open(path)
}

/// Stops at a descriptor, since the file behind that is not ours to replace.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut end = path.to_owned();
    for _ in 0..=MOST_LINKS {
        match fs::read_link(&end) {
            Ok(next) if !is_descriptor(&end) => end = end.with_file_name("").join(next),
            _ => return Ok(end),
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
