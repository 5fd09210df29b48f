//! `stats`: prints the player's statistics.

mod json;

use std::ops::ControlFlow;

use replay2048_library::{Catalogue, Games, Labels, Progress, Results, Reviews, progress_as_text};
use replay2048_record::{Library, Timestamp};

use crate::failure::{Exit, Outcome};
use crate::output;

/// Show your statistics for each size and rule set, and for drills and puzzles
///
/// A game counts if it is finished, and you played it here or imported it with --claim. Assisted
/// games, bots' games, speedruns and games from a set-up board do not count.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 stats --review 10 --json")]
pub(crate) struct Args {
    /// First review up to N of your newest unreviewed games, to find their accuracy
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
            output::message(format_args!("note: {notice}"));
        }
        let catalogue = Catalogue::read(&Games::of(&library), &labels)?;
        let mut progress = Progress::new(&catalogue, Reviews::read(&library));
        review(&mut progress, self.review);
        if self.json {
            output::line(output::json(&json::Stats::new(&progress, &results)))?;
        } else {
            output::line(progress_as_text(&progress, &results, Timestamp::now()))?;
        }
        Ok(Exit::Success)
    }
}

fn review(progress: &mut Progress, max_games: usize) {
    let games = max_games.min(progress.unreviewed());
    if games > 0 {
        let bar = output::progress(games, "games");
        for _ in 0..games {
            for notice in progress.review_next(None, |_| ControlFlow::Continue(())) {
                bar.suspend(|| output::message(format_args!("note: {notice}")));
            }
            output::advance(&bar);
        }
    }
}
