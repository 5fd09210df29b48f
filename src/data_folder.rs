//! The `--data` option of `serve`, `contest` and `uploads`.

use std::path::PathBuf;

use replay2048_record::Library;
use replay2048_referee::{Error, Referee};

use crate::failure::{Failure, Outcome};
use crate::stderr;

#[derive(clap::Args)]
pub(crate) struct DataFolder {
    /// The folder with the referee's key and database [default: referee, in the library]
    #[arg(long, value_name = "DIR", global = true)]
    data: Option<PathBuf>,
}

impl DataFolder {
    pub(crate) fn open(&self) -> Outcome<Referee> {
        let folder = match &self.data {
            Some(folder) => folder.clone(),
            None => Library::locate()?.root().join("referee"),
        };
        let referee = Referee::open(&folder)?;
        // The name may have been mistyped, and then this key must not be announced.
        if referee.is_new() {
            stderr::note(&folder, "this is a new data folder, with a new key");
        }
        Ok(referee)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::trouble(error)
    }
}
