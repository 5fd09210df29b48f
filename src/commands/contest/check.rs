//! `contest check`: checks an exported contest or series.

use std::fmt::Display;
use std::path::PathBuf;

use replay2048_contest::Phase;
use replay2048_contest::export::{self, CheckError, Checked, CheckedSeason, ManifestError};
use replay2048_contest::words::utc_with_seconds;
use replay2048_record::Moment;
use replay2048_record::seal::RefereeKey;
use replay2048_record::text::counted;

use super::standings;
use crate::args::{Reviewed, StandingsFormat};
use crate::engines::LibraryAnalyst;
use crate::failure::{Exit, Failure, Outcome};
use crate::output;
use crate::output::season::SeasonTables;

/// Check an exported contest or series and recompute its standings, without a server
///
/// The exit code is 1 if an attempt is missing, or if anything differs from what the referee
/// signed. Without --referee, an export that passes gives 3 instead of 0, since anyone can make a
/// key and sign an export. For flags and accuracies in a series, check a round's folder.
#[derive(clap::Args)]
pub(super) struct Args {
    /// The folder that `contest export` or `series export` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Reject the export unless the referee with this public key signed it
    #[arg(long, value_name = "KEY")]
    referee: Option<RefereeKey>,

    #[command(flatten)]
    review: Reviewed,

    #[command(flatten)]
    format: StandingsFormat,

    /// Print only the teams' standings
    #[arg(long)]
    teams: bool,
}

/// What is said of an export after its standings.
struct Summary {
    key: RefereeKey,
    exported: Moment,
    is_final: bool,
    games: usize,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        if self.folder.is_file() {
            let advice = format!("name the unpacked folder that holds {}", export::MANIFEST);
            return Err(Failure::at_path(&self.folder, advice));
        }
        if export::is_season(&self.folder) { self.check_season() } else { self.check_contest() }
    }

    fn check_contest(&self) -> Outcome {
        let mut analyst = LibraryAnalyst::new(self.review.budget());
        let checked = export::check(&self.folder, self.referee, &mut analyst)
            .map_err(|error| self.failure(error))?;
        let Checked { key, exported, games, phase, ref terms, ref teams, .. } = checked;
        match self.teams {
            true => standings::print_teams(teams, terms, self.format),
            false => standings::print(
                (&checked.standings, teams),
                terms,
                phase,
                &checked.decisions,
                self.format,
            ),
        }?;
        self.review.note_refused(&analyst.finish());
        self.conclude(
            Summary { key, exported, is_final: phase == Phase::Closed, games },
            &checked.discrepancies,
        )
    }

    fn check_season(&self) -> Outcome {
        let checked = export::check_season(&self.folder, self.referee)
            .map_err(|error| self.failure(error))?;
        let CheckedSeason { manifest, games, standings, teams, decisions, discrepancies } = checked;
        let (series, rounds, is_final) = (&manifest.series, &manifest.rounds, manifest.is_final);
        SeasonTables { series, rounds, is_final, players: &standings, teams: &teams }
            .print(self.teams, self.format)?;
        let name = series.terms.name;
        for (round, decision) in decisions {
            output::message(format_args!("note: {name}-{round}: {}", decision.action));
        }
        let missing =
            manifest.latest_round as usize - rounds.len().min(manifest.latest_round as usize);
        if missing > 0 {
            let rounds = counted(missing, "round");
            output::message(format_args!(
                "note: the season lacks {rounds}, which the organiser deleted, or the referee never made"
            ));
        }
        let in_round = |(round, discrepancy)| format!("{name}-{round}: {discrepancy}");
        let discrepancies: Vec<String> = discrepancies.into_iter().map(in_round).collect();
        self.conclude(
            Summary { key: manifest.key, exported: manifest.exported, is_final, games },
            &discrepancies,
        )
    }

    fn failure(&self, error: CheckError) -> Failure {
        let is_unread =
            matches!(error, CheckError::Manifest(ManifestError::Io(..) | ManifestError::Newer(_)));
        let exit = if is_unread { Exit::Error } else { Exit::Rejected };
        Failure::new(exit, format!("{}: {error}", self.folder.display()))
    }

    fn conclude(&self, checked: Summary, discrepancies: &[impl Display]) -> Outcome {
        discrepancies.iter().for_each(output::error);
        let caveat = match checked.is_final {
            true => "so any later decision of the organiser's is not in it",
            false => "before the close, so these standings are not final",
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
        if !discrepancies.is_empty() {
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
