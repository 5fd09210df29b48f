//! Writing the files that a command is asked for.

use std::io;
use std::path::Path;

use replay2048_record::{Destination, Overwrite, write_file};

use crate::failure::{Failure, Outcome};
use crate::output;

const ALREADY_EXISTS: &str = "already exists; --force overwrites it";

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

    /// Fails early, before a long job is spent on something that cannot be written.
    pub(crate) fn check(self, path: &Path) -> Outcome<()> {
        self.destination(path).map(drop)
    }

    /// Like [`Force::check`], for a file that will be written more than once.
    pub(crate) fn check_rewritable(self, path: &Path) -> Outcome<()> {
        match self.destination(path)? {
            Destination::Stream => Err(Failure::trouble_with(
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
        let overwrite = match self.destination(path)? {
            // Nothing is lost by adding to it, so it needs no --force.
            Destination::Stream => Overwrite::Replace,
            _ => self.overwrite(),
        };
        write_file(path, contents, overwrite).map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
            io::ErrorKind::AlreadyExists => Failure::trouble_with(path, ALREADY_EXISTS),
            _ => unwritable(path, error),
        })
    }

    fn destination(self, path: &Path) -> Outcome<Destination> {
        if path == Path::new("-") {
            return Ok(Destination::Stream);
        } else if path.is_dir() {
            return Err(Failure::trouble_with(path, "is a folder"));
        }
        match Destination::of(path).map_err(|error| unwritable(path, error))? {
            Destination::File(_) if !self.force => Err(Failure::trouble_with(path, ALREADY_EXISTS)),
            Destination::DanglingLink(end) if !self.force => Err(Failure::trouble_with(
                path,
                format_args!("is a link to {}, which is missing; --force makes it", end.display()),
            )),
            destination => Ok(destination),
        }
    }
}

fn unwritable(path: &Path, error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::NotFound => Failure::trouble_with(path, error),
        _ => Failure::trouble_with(path, format_args!("cannot be written: {error}")),
    }
}
