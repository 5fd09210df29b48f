//! The files in a cache, and how their names say what they solve.

use std::fmt;
use std::path::PathBuf;

use replay2048_core::Size;

use super::disk;
use crate::tables::{Exact, Flaw, Formation};

const EXTENSION: &str = ".table";

/// What a table solves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// A whole game on this size, which is given no taller than it is wide.
    Exact(Size),
    /// A formation on 4x4.
    Formation(Formation),
}

impl Subject {
    pub(super) fn file_name(self) -> String {
        match self {
            Self::Exact(size) => format!("{}{EXTENSION}", size.landscape()),
            Self::Formation(formation) => formation.key() + EXTENSION,
        }
    }

    pub(super) fn from_file_name(name: &str) -> Option<Self> {
        let key = name.strip_suffix(EXTENSION)?;
        let exact = key.parse().ok().filter(|&size| Exact::covers(size)).map(Self::Exact);
        let subject = exact.or_else(|| Formation::from_key(key).map(Self::Formation))?;
        (subject.file_name() == name).then_some(subject)
    }
}

/// Writes, for instance, `3x3` or `L3 256`.
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(size) => size.fmt(f),
            Self::Formation(formation) => formation.fmt(f),
        }
    }
}

/// A table's file in a [`Cache`](crate::tables::Cache). Nothing in it has been read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// What the table solves, according to its file name.
    pub subject: Subject,
    /// The file's path. Another process may delete it at any time.
    pub file: PathBuf,
    /// The file's length.
    pub bytes: u64,
}

impl Entry {
    /// Reads the whole file, and checks every part.
    pub fn check(&self) -> Result<(), Flaw> {
        let storage = disk::open(&self.file)?;
        match self.subject {
            Subject::Exact(size) => Exact::open(size, storage).map(drop),
            Subject::Formation(formation) => formation.reader(storage)?.check(),
        }
    }
}
