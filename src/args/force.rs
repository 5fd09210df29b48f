//! Writing the files that a command is asked for.

use std::io::{self, Write};
use std::path::Path;

use replay2048_record::{Destination, Overwrite, PendingFile, write_file};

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
        write_file(path, contents, self.overwrite_at(path)?).map_err(|error| failed(path, error))
    }

    /// Like [`Force::write`], for contents that come bit by bit.
    pub(crate) fn start(self, path: &Path) -> Outcome<Sink<'_>> {
        if path == Path::new("-") {
            return Ok(Sink::Stdout);
        }
        let file = PendingFile::create(path, self.overwrite_at(path)?);
        Ok(Sink::File(path, file.map_err(|error| failed(path, error))?))
    }

    fn overwrite_at(self, path: &Path) -> Outcome<Overwrite> {
        Ok(match self.destination(path)? {
            // Nothing is lost by adding to it, so it needs no --force.
            Destination::Stream => Overwrite::Replace,
            _ => self.overwrite(),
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

/// An output that is being written. A file is left as it was unless this is finished.
pub(crate) enum Sink<'a> {
    Stdout,
    File(&'a Path, PendingFile),
}

impl Sink<'_> {
    pub(crate) fn write(&mut self, bytes: &[u8]) -> Outcome<()> {
        match self {
            Self::Stdout => output::bytes(bytes),
            Self::File(path, file) => file.write_all(bytes).map_err(|error| failed(path, error)),
        }
    }

    pub(crate) fn finish(self) -> Outcome<()> {
        match self {
            Self::Stdout => Ok(()),
            Self::File(path, file) => file.finish().map_err(|error| failed(path, error)),
        }
    }
}

fn failed(path: &Path, error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::AlreadyExists => Failure::trouble_with(path, ALREADY_EXISTS),
        _ => unwritable(path, error),
    }
}

pub(crate) fn unwritable(path: &Path, error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::NotFound => Failure::trouble_with(path, error),
        _ => Failure::trouble_with(path, format_args!("cannot be written: {error}")),
    }
}
