//! `compare`: compares bots' games, seed by seed where it can.

mod ranking;
mod text;

use std::path::PathBuf;

use replay2048_bot::compare::{Comparison, Games, Method, Reason};
use replay2048_bot::summary::{Aggregate, Summary};
use replay2048_record::Demands;
use replay2048_record::text::counted;

use self::ranking::{Ranking, letter};
use crate::args::Jobs;
use crate::failure::{Exit, Failure, Outcome};
use crate::{input, output};

/// Each side has a letter.
const MAX_SIDES: usize = 26;

/// Tell whether one bot plays better than another, from their games
///
/// Each game in A is replayed, and paired with the game in B that has the same size, rules, seed
/// and starting board. If fewer than half have such a partner, the two sides are compared unpaired. The report
/// gives the mean difference in score (B minus A) and how often each tile was reached, with 95%
/// confidence intervals. If the result is unclear, it estimates how many more games are needed.
///
/// With more than two sides, each is compared with each other, and they are listed from the best down.
///
/// Games that are left out are listed with the reason. To watch two single games side by side, use
/// `view`.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 bot --seed 1 --games 30 --depth 1 -o before
  replay2048 bot --seed 1 --games 30 --depth 2 -o after
  replay2048 compare before after

The exit code is 0 whichever bot is better, and 2 if no games could be compared.")]
pub(crate) struct Args {
    /// Each bot's games, in a folder or zip archive: A's, then B's, and so on
    #[arg(required = true, value_name = "GAMES", num_args = 2..=MAX_SIDES)]
    sides: Vec<PathBuf>,

    /// Compare all of each side's games, even if some could be paired
    #[arg(long)]
    unpaired: bool,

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
        let found: Vec<_> = self.sides.chunks(1).map(input::sources).collect();
        if found.iter().any(|&(_, exit)| exit != Exit::Success) {
            return Ok(Exit::Error);
        }
        let demands =
            if self.finished { Demands::default().finished() } else { Demands::default() };
        let sides = super::summary::read(found.iter().map(|(sources, _)| &sources[..]), &demands);
        let summaries: Vec<_> = sides.iter().map(|games| Summary::of(games, None)).collect();
        summaries.iter().try_for_each(check_path)?;
        let warnings: Vec<_> = summaries.iter().enumerate().flat_map(doubts).collect();
        let method = if self.unpaired { Method::default().unpaired() } else { Method::default() };
        match &sides[..] {
            [a, b] => self.compare(a, b, method)?,
            _ => self.rank(&sides, summaries, method)?,
        }
        warnings.iter().for_each(output::message);
        Ok(Exit::Success)
    }

    fn compare(&self, a: &Games, b: &Games, method: Method) -> Outcome<()> {
        let (comparison, names) = (Comparison::by(method, a, b), [&*self.sides[0], &self.sides[1]]);
        if comparison.groups.is_empty() {
            text::sides(&comparison, names).lines().for_each(output::message);
            return Err(nothing_in_common());
        }
        let report =
            if self.json { output::json(&comparison) } else { text::report(&comparison, names) };
        output::line(report)?;
        text::warnings(&comparison).iter().for_each(output::message);
        Ok(())
    }

    fn rank(&self, sides: &[Games], summaries: Vec<Summary>, method: Method) -> Outcome<()> {
        let ranking = Ranking::of(&self.sides, sides, summaries, method);
        if ranking.is_empty() {
            ranking.sides().iter().for_each(output::message);
            return Err(nothing_in_common());
        }
        output::line(if self.json { output::json(&ranking) } else { ranking.report() })
    }
}

/// Fails if a side is a single entry that cannot be read, which is most likely a mistyped path.
fn check_path(summary: &Summary) -> Outcome<()> {
    match &summary.side.left_out[..] {
        [only] if summary.groups.is_empty() && only.reason == Reason::Unread => {
            Err(Failure::at_path(&only.file, only.message.as_deref().unwrap_or_default()))
        }
        _ => Ok(()),
    }
}

/// A warning for each sign that a side's games may have been picked.
fn doubts((side, summary): (usize, &Summary)) -> impl Iterator<Item = String> {
    let total = |count: fn(&Aggregate) -> usize| summary.groups.iter().map(count).sum();
    let doubts = [
        ("lacks", total(|it| it.missing() as usize), "between the others, which may flatter it"),
        ("has", total(|it| it.listed), "with listed tiles, which could have been chosen"),
    ];
    doubts.into_iter().filter(|&(_, games, _)| games > 0).map(move |(verb, games, doubt)| {
        format!("warning: {} {verb} {} {doubt}; see summary", letter(side), counted(games, "game"))
    })
}

fn nothing_in_common() -> Failure {
    Failure::error(
        "no two sides have games of the same size and rules, or from the same set-up board and seed",
    )
}
