//! Stops a conversion from overwriting one of its own input files.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::failure::{Failure, Outcome};
use crate::input::batch::Batch;

pub(super) struct Inputs<'a> {
    arguments: &'a [PathBuf],
    batch: &'a Batch,
    /// The inputs' paths with symbolic links resolved. They are computed only when an output
    /// already exists.
    real_paths: OnceCell<HashSet<PathBuf>>,
}

impl<'a> Inputs<'a> {
    pub(super) fn new(arguments: &'a [PathBuf], batch: &'a Batch) -> Self {
        Self { arguments, batch, real_paths: OnceCell::new() }
    }

    pub(super) fn check(&self, out: &Path) -> Outcome<()> {
        let real_path = |file: &Path| file.is_file().then(|| file.canonicalize().ok())?;
        let files = self.arguments.iter().map(PathBuf::as_path).chain(self.batch.files());
        let find = || files.filter_map(real_path).collect();
        match real_path(out) {
            Some(real) if self.real_paths.get_or_init(find).contains(&real) => Err(
                Failure::at_path(out, "is among the files to convert, so it is not overwritten"),
            ),
            _ => Ok(()),
        }
    }
}
