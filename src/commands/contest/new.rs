//! `contest new`: creates a contest.

use replay2048_contest::Terms;
use replay2048_record::seal::ContestName;
use replay2048_referee::Referee;

use crate::args::{TermArgs, schedule};
use crate::failure::Outcome;
use crate::output;

/// Create a contest
///
/// Unless you give times, the contest opens now and stays open until you run `contest close`.
#[derive(clap::Args)]
#[command(after_help = schedule::HELP, mut_args = TermArgs::with_default)]
pub(super) struct Args {
    /// The contest's name, made of letters, digits, - and _
    name: ContestName,

    #[command(flatten)]
    schedule: schedule::Args,

    #[command(flatten)]
    terms: TermArgs,

    /// Print the contest as a JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self, referee: &Referee) -> Outcome<()> {
        let schedule = self.schedule.resolve(None, None, referee.now()?)?;
        let mut terms =
            Terms { opens: schedule.opens, closes: schedule.closes, ..Terms::new(self.name) };
        self.terms.apply_to(&mut terms);
        referee.create(&terms)?;
        if self.json {
            return output::line(output::json(&referee.overview(terms.name)?));
        }
        output::terms::contest(referee, &terms, &schedule)
    }
}
