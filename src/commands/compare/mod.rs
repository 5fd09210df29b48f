mod text;

use std::path::PathBuf;

use replay2048_bot::compare::{Comparison, Games, Reason};
use replay2048_record::{Demands, Source};

use crate::args::Jobs;
use crate::failure::{Exit, Failure, Outcome};
use crate::{input, output};

/// Tell whether one bot plays better than another, from their games on the same seeds
///
/// Every game is replayed, and paired with the other side's game of the same size, rules, seed and
/// set-up board. It gives the mean difference in score, B minus A, and the rate of each tile, with
/// 95% intervals. If that leaves doubt, it says about how many more games would settle it.
///
/// Whatever is in no pair is listed with its reason. To see two single games side by side, use view.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 bot --seed 1 --games 30 --depth 1 -o before
  replay2048 bot --seed 1 --games 30 --depth 2 -o after
  replay2048 compare before after

It exits with 0 whatever the verdict, and with 2 if there are no pairs.")]
pub(crate) struct Args {
    /// A folder or zip archive of games: those from before the change
    a: PathBuf,

    /// Another: those from after it
    b: PathBuf,

    /// Leave out games that have a move left, such as those that a bot crashed in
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
        if exit_a.max(exit_b) != Exit::Done {
            return Ok(Exit::Trouble);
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
        text::unfinished(&comparison).iter().for_each(output::remark);
        Ok(Exit::Done)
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
            // Most likely a mistyped name.
            if let [only] = &side.left_out[..]
                && let (Reason::Unread, Some(message)) = (only.reason, &only.message)
            {
                return Failure::trouble_with(&only.file, message);
            }
        }
        text::sides(comparison, [&self.a, &self.b]).lines().for_each(output::remark);
        Failure::trouble(
            "no game of A has a partner in B with the same size, rules, seed and set-up board; \
             play each side on the same seeds, as with bot --seed 1 --games 100 -o DIR",
        )
    }
}
