//! `contest new`: creates a contest.

use replay2048_contest::Terms;
use replay2048_record::seal::ContestName;
use replay2048_referee::Referee;

use super::schedule;
use super::terms::{self, TermArgs};
use crate::failure::Outcome;

/// Create a contest
///
/// Unless you give times, the contest opens now and stays open until you run `contest close`.
#[derive(clap::Args)]
#[command(
    after_help = schedule::HELP,
    mut_arg("size", |arg| with_default(arg, "4x4")),
    mut_arg("rules", |arg| with_default(arg, "classic")),
    mut_arg("attempts", |arg| with_default(arg, "no limit")),
    mut_arg("count", |arg| with_default(arg, "best")),
    mut_arg("watch", |arg| with_default(arg, "live"))
)]
pub(super) struct Args {
    /// The contest's name, made of letters, digits, - and _
    name: ContestName,

    #[command(flatten)]
    terms: TermArgs,
}

/// Adds to an option's help the default that [`Terms::new`] gives it.
fn with_default(arg: clap::Arg, default: &str) -> clap::Arg {
    let help = format!("{} [default: {default}]", arg.get_help().cloned().unwrap_or_default());
    arg.help(help)
}

impl Args {
    pub(super) fn run(self, referee: &Referee) -> Outcome<()> {
        let mut terms = Terms::new(self.name);
        let schedule = self.terms.apply_to(&mut terms, referee.now()?)?;
        referee.create(&terms)?;
        terms::print(referee, &terms, &schedule)
    }
}
