//! The `--data` option, which names a referee's data folder.
//!
//! A forgotten or mistyped `--data` must not create a second referee with a second key. Only a few
//! commands may therefore create a referee, and every command says which folder it uses.

use std::path::{Path, PathBuf};

use replay2048_library::paths;
use replay2048_record::Library;
use replay2048_referee::{Error, Referee};

use crate::failure::{Failure, Outcome};
use crate::output;

#[derive(clap::Args)]
pub(crate) struct DataFolder {
    /// The referee's data folder, which holds its key and database [default: the folder named
    /// referee in the library]
    #[arg(long, value_name = "DIR", global = true)]
    data: Option<PathBuf>,
}

impl DataFolder {
    pub(crate) fn path(&self) -> Outcome<PathBuf> {
        match &self.data {
            Some(folder) => Ok(folder.clone()),
            None => Ok(paths::referee(&Library::locate()?)),
        }
    }

    /// Opens a referee that already exists.
    pub(crate) fn open(&self) -> Outcome<Referee> {
        self.existing_path()?;
        self.open_or_create()
    }

    pub(crate) fn existing_path(&self) -> Outcome<PathBuf> {
        let folder = self.path()?;
        if Referee::exists(&folder)? {
            return Ok(folder);
        }
        let advice = match self.data {
            Some(_) => "check the name, or make one there with `serve --data`",
            None => "name your data folder with --data, or make one with `serve` or `contest new`",
        };
        Err(Failure::at_path(&folder, format_args!("there is no referee here; {advice}")))
    }

    /// Opens the referee for `contest new`, which may run before the first `serve`. A new referee
    /// is created only where the name cannot have been mistyped: in the default folder, or in an
    /// empty one.
    pub(crate) fn open_or_create_if_safe(&self) -> Outcome<Referee> {
        if self.data.as_deref().is_none_or(is_empty_folder) {
            self.open_or_create()
        } else {
            self.open()
        }
    }

    pub(crate) fn open_or_create(&self) -> Outcome<Referee> {
        let folder = self.path()?;
        let referee = Referee::open(&folder)?;
        if referee.is_new() {
            output::note(&folder, "this is a new data folder, with a new key");
        } else {
            output::note(&folder, "using this data folder");
        }
        if let Some(restored) = referee.restored() {
            output::note(
                &folder,
                "its database is an older copy, so it has been treated as a restore",
            );
            output::restore::consequences(restored).iter().for_each(output::message);
        }
        Ok(referee)
    }
}

fn is_empty_folder(path: &Path) -> bool {
    path.read_dir().is_ok_and(|mut entries| entries.next().is_none())
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::error(error)
    }
}
