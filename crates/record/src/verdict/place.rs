//! Where an entry was found, which is evidence of whose it is.

use std::path::{Path, PathBuf};

/// Where an entry was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The path of its file, or its archive's path followed by its name in the archive.
    pub name: PathBuf,
    /// How deep it is in the folder or archive that was searched: 1 if directly in it, and 0 if the
    /// entry itself was an argument.
    pub(crate) depth: usize,
    /// The chat log or episode log that it is one game of.
    pub log: Option<PathBuf>,
}

impl Place {
    pub(crate) fn named(name: PathBuf) -> Self {
        Self::below(name, 0)
    }

    pub(crate) fn below(name: PathBuf, depth: usize) -> Self {
        Self { name, depth, log: None }
    }

    #[cfg(feature = "files")]
    pub(crate) fn line(&self, name: PathBuf) -> Self {
        Self { name, depth: self.depth, log: Some(self.name.clone()) }
    }

    /// The folder or archive that was searched for it.
    pub fn root(&self) -> Option<&Path> {
        self.name.ancestors().nth(self.depth).filter(|_| self.depth > 0)
    }

    /// The folders between [`Place::root`] and the entry, the outermost first.
    pub fn folders(&self) -> Vec<&Path> {
        let mut folders: Vec<&Path> = self.name.ancestors().take(self.depth).skip(1).collect();
        folders.reverse();
        folders
    }
}

/// Whether a name ends in `.zip`, in either case.
pub fn is_named_zip(name: &Path) -> bool {
    name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}
