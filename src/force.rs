//! Writing the files that a command is asked for.

use std::path::Path;

use replay2048_record::{Overwrite, write_file};

use crate::failure::{Failure, Outcome};
use crate::output;

/// The `--force` flag, which guards every file that a command writes.
#[derive(clap::Args, Clone, Copy)]
pub(crate) struct Force {
    /// Overwrite a file that is already there
    #[arg(long, short)]
    force: bool,
}

impl Force {
    pub(crate) fn overwrite(self) -> Overwrite {
        if self.force { Overwrite::Replace } else { Overwrite::Refuse }
    }

    /// Fails early, before a long job or a whole game is spent on a file that cannot be written.
    pub(crate) fn check(self, path: &Path) -> Outcome<()> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        if path == Path::new("-") {
            Ok(())
        } else if path.is_dir() {
            Err(Failure::trouble_with(path, "is a folder"))
        } else if !self.force && path.symlink_metadata().is_ok() {
            Err(Failure::trouble_with(path, "already exists; --force overwrites it"))
        } else if folder.is_some_and(|folder| !folder.is_dir()) {
            Err(Failure::trouble_with(path, "its folder does not exist"))
        } else {
            Ok(())
        }
    }

    /// Writes a file, or standard output for `-`.
    pub(crate) fn write(self, path: &Path, contents: &[u8]) -> Outcome<()> {
        if path == Path::new("-") {
            return output::bytes(contents);
        }
        self.check(path)?;
        write_file(path, contents, self.overwrite()).map_err(|error| {
            Failure::trouble_with(path, format_args!("cannot be written: {error}"))
        })
    }
}
