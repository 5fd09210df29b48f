mod tables;

use std::path::PathBuf;

use clap::ValueEnum;
use replay2048_contest::rank::{self, EntryRow, GameKind, NameFrom, Options, Ranking, Submissions};
use replay2048_record::ErrorKind;

use crate::args::{EntryArgs, GameArgs, Jobs, Layout};
use crate::failure::{Exit, Failure, Outcome};
use crate::{input, output};

/// Print verified standings: each player's best game
///
/// Every entry that is not ranked is listed with its reason. Sizes, rule sets and seeds are ranked
/// apart. The flags `copy`, `lucky` and `engine` are reasons to look, and never remove an entry.
/// Of a contest's export, disqualified players and void attempts are not ranked.
///
/// The game options are demands, as in verify. With --contest but no --referee, it exits with 3.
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
    entries: EntryArgs,

    /// Also rank these kinds of game; listed ones only among themselves
    #[arg(long, value_name = "KINDS", value_delimiter = ',')]
    admit: Vec<Admit>,

    /// Where names come from
    #[arg(long, value_name = "WHERE", default_value = "auto")]
    player_from: PlayerFrom,

    #[command(flatten)]
    jobs: Jobs,

    #[command(flatten)]
    layout: Layout,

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
    /// The replay, but no entry counts for the player of another folder
    Auto,
    /// The replay alone, which anyone can put any name in
    Replay,
    /// The file's name
    File,
    /// The player's folder or archive
    Folder,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        self.jobs.apply()?;
        let submissions = Submissions::find(&self.replays, |paths| input::sources(paths).0)
            .map_err(Failure::trouble)?;
        let progress = output::progress(submissions.sources().len(), "entries");
        let Ranking { entries, warnings } =
            rank::rank(&submissions, &self.options(), || output::advance(&progress));
        progress.finish_and_clear();
        let unopened = entries.iter().map(|entry| {
            let problem =
                entry.report.verdict().err().filter(|problem| problem.kind() == ErrorKind::Io)?;
            Some(Failure::bad_replay(entry.report.file(), problem.clone()))
        });
        // With nothing at all to rank, the name was most likely mistyped.
        if let Some(failures) = unopened.collect::<Option<Vec<_>>>() {
            return Ok(failures.into_iter().map(output::report).fold(Exit::Trouble, Exit::max));
        }
        for report in entries.iter().map(|entry| &entry.report) {
            report.notices().iter().for_each(|notice| output::note(report.file(), notice));
        }
        let rows: Vec<EntryRow> = entries.iter().map(EntryRow::new).collect();
        let names = rows.iter().filter_map(|row| row.verdict.player);
        self.layout.print(&rows, names, EntryRow::csv, || tables::of(&rows))?;
        let is_sealed = |row: &EntryRow| row.rank.is_some() && row.verdict.referee.is_some();
        self.entries.note_unnamed_referee(rows.iter().any(is_sealed));
        // After the standings, where a long table will not scroll them away.
        warnings.iter().for_each(|warning| output::remark(format_args!("warning: {warning}")));
        for (export, count) in submissions.counted_otherwise() {
            let note = format_args!(
                "these are each player's best scores, but the contest is ranked by {}; \
                 replay2048 contest check gives its standings",
                count.in_words()
            );
            output::note(export, note);
        }
        Ok(self.entries.best_exit())
    }

    fn options(&self) -> Options {
        let admitted = self.admit.iter().map(|kind| match kind {
            Admit::Assisted => GameKind::Assisted,
            Admit::Bot => GameKind::Bot,
            Admit::Listed => GameKind::Listed,
        });
        Options {
            demands: self.entries.demands(&self.game),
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
