//! `restore`: restores a referee from a backup.

use std::path::PathBuf;

use replay2048_contest::words::utc_with_seconds;
use replay2048_record::text::printable;
use replay2048_referee::{Error, Referee};

use crate::args::DataFolder;
use crate::failure::{Exit, Failure, Outcome};
use crate::output;
use crate::output::restore::consequences;

/// Restore a referee from a backup
///
/// Stop `serve` first. Every attempt that was in progress in the backup is ended and sealed as it
/// stood, since its player may have seen the tiles that come next. Each contest lists the restore
/// among its public decisions. The folder's previous database is kept under another name.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 restore monday.backup --data /var/lib/replay2048")]
pub(crate) struct Args {
    /// A file that `backup` wrote, or a copy of referee.sqlite with its referee.key beside it
    file: PathBuf,

    #[command(flatten)]
    data: DataFolder,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let folder = self.data.path()?;
        let referee = Referee::restore(&self.file, &folder).map_err(|error| match error {
            Error::InUse => Failure::at_path(&folder, "a server is using it; stop that first"),
            error => error.into(),
        })?;
        let restored = referee.restored().cloned().unwrap_or_default();
        let made = restored.backup.map(|made| format!(" as it was at {}", utc_with_seconds(made)));
        output::line(format_args!(
            "Restored {}{}, with the key {}.",
            printable(&folder.to_string_lossy()),
            made.unwrap_or_default(),
            referee.key()
        ))?;
        consequences(&restored).iter().try_for_each(|line| output::line(printable(line)))?;
        Ok(Exit::Success)
    }
}
