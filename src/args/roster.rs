//! The options that read names from a roster.

use std::io::Read;
use std::path::{Path, PathBuf};

use replay2048_referee::roster::{self, Choice, Roster, Teams};

use crate::failure::{Failure, Outcome};
use crate::output;

#[derive(clap::Args)]
pub(crate) struct RosterArgs {
    /// Read the names from a roster: a plain list, or a CSV, TSV or .xlsx file (- for standard
    /// input)
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,

    /// The roster's column of names, by heading or number. Give it twice to join two columns, such
    /// as first and last names
    #[arg(long = "column", value_name = "HEADING|N", requires = "from")]
    columns: Vec<String>,

    /// The sheet to read, if the .xlsx file has several
    #[arg(long, value_name = "NAME", requires = "from")]
    sheet: Option<String>,
}

impl RosterArgs {
    /// Reads the roster, if one was given.
    pub(crate) fn read(&self, teams: Teams) -> Outcome<Option<Roster>> {
        let Some(file) = &self.from else { return Ok(None) };
        let reader: std::io::Result<Box<dyn Read>> = match file == Path::new("-") {
            true => Ok(Box::new(std::io::stdin())),
            false => std::fs::File::open(file).map(|file| Box::new(file) as _),
        };
        let mut bytes = Vec::new();
        reader
            .and_then(|reader| reader.take(roster::MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| Failure::at_path(file, format_args!("cannot be read: {error}")))?;
        let choice = Choice { columns: self.columns.clone(), sheet: self.sheet.clone(), teams };
        roster::read(&bytes, &choice).map(Some).map_err(|error| Failure::at_path(file, error))
    }

    /// Says how the roster was read.
    pub(crate) fn explain(&self, roster: Option<&Roster>) {
        if let Some((file, roster)) = self.from.as_ref().zip(roster) {
            output::note(file, roster.explanation());
        }
    }
}
