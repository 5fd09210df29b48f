//! `contest check`: checks an exported contest.

use std::path::PathBuf;

use replay2048_contest::Phase;
use replay2048_contest::export::manifest::ManifestError;
use replay2048_contest::export::{self, CheckError, Checked};
use replay2048_contest::words::utc_with_seconds;
use replay2048_record::seal::RefereeKey;
use replay2048_record::text::counted;

use crate::args::{Reviewed, StandingsFormat};
use crate::engines::LibraryAnalyst;
use crate::failure::{Exit, Failure, Outcome};
use crate::output;

/// Check an exported contest and recompute its standings, without a server
///
/// The exit code is 1 if an attempt is missing, or if anything differs from what the referee
/// signed. Without --referee, an export that passes gives 3 instead of 0, since anyone can make a
/// key and sign an export.
#[derive(clap::Args)]
pub(super) struct Args {
    /// The folder that `contest export` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Reject the export unless the referee with this public key signed it
    #[arg(long, value_name = "KEY")]
    referee: Option<RefereeKey>,

    #[command(flatten)]
    review: Reviewed,

    #[command(flatten)]
    format: StandingsFormat,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        if self.folder.is_file() {
            let advice = format!("name the unpacked folder that holds {}", export::MANIFEST);
            return Err(Failure::at_path(&self.folder, advice));
        }
        let mut analyst = LibraryAnalyst::new(self.review.budget());
        let checked = export::check(&self.folder, self.referee, &mut analyst).map_err(|error| {
            let is_unread =
                matches!(error, CheckError::Manifest(ManifestError::Io(_) | ManifestError::Newer));
            let exit = if is_unread { Exit::Error } else { Exit::Rejected };
            Failure::new(exit, format!("{}: {error}", self.folder.display()))
        })?;
        let Checked { standings, terms, decisions, .. } = &checked;
        super::standings::print(standings, terms, checked.phase, decisions, self.format)?;
        self.review.note_refused(&analyst.finish());
        checked.discrepancies.iter().for_each(output::error);
        let caveat = match checked.phase {
            Phase::Closed => "so any later decision of the organiser's is not in it",
            _ => "before the close, so these standings are not final",
        };
        let exported = utc_with_seconds(checked.exported);
        output::message(format_args!("note: it was exported at {exported}, {caveat}"));
        if self.referee.is_none() {
            let key = checked.key;
            output::message(format_args!(
                "note: it is signed by the key {key}; anyone can make a key, so use --referee \
                 to accept only one that you trust"
            ));
        }
        if !checked.discrepancies.is_empty() {
            output::error(
                "the export failed its check, so these standings may not be the real ones",
            );
            return Ok(Exit::Rejected);
        }
        output::message(format_args!(
            "{} checked; no finished attempt is missing",
            counted(checked.games, "sealed game")
        ));
        Ok(if self.referee.is_some() { Exit::Success } else { Exit::Unproven })
    }
}
