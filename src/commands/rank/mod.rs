mod print;
mod row;

use std::path::PathBuf;

use clap::ValueEnum;
use replay2048_analysis::luck;
use replay2048_record::ErrorKind;
use replay2048_record::standings::{Contest, Kind, NameFrom};

use self::row::Row;
use crate::failure::{Exit, Failure, Outcome};
use crate::game_args::{GameArgs, Jobs};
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

    /// Demand that each game is over
    #[arg(long)]
    finished: bool,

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
        let standings = self.contest().rank(&sources, |replay| {
            progress.inc(1);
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
        let rows = standings.iter().map(Row::new);
        match (self.json, self.csv) {
            (true, _) => rows.map(|row| output::json(&row)).try_for_each(output::line)?,
            (_, true) => output::bytes(&print::csv(rows))?,
            _ => output::line(print::tables(&rows.collect::<Vec<_>>()))?,
        }
        Ok(Exit::Done)
    }

    fn contest(&self) -> Contest {
        let contest =
            Contest::new(self.game.demands(self.finished)).names(match self.player_from {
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
