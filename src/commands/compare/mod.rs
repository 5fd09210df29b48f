//! `compare`: compares two bots' games, seed by seed.

mod text;

use std::path::PathBuf;

use replay2048_bot::compare::{Comparison, Games, Reason};
use replay2048_record::{Demands, Source};

use crate::args::Jobs;
use crate::failure::{Exit, Failure, Outcome};
use crate::{input, output};

/// Tell whether one bot plays better than another, from their games on the same seeds
///
/// Each game in A is replayed, and paired with the game in B that has the same size, rules, seed
/// and starting board. The report gives the mean difference in score (B minus A) and how often each
/// tile was reached, with 95% confidence intervals. If the result is unclear, it estimates how many
/// more games are needed.
///
/// Games that could not be paired are listed with the reason. To watch two single games side by
/// side, use `view`.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 bot --seed 1 --games 30 --depth 1 -o before
  replay2048 bot --seed 1 --games 30 --depth 2 -o after
  replay2048 compare before after

The exit code is 0 whichever bot is better, and 2 if no games could be paired.")]
pub(crate) struct Args {
    /// The first bot's games, in a folder or zip archive
    a: PathBuf,

    /// The second bot's games
    b: PathBuf,

    /// Leave out unfinished games, such as those in which a bot crashed
    #[arg(long)]
    finished: bool,

    #[command(flatten)]
    jobs: Jobs,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        self.jobs.apply()?;
        let [(a, exit_a), (b, exit_b)] =
            [&self.a, &self.b].map(|side| input::sources(std::slice::from_ref(side)));
        if exit_a.max(exit_b) != Exit::Success {
            return Ok(Exit::Error);
        }
        let comparison = self.compare(&a, &b);
        if comparison.groups.is_empty() {
            return Err(self.explain_no_pairs(&comparison));
        }
        if self.json {
            output::line(output::json(&comparison))?;
        } else {
            output::line(text::report(&comparison, [&self.a, &self.b]))?;
        }
        text::unfinished(&comparison).iter().for_each(output::message);
        Ok(Exit::Success)
    }

    fn compare(&self, a: &[Source], b: &[Source]) -> Comparison {
        let demands =
            if self.finished { Demands::default().finished() } else { Demands::default() };
        let progress = output::progress(a.len() + b.len(), "games");
        let read = |sources| {
            Games::read(sources, &demands, |report| {
                output::advance(&progress);
                for notice in report.notices() {
                    progress.suspend(|| output::note(report.file(), notice));
                }
            })
        };
        Comparison::of(read(a), read(b))
    }

    fn explain_no_pairs(&self, comparison: &Comparison) -> Failure {
        for side in [&comparison.a, &comparison.b] {
            // A single entry that cannot be read is most likely a mistyped path.
            if let [only] = &side.left_out[..]
                && let (Reason::Unread, Some(message)) = (only.reason, &only.message)
            {
                return Failure::at_path(&only.file, message);
            }
        }
        text::sides(comparison, [&self.a, &self.b]).lines().for_each(output::message);
        Failure::error(
            "no game of A has a partner in B with the same size, rules, seed and set-up board; \
             play each side on the same seeds, as with bot --seed 1 --games 100 -o DIR",
        )
    }
}
