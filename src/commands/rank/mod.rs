mod tables;

use std::path::PathBuf;

use clap::ValueEnum;
use replay2048_analysis::luck;
use replay2048_record::ErrorKind;
use replay2048_record::standings::{Contest, Kind, NameFrom, Standings};
use replay2048_report::StandingRow;
use replay2048_report::csv::{self, Dialect};

use crate::failure::{Exit, Failure, Outcome};
use crate::game_args::{EntryArgs, GameArgs, Jobs};
use crate::{input, output};

/// Print verified standings: each player's best game
///
/// Every entry that is not ranked is listed with its reason. Sizes, rule sets and seeds are ranked
/// apart. The flags `copy` and `lucky` are reasons to look, and never remove an entry.
///
/// The game options are demands, as in verify.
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

    /// Where names come from; the one in a replay is only its own word
    #[arg(long, value_name = "WHERE", default_value = "replay")]
    player_from: PlayerFrom,

    #[command(flatten)]
    jobs: Jobs,

    /// Print one JSON object for each entry
    #[arg(long)]
    json: bool,

    /// Print CSV, with one row for each entry
    #[arg(long, conflicts_with = "json")]
    csv: bool,

    /// Print CSV that Excel reads rightly: names in any script, and 007 as a name
    #[arg(long, conflicts_with = "json")]
    excel: bool,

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
    Replay,
    File,
    Folder,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        self.jobs.apply()?;
        let (sources, _) = input::sources(&self.replays);
        let progress = output::progress(sources.len(), "entries");
        let Standings { entries: standings, warnings, .. } =
            self.contest().judge(&sources, |replay| {
                output::advance(&progress);
                luck(replay.log())
            });
        progress.finish_and_clear();
        let unopened = standings.iter().map(|standing| {
            let problem = standing
                .report
                .verdict()
                .err()
                .filter(|problem| problem.kind() == ErrorKind::Io)?;
            Some(Failure::bad_replay(standing.report.file(), problem.clone()))
        });
        // With nothing at all to rank, the name was most likely mistyped.
        if let Some(failures) = unopened.collect::<Option<Vec<_>>>() {
            return Ok(failures.into_iter().map(Failure::report).fold(Exit::Trouble, Exit::max));
        }
        for report in standings.iter().map(|standing| &standing.report) {
            report.notices().iter().for_each(|notice| output::note(report.file(), notice));
        }
        let rows: Vec<StandingRow> = standings.iter().map(StandingRow::new).collect();
        self.print(&rows)?;
        // After the standings, where a long table will not scroll them away.
        warnings.iter().for_each(|warning| output::remark(format_args!("warning: {warning}")));
        Ok(Exit::Done)
    }

    fn print(&self, rows: &[StandingRow]) -> Outcome<()> {
        if self.json {
            rows.iter().map(output::json).try_for_each(output::line)
        } else if self.excel {
            output::bytes(StandingRow::csv(rows, Dialect::Excel).as_bytes())
        } else if self.csv {
            let mut names = rows.iter().filter_map(|row| row.verdict.player);
            if let Some(name) = names.find(|name| !name.is_ascii() || csv::is_converted(name)) {
                output::remark(format_args!(
                    "note: a spreadsheet may misread the name {name}; --excel guards against that"
                ));
            }
            output::bytes(StandingRow::csv(rows, Dialect::Plain).as_bytes())
        } else {
            output::line(tables::of(rows))
        }
    }

    fn contest(&self) -> Contest {
        let contest =
            Contest::new(self.entries.demands(&self.game)).names(match self.player_from {
                PlayerFrom::Replay => NameFrom::Replay,
                PlayerFrom::File => NameFrom::File,
                PlayerFrom::Folder => NameFrom::Folder,
            });
        let kinds = self.admit.iter().map(|kind| match kind {
            Admit::Assisted => Kind::Assisted,
            Admit::Bot => Kind::Bot,
            Admit::Listed => Kind::Listed,
        });
        kinds.fold(if self.any_seed { contest.any_seed() } else { contest }, Contest::admit)
    }
}
