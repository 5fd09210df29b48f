use replay2048_record::Library;
use replay2048_study::{Accuracies, Catalogue, Labels, Progress, Results};
use serde::Serialize;

use crate::failure::{Exit, Failure, Outcome};
use crate::output;

/// Show your progress, by size and rule set
///
/// Whole, finished games count, if you played them here or claimed them. Assisted games, bots' games and speedruns do not.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 stats --review 10")]
pub(crate) struct Args {
    /// First review up to N of the newest games that have no accuracy yet
    #[arg(long, value_name = "N", default_value_t = 0)]
    review: usize,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Stats {
    groups: Vec<Progress>,
    drills: Attempts,
    puzzles: Attempts,
}

#[derive(Serialize)]
struct Attempts {
    tries: usize,
    successes: usize,
}

impl Attempts {
    fn of(successes: impl Iterator<Item = bool> + Clone) -> Self {
        Self { tries: successes.clone().count(), successes: successes.filter(|&it| it).count() }
    }
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let library = Library::locate()?;
        let labels = Labels::read(&library)
            .map_err(|error| Failure::trouble_with(&Labels::path(&library), error))?;
        labels.damage().iter().for_each(output::remark);
        let results = Results::read(&library)
            .map_err(|error| Failure::trouble_with(&Results::path(&library), error))?;
        let catalogue = Catalogue::read(&library, &labels)?;
        let mut accuracies = Accuracies::read(&library);
        for _ in 0..self.review {
            if !accuracies.review_next(&library, &catalogue, || true) {
                break;
            }
        }
        let groups = Progress::of(&catalogue, &accuracies);
        if self.json {
            let tries = results.drills().iter().flat_map(|it| &it.tries);
            let drills = Attempts::of(tries.map(|it| it.1 == replay2048_study::Outcome::Success));
            let puzzles =
                Attempts::of(results.puzzles().iter().flat_map(|it| &it.answers).map(|it| it.1));
            output::line(output::json(&Stats { groups, drills, puzzles }))?;
            return Ok(Exit::Done);
        }
        if groups.is_empty() {
            output::remark("No game counts yet. Finish one, or claim yours with `import --claim`.");
        }
        for group in &groups {
            output::line(format_args!("{}\n", group.lines().join("\n")))?;
        }
        output::line(results.totals().join("\n"))?;
        Ok(Exit::Done)
    }
}
