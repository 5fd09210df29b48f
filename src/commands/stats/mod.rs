mod json;

use std::ops::ControlFlow;

use replay2048_library::{Catalogue, Games, Labels, Progress, Results, Reviews, progress_as_text};
use replay2048_record::{Library, Timestamp};

use crate::failure::{Exit, Outcome};
use crate::output;

/// Show your progress, by size and rule set, and in drills and puzzles
///
/// Whole, finished games count if you played them here or claimed them. Assisted games, bots' games
/// and speedruns do not.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 stats --review 10 --json")]
pub(crate) struct Args {
    /// First review up to N of the newest games that have no accuracy yet
    #[arg(long, value_name = "N", default_value_t = 0)]
    review: usize,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let library = Library::locate()?;
        let (labels, results) = (Labels::read(&library), Results::read(&library));
        for notice in labels.notice().into_iter().chain(results.notice()) {
            output::remark(format_args!("note: {notice}"));
        }
        let catalogue = Catalogue::read(&Games::of(&library), &labels)?;
        let mut progress = Progress::new(&catalogue, Reviews::read(&library));
        review(&mut progress, self.review);
        if self.json {
            output::line(output::json(&json::Stats::new(&progress, &results)))?;
        } else {
            output::line(progress_as_text(&progress, &results, Timestamp::now()))?;
        }
        Ok(Exit::Done)
    }
}

fn review(progress: &mut Progress, most: usize) {
    let games = most.min(progress.unreviewed());
    if games > 0 {
        let bar = output::progress(games, "games");
        for _ in 0..games {
            for notice in progress.review_next(None, |_| ControlFlow::Continue(())) {
                bar.suspend(|| output::remark(format_args!("note: {notice}")));
            }
            output::advance(&bar);
        }
    }
}
