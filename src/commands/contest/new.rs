use std::num::NonZeroU32;

use replay2048_contest::{Count, Link, Terms, Watching};
use replay2048_core::{Rules, Size};
use replay2048_record::seal::ContestName;
use replay2048_referee::Referee;

use super::invite::base_url;
use super::schedule::{self, Schedule};
use crate::failure::Outcome;
use crate::output;

/// Make a contest
///
/// Unless times are given, it opens at once, and closes at `contest close`.
#[derive(clap::Args)]
#[command(after_help = schedule::HELP)]
pub(super) struct Args {
    /// Letters, digits, - and _
    name: ContestName,

    /// Rows and columns, each from 2 to 8
    #[arg(long, value_name = "RxC", default_value_t)]
    size: Size,

    /// classic scores merges; moves counts moves
    #[arg(long, value_name = "classic|moves", default_value_t)]
    rules: Rules,

    /// How many attempts each player has [default: no limit]
    #[arg(long, value_name = "N")]
    attempts: Option<NonZeroU32>,

    /// Rank by the best game, the mean of the best K, or the least time to a tile
    #[arg(long, value_name = "best|mean:K|race:TILE", default_value_t)]
    count: Count,

    #[command(flatten)]
    schedule: schedule::Args,

    /// Let anyone join under a name of their choice, and so under several
    #[arg(long)]
    open_entry: bool,

    /// Let programs play
    #[arg(long)]
    bots: bool,

    /// Let anyone watch games on the site: as they are played, some seconds behind, or not at all
    #[arg(long, value_name = "live|delay:SECONDS|off", default_value_t)]
    watch: Watching,
}

impl Args {
    pub(super) fn run(self, referee: &Referee) -> Outcome<()> {
        let schedule = self.schedule.resolve(None, None, referee.now()?)?;
        let mut terms = Terms::new(self.name);
        (terms.size, terms.rules, terms.attempts, terms.count) =
            (self.size, self.rules, self.attempts, self.count);
        (terms.opens, terms.closes, terms.open_entry, terms.bots) =
            (schedule.opens, schedule.closes, self.open_entry, self.bots);
        terms.watch = self.watch;
        referee.create(&terms)?;
        print_terms(referee, &terms, &schedule)
    }
}

pub(super) fn print_terms(referee: &Referee, terms: &Terms, schedule: &Schedule) -> Outcome<()> {
    let entry = match terms.open_entry {
        true => {
            format!("open to anyone at {}", Link::new(base_url(referee)?, terms.name, None))
        }
        false => format!("by invitation: replay2048 contest invite {} PLAYER...", terms.name),
    };
    let [opens, closes, lasts] = schedule.lines();
    let lines = [
        ("Contest", terms.name.to_string()),
        ("Game", terms.variant().to_string()),
        ("Ranked by", terms.count.in_words()),
        ("Attempts", terms.attempts.map_or("no limit".into(), |attempts| attempts.to_string())),
        opens,
        closes,
        lasts,
        ("Entry", entry),
        ("Bots", if terms.bots { "allowed" } else { "not allowed" }.into()),
        ("Watching", terms.watch.in_words()),
        ("Key", referee.key().to_string()),
    ];
    output::line(lines.map(|(label, value)| format!("{label:<11}{value}")).join("\n"))
}
