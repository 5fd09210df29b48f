//! `backup`: copies a referee to one file.

use std::path::PathBuf;

use replay2048_record::text::printable;
use replay2048_referee::Referee;

use crate::args::{DataFolder, Force};
use crate::failure::{Exit, Failure, Outcome};
use crate::output;

/// Back up a referee's database and key to one file
///
/// You can do this while `serve` is running. Keep the file private: anyone who has it can seal
/// games, and predict the tiles of games in progress.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 backup monday.backup --data /var/lib/replay2048")]
pub(crate) struct Args {
    /// The file to write
    file: PathBuf,

    #[command(flatten)]
    data: DataFolder,

    #[command(flatten)]
    force: Force,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let folder = self.data.existing_path()?;
        output::note(&folder, "using this data folder");
        if self.file.as_os_str() == "-" {
            return Err(Failure::error("a backup cannot go to standard output; name a file"));
        }
        self.force.check(&self.file)?;
        Referee::back_up(&folder, &self.file, self.force.overwrite())?;
        output::line(format_args!(
            "Wrote {}. It holds the referee's private key, so keep it private.",
            printable(&self.file.to_string_lossy())
        ))?;
        Ok(Exit::Success)
    }
}
