//! A folder of tables.
//!
//! An exact table that is truncated, damaged or of another version is built again. If it is damaged
//! while it is open, the engine searches instead until the table is next opened. A formation's
//! table gives no chances from its first flaw on, until `solve` builds it again. If two processes
//! build the same table, either one's file may be kept.

mod disk;
mod draft;
mod entry;
mod free_space;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::{fs, io};

use replay2048_core::Size;

use self::draft::Draft;
pub use self::entry::{Entry, Subject};
use crate::tables::{Error, Exact, Formation, FormationTable, Notice, exact};

/// A folder of tables, which any number of processes may use at once.
///
/// The folder is made when the first table is stored. Drafts that killed builds left in it are
/// removed whenever tables are listed, opened or built.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cache {
    folder: PathBuf,
}

impl Cache {
    /// A cache in this folder. Nothing is read or created yet.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// Where the tables are.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Opens the table for a size, or else builds and stores it and reports its
    /// [progress](crate::tables#progress).
    ///
    /// The build uses a scratch file, and starts only if it [fits](Error::NoRoom). A flawed file
    /// gives a notice, not an error. So does a folder that cannot be written, if the table fits in
    /// memory.
    pub fn exact(
        &self,
        size: Size,
        progress: impl Fn(f32) -> ControlFlow<()>,
    ) -> Result<(Exact, Vec<Notice>), Error> {
        if !Exact::covers(size) {
            return Err(Error::Size(size));
        }
        draft::remove_stale(&self.folder);
        let file = self.file(Subject::Exact(size));
        let open = || Exact::open(size, disk::open(&file)?);
        let mut notices = Vec::new();
        if file.is_file() {
            match open() {
                Ok(exact) => return Ok((exact, notices)),
                Err(flaw) => notices.push(Notice::Rebuilt(file.clone(), flaw)),
            }
        }
        free_space::check_memory(exact::build_memory(size))?;
        let draft = match Draft::create(&self.folder) {
            Ok(draft) => draft,
            Err(error) if is_read_only(&error) => {
                notices.push(Notice::NotStored(file, error.to_string()));
                return Ok((build_in_memory(size, progress)?, notices));
            }
            Err(error) => return Err(error.into()),
        };
        // The scratch file needs as much room as the table. It is deleted when the build ends, so
        // the table never leaves a disk full.
        free_space::check_disk(2 * exact::file_bytes(size), &self.folder)?;
        let scratch = Box::new(tempfile::tempfile_in(&self.folder)?);
        draft.write(&file, |sink| exact::write_table(size, scratch, sink, &progress))?;
        let exact = open().map_err(|flaw| io::Error::other(format!("the new table is {flaw}")))?;
        Ok((exact, notices))
    }

    /// Builds a formation's table on disk, and reports its [progress](crate::tables#progress). Any
    /// older file stays until the new one is complete. This does not check for free space, so check
    /// what the build [needs](Formation::needs) first.
    pub fn solve(
        &self,
        formation: Formation,
        progress: impl Fn(f32) -> ControlFlow<()>,
    ) -> Result<FormationTable, Error> {
        draft::remove_stale(&self.folder);
        let file = self.file(Subject::Formation(formation));
        Draft::create(&self.folder)?.write(&file, |sink| formation.write_table(sink, &progress))?;
        Ok(FormationTable::at(file, formation, disk::open))
    }

    /// The formations that have been solved, the highest target first. This reads only their
    /// names, and a folder that cannot be read has none.
    pub fn formations(&self) -> Vec<FormationTable> {
        let entries = self.entries().unwrap_or_default().into_iter().rev();
        let tables = entries.filter_map(|entry| match entry.subject {
            Subject::Formation(formation) => {
                Some(FormationTable::at(entry.file, formation, disk::open))
            }
            Subject::Exact(_) => None,
        });
        tables.collect()
    }

    /// Every table's file: exact ones by size, then formations by target. Other files are ignored.
    pub fn entries(&self) -> io::Result<Vec<Entry>> {
        draft::remove_stale(&self.folder);
        let files = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            files => files?.collect::<io::Result<Vec<_>>>()?,
        };
        let entries = files.iter().filter_map(|found| {
            let subject = Subject::from_file_name(found.file_name().to_str()?)?;
            let bytes = found.path().metadata().ok().filter(fs::Metadata::is_file)?.len();
            Some(Entry { subject, file: found.path(), bytes })
        });
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_cached_key(|entry| match entry.subject {
            Subject::Exact(_) => (0, entry.file.clone()),
            Subject::Formation(formation) => (formation.target(), entry.file.clone()),
        });
        Ok(entries)
    }

    fn file(&self, subject: Subject) -> PathBuf {
        self.folder.join(subject.file_name())
    }
}

/// [`Exact::build`], if the table and its scratch space fit in the memory that is free.
pub(crate) fn build_in_memory(
    size: Size,
    progress: impl Fn(f32) -> ControlFlow<()>,
) -> Result<Exact, Error> {
    free_space::check_memory(exact::build_memory(size) + 2 * exact::file_bytes(size))?;
    Exact::build(size, progress)
}

/// Whether the error means that no table can ever be stored in the folder. A full disk or too many
/// open files may be temporary, and a server in that state must not fall back to holding a whole
/// table in memory.
fn is_read_only(error: &io::Error) -> bool {
    use io::ErrorKind::{AlreadyExists, NotADirectory, PermissionDenied, ReadOnlyFilesystem};

    matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem | AlreadyExists | NotADirectory)
}
