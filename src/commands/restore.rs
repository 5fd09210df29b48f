use std::path::PathBuf;

use replay2048_contest::words::utc_with_seconds;
use replay2048_record::text::printable;
use replay2048_referee::{Error, Referee};

use crate::args::DataFolder;
use crate::failure::{Exit, Failure, Outcome};
use crate::output;
use crate::output::restore::consequences;

/// Put a referee back from a backup; stop `serve` first
///
/// Every attempt that was under way in the backup is sealed as it stood, since its player may have
/// seen the tiles to come. Each contest lists the restore among its decisions. The database that was
/// in the folder is kept, under another name.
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
            Error::InUse => Failure::trouble_with(&folder, "a server is using it; stop that first"),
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
        Ok(Exit::Done)
    }
}
