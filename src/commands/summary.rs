//! `summary`: one player's result, for publishing.

use std::path::PathBuf;

use replay2048_bot::summary::{Aggregate, Games, Reason, Seeds, Summary};
use replay2048_record::{Demands, Source};

use crate::args::Jobs;
use crate::failure::{Exit, Failure, Outcome};
use crate::{input, output};

/// Verify a bot's games, and give their mean score, its interval and the tile rates
///
/// It also says how the games ended, and which seeds are missing or were played more than once.
/// Leaving out bad games raises a mean, and each game that is left still verifies.
///
/// Without --seeds, a seed is missing if it lies between two that are there. Games that were cut from
/// either end of a run then go unnoticed.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 bot --seed 1 --games 30 --depth 1 -o games
  replay2048 summary games --seeds 1-30

Exit codes:
  0  every game is verified, and none is missing
  1  a replay is rejected, or one of the --seeds is missing or repeated
  2  a replay could not be read, or no game counts
  3  without --seeds: the games have gaps or repeats, are not one run, or cannot be checked")]
pub(crate) struct Args {
    #[arg(required = true, value_name = "REPLAY-or-DIR", help = input::REPLAYS_HELP)]
    replays: Vec<PathBuf>,

    /// The seeds that should each have one game, such as 1-1000 or 1-10,42. Other games are left out
    #[arg(long, value_name = "SEEDS")]
    seeds: Option<Seeds>,

    #[command(flatten)]
    jobs: Jobs,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        self.jobs.apply()?;
        let (sources, Exit::Success) = input::sources(&self.replays) else {
            return Ok(Exit::Error);
        };
        let [games] =
            read([&sources[..]], &Demands::default()).try_into().expect("there is one side");
        let summary = Summary::of(&games, self.seeds.as_ref());
        if summary.groups.is_empty() {
            summary.side.describe_left_out().iter().for_each(output::message);
            return Err(Failure::error("there is no game to sum up"));
        }
        output::line(if self.json { output::json(&summary) } else { summary.to_string() })?;
        let failures = summary.side.left_out.iter().filter(|entry| entry.is_failure());
        let of_entries = failures
            .map(|it| if it.reason == Reason::Unread { Exit::Error } else { Exit::Rejected });
        let of_groups = summary.groups.iter().map(|figures| self.exit_for(figures));
        Ok(of_entries.chain(of_groups).fold(Exit::Success, Exit::max))
    }

    fn exit_for(&self, figures: &Aggregate) -> Exit {
        match figures.has_gaps_or_repeats() {
            true if self.seeds.is_some() => Exit::Rejected,
            false if figures.is_checkable() => Exit::Success,
            _ => Exit::Unproven,
        }
    }
}

/// Verifies each player's games, under one progress bar.
pub(super) fn read<'a>(
    sides: impl IntoIterator<Item = &'a [Source], IntoIter: Clone>,
    demands: &Demands,
) -> Vec<Games> {
    let sides = sides.into_iter();
    let progress = output::progress(sides.clone().map(<[_]>::len).sum(), "games");
    let read = |sources| {
        Games::read(sources, demands, |report| {
            output::advance(&progress);
            for notice in report.notices() {
                progress.suspend(|| output::note(report.file(), notice));
            }
        })
    };
    sides.map(read).collect()
}
