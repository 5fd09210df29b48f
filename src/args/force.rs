//! The `--force` flag, and writing output files without overwriting one by accident.

use std::io::{self, Write};
use std::path::Path;

use replay2048_record::{Destination, Overwrite, PendingFile, write_file};

use crate::failure::{Failure, Outcome};
use crate::output;

const ALREADY_EXISTS: &str = "already exists; --force overwrites it";

/// The `--force` flag, which guards every file that a command writes.
#[derive(clap::Args, Clone, Copy)]
pub(crate) struct Force {
    /// Overwrite the output file if it already exists
    #[arg(long, short)]
    force: bool,
}

impl Force {
    pub(crate) fn overwrite(self) -> Overwrite {
        if self.force { Overwrite::Replace } else { Overwrite::Refuse }
    }

    /// Checks that `path` can be written, so that a long job can fail before it starts.
    pub(crate) fn check(self, path: &Path) -> Outcome<()> {
        self.destination(path).map(drop)
    }

    /// Like [`Force::check`], for a file that will be written more than once.
    pub(crate) fn check_rewritable(self, path: &Path) -> Outcome<()> {
        match self.destination(path)? {
            Destination::Stream => Err(Failure::at_path(
                path,
                "is not a regular file, and so cannot be kept up to date; \
                 play without -o, and then send the game there with convert",
            )),
            _ => Ok(()),
        }
    }

    /// Writes a file or a stream, or standard output for `-`.
    pub(crate) fn write(self, path: &Path, contents: &[u8]) -> Outcome<()> {
        if path == Path::new("-") {
            return output::bytes(contents);
        }
        write_file(path, contents, self.overwrite_at(path)?)
            .map_err(|error| write_failure(path, error))
    }

    /// Like [`Force::write`], for contents that are written a piece at a time.
    pub(crate) fn start(self, path: &Path) -> Outcome<Sink<'_>> {
        if path == Path::new("-") {
            return Ok(Sink::Stdout);
        }
        let file = PendingFile::create(path, self.overwrite_at(path)?);
        Ok(Sink::File(path, file.map_err(|error| write_failure(path, error))?))
    }

    fn overwrite_at(self, path: &Path) -> Outcome<Overwrite> {
        Ok(match self.destination(path)? {
            // Writing to a stream destroys nothing, so it does not need --force.
            Destination::Stream => Overwrite::Replace,
            _ => self.overwrite(),
        })
    }

    fn destination(self, path: &Path) -> Outcome<Destination> {
        if path == Path::new("-") {
            return Ok(Destination::Stream);
        } else if path.is_dir() {
            return Err(Failure::at_path(path, "is a folder"));
        }
        match Destination::of(path).map_err(|error| unwritable(path, error))? {
            Destination::File(_) if !self.force => Err(Failure::at_path(path, ALREADY_EXISTS)),
            Destination::DanglingLink(target) if !self.force => Err(Failure::at_path(
                path,
                format_args!(
                    "is a link to {}, which is missing; --force makes it",
                    target.display()
                ),
            )),
            destination => Ok(destination),
        }
    }
}

/// An output that is being written. An existing file is not changed until [`Sink::finish`].
pub(crate) enum Sink<'a> {
    Stdout,
    File(&'a Path, PendingFile),
}

impl Sink<'_> {
    pub(crate) fn write(&mut self, bytes: &[u8]) -> Outcome<()> {
        match self {
            Self::Stdout => output::bytes(bytes),
            Self::File(path, file) => {
                file.write_all(bytes).map_err(|error| write_failure(path, error))
            }
        }
    }

    pub(crate) fn finish(self) -> Outcome<()> {
        match self {
            Self::Stdout => Ok(()),
            Self::File(path, file) => file.finish().map_err(|error| write_failure(path, error)),
        }
    }
}

fn write_failure(path: &Path, error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::AlreadyExists => Failure::at_path(path, ALREADY_EXISTS),
        _ => unwritable(path, error),
    }
}

pub(crate) fn unwritable(path: &Path, error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::NotFound => Failure::at_path(path, error),
        _ => Failure::at_path(path, format_args!("cannot be written: {error}")),
    }
}
