//! A file that is written in pieces, and then put in place atomically.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{Destination, Overwrite, destination, draft, folder_of, sync_folder};

/// Like [`write_file`](crate::write_file), for contents that are too large to hold in memory. There
/// is no limit on size.
///
/// The file appears only on [`PendingFile::finish`], and dropping this leaves any old file as it
/// was. Only a [stream](Destination::Stream) gets the bytes as they are written. Writes are not
/// buffered.
#[derive(Debug)]
#[must_use = "nothing is kept without `finish`"]
pub struct PendingFile(State);

#[derive(Debug)]
enum State {
    Draft { draft: NamedTempFile, path: PathBuf, overwrite: Overwrite },
    Stream(File),
}

impl PendingFile {
    /// Starts an empty file.
    pub fn create(path: impl AsRef<Path>, overwrite: Overwrite) -> io::Result<Self> {
        Self::start(path.as_ref(), overwrite, false)
    }

    pub(super) fn start(path: &Path, overwrite: Overwrite, is_private: bool) -> io::Result<Self> {
        let path = match (Destination::of(path)?, overwrite) {
            (Destination::Vacant, _) => path.to_owned(),
            (_, Overwrite::Refuse) => {
                return Err(io::Error::new(io::ErrorKind::AlreadyExists, "it already exists"));
            }
            (Destination::File(file) | Destination::DanglingLink(file), Overwrite::Replace) => file,
            (Destination::Stream, Overwrite::Replace) => {
                return Ok(Self(State::Stream(destination::open_stream(path)?)));
            }
        };
        draft::sweep(folder_of(&path));
        let draft = draft::create(folder_of(&path), is_private)?;
        if let Ok(old) = fs::metadata(&path) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self(State::Draft { draft, path, overwrite }))
    }

    /// Fsyncs the file, and renames it into place.
    pub fn finish(self) -> io::Result<()> {
        let State::Draft { draft, path, overwrite } = self.0 else { return Ok(()) };
        draft.as_file().sync_all()?;
        match overwrite {
            Overwrite::Refuse => draft.persist_noclobber(&path)?,
            Overwrite::Replace => draft.persist(&path)?,
        };
        sync_folder(folder_of(&path));
        Ok(())
    }

    fn file(&mut self) -> &mut File {
        match &mut self.0 {
            State::Draft { draft, .. } => draft.as_file_mut(),
            State::Stream(stream) => stream,
        }
    }
}

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file().flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_old_file_is_kept_until_the_new_one_is_finished() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("moves");
        fs::write(&path, "old").unwrap();
        let start = || {
            let mut file = PendingFile::create(&path, Overwrite::Replace).unwrap();
            file.write_all(b"new").unwrap();
            file
        };
        drop(start());
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
        let file = start();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        file.finish().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
    }
}
