//! `rank`: verifies entries, and prints standings.

mod tables;

use std::path::PathBuf;

use clap::ValueEnum;
use replay2048_contest::rank::{self, EntryRow, GameKind, NameFrom, Options, Ranking, Submissions};
use replay2048_record::ErrorKind;

use crate::args::{CheckArgs, GameArgs, Jobs, Reviewed, StandingsFormat};
use crate::engines::LibraryAnalyst;
use crate::failure::{Exit, Failure, Outcome};
use crate::{input, output};

/// Verify replays, and rank each player by their best game
///
/// Each size, rule set and seed has its own standings. Entries that are not ranked are listed with
/// the reason. In a contest's export, disqualified players and void attempts are not ranked.
///
/// The flags `copy`, `lucky` and `engine` mark games that are worth a closer look. They never
/// remove an entry.
///
/// As in `verify`, options such as --seed and --size reject games that do not match. With --contest
/// but no --referee, the exit code is 3.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 rank entries --seed 42 --player-from folder --csv")]
pub(crate) struct Args {
    #[arg(required = true, value_name = "REPLAY-or-DIR", help = input::REPLAYS_HELP)]
    replays: Vec<PathBuf>,

    /// Rank games on different seeds together
    #[arg(long, conflicts_with_all = ["seed", "daily"])]
    any_seed: bool,

    #[command(flatten)]
    checks: CheckArgs,

    /// Also rank these kinds of game, separated by commas. `listed` means games whose tiles come
    /// from the file instead of a seed, and these are ranked separately
    #[arg(long, value_name = "KINDS", value_delimiter = ',')]
    admit: Vec<Admit>,

    /// Where to take each player's name from
    #[arg(long, value_name = "WHERE", default_value = "auto")]
    player_from: PlayerFrom,

    #[command(flatten)]
    review: Reviewed,

    #[command(flatten)]
    jobs: Jobs,

    #[command(flatten)]
    format: StandingsFormat,

    #[command(flatten)]
    game: GameArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Admit {
    Assisted,
    Bot,
    Listed,
}

#[derive(Clone, Copy, ValueEnum)]
enum PlayerFrom {
    /// The name in the replay, but a game in one player's folder never counts for another player
    Auto,
    /// The name in the replay, even though anyone can put any name there
    Replay,
    /// The file's name
    File,
    /// The name of the player's folder or archive
    Folder,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        self.jobs.apply()?;
        let submissions = Submissions::find(&self.replays, |paths| input::sources(paths).0)
            .map_err(Failure::error)?;
        let progress = output::progress(submissions.sources().len(), "entries");
        let mut analyst = LibraryAnalyst::new(self.review.budget());
        // The bar is cleared when the closure is dropped, before any table or review draws its own.
        let on_passed = move || output::advance(&progress);
        let Ranking { entries, warnings } =
            rank::rank(&submissions, &self.options(), &mut analyst, on_passed);
        let unopened = entries.iter().map(|entry| {
            let problem =
                entry.report.verdict().err().filter(|problem| problem.kind() == ErrorKind::Io)?;
            Some(Failure::bad_replay(entry.report.file(), problem.clone()))
        });
        // If no entry could be opened, the path was most likely mistyped.
        if let Some(failures) = unopened.collect::<Option<Vec<_>>>() {
            return Ok(failures.into_iter().map(output::report).fold(Exit::Error, Exit::max));
        }
        for report in entries.iter().map(|entry| &entry.report) {
            report.notices().iter().for_each(|notice| output::note(report.file(), notice));
        }
        let rows: Vec<EntryRow> = entries.iter().map(EntryRow::new).collect();
        let names = rows.iter().filter_map(|row| row.verdict.player);
        self.format.print(&rows, names, EntryRow::csv, || tables::render(&rows))?;
        self.review.note_refused(&analyst.finish());
        let is_sealed = |row: &EntryRow| row.rank.is_some() && row.verdict.referee.is_some();
        self.checks.warn_if_key_unchecked(rows.iter().any(is_sealed));
        // Warnings come after the standings, so that a long table does not scroll them away.
        warnings.iter().for_each(|warning| output::message(format_args!("warning: {warning}")));
        for (export, count) in submissions.counted_otherwise() {
            let note = format_args!(
                "these are each player's best scores, but the contest is ranked by {}; \
                 replay2048 contest check gives its standings",
                count
            );
            output::note(export, note);
        }
        Ok(self.checks.exit_if_all_pass())
    }

    fn options(&self) -> Options {
        let admitted = self.admit.iter().map(|kind| match kind {
            Admit::Assisted => GameKind::Assisted,
            Admit::Bot => GameKind::Bot,
            Admit::Listed => GameKind::Listed,
        });
        Options {
            demands: self.checks.demands(&self.game),
            admitted: admitted.collect(),
            is_any_seed: self.any_seed,
            names: match self.player_from {
                PlayerFrom::Auto => NameFrom::Auto,
                PlayerFrom::Replay => NameFrom::Replay,
                PlayerFrom::File => NameFrom::File,
                PlayerFrom::Folder => NameFrom::Folder,
            },
        }
    }
}
