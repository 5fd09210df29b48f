//! Writing files atomically, and creating private folders.

mod destination;
mod draft;
mod pending;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

pub use self::destination::Destination;
pub use self::pending::PendingFile;
use crate::limits;

/// What [`write_file`] does about a file that is already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overwrite {
    /// Fail with [`io::ErrorKind::AlreadyExists`] if the name is taken, by a file or anything else.
    Refuse,
    /// Replace it.
    Replace,
}

/// Writes a whole file or nothing: after a failure or a crash, any old file is still whole.
///
/// If the path is a symbolic link, the link stays and its target is written. A
/// [stream](Destination::Stream) cannot be replaced, so the bytes are appended to it. Any temporary
/// files that killed writers left in the same folder are removed.
pub fn write_file(path: impl AsRef<Path>, bytes: &[u8], overwrite: Overwrite) -> io::Result<()> {
    limits::check_size(bytes.len()).map_err(io::Error::other)?;
    let mut file = PendingFile::create(path, overwrite)?;
    file.write_all(bytes)?;
    file.finish()
}

/// As [`write_file`], for a secret. Only its owner can read a new file, even while it is a draft,
/// or any folder that has to be made for it. A file that is replaced keeps its permissions.
pub fn write_private_file(path: &Path, bytes: &[u8], overwrite: Overwrite) -> io::Result<()> {
    create_private_folder(folder_of(path))?;
    let mut file = PendingFile::start(path, overwrite, true)?;
    file.write_all(bytes)?;
    file.finish()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref())
}

/// Creates a folder and any missing parents, which only their owner can read. An existing folder is
/// left as it is.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Fsyncs a folder, so that the names in it are durable. Some platforms cannot do that, so a
/// failure is ignored.
pub fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn only_its_owner_can_read_a_private_file_or_its_new_folder() {
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join("keys").join("secret");
        write_private_file(&path, b"one", Overwrite::Refuse).unwrap();
        write_private_file(&path, b"two", Overwrite::Replace).unwrap();
        let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
        assert_eq!((mode(&path), mode(folder_of(&path))), (0o600, 0o700));
        assert_eq!(fs::read(&path).unwrap(), b"two");
    }
}
