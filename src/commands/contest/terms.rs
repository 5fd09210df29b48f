//! The options that `contest new` and `contest edit` share, and printing the terms that they set.

use std::num::NonZeroU32;

use replay2048_contest::words::Term;
use replay2048_contest::{Count, Link, Terms, Watching};
use replay2048_core::{Rules, Size};
use replay2048_record::Moment;
use replay2048_referee::Referee;

use super::invite::base_url;
use super::schedule::{self, Schedule};
use crate::failure::Outcome;
use crate::output;

#[derive(clap::Args)]
pub(super) struct TermArgs {
    /// Rows and columns, each from 2 to 8
    #[arg(long, value_name = "RxC")]
    size: Option<Size>,

    /// classic scores merges; moves counts moves
    #[arg(long, value_name = "classic|moves")]
    rules: Option<Rules>,

    /// How many attempts each player has
    #[arg(long, value_name = "N")]
    attempts: Option<NonZeroU32>,

    /// Rank by the best game, the mean of the best K, or the least time to a tile
    #[arg(long, value_name = "best|mean:K|race:TILE")]
    count: Option<Count>,

    #[command(flatten)]
    pub(super) schedule: schedule::Args,

    /// Let anyone join under a name of their choice, and so under several
    #[arg(long)]
    open_entry: bool,

    /// Let programs play
    #[arg(long)]
    bots: bool,

    /// Let anyone watch games on the site: as they are played, some seconds behind, or not at all
    #[arg(long, value_name = "live|delay:SECONDS|off")]
    watch: Option<Watching>,
}

impl TermArgs {
    /// Sets each term whose option was given. Gives the contest's times in the organiser's zone.
    pub(super) fn apply_to(&self, terms: &mut Terms, now: Moment) -> Outcome<Schedule> {
        let schedule = self.schedule.resolve(terms.opens, terms.closes, now)?;
        (terms.opens, terms.closes) = (schedule.opens, schedule.closes);
        terms.size = self.size.unwrap_or(terms.size);
        terms.rules = self.rules.unwrap_or(terms.rules);
        terms.attempts = self.attempts.or(terms.attempts);
        terms.count = self.count.unwrap_or(terms.count);
        terms.open_entry |= self.open_entry;
        terms.bots |= self.bots;
        terms.watch = self.watch.unwrap_or(terms.watch);
        Ok(schedule)
    }
}

pub(super) fn print(referee: &Referee, terms: &Terms, schedule: &Schedule) -> Outcome<()> {
    let mut lines = vec![("Contest", terms.name.to_string())];
    for &term in Term::ALL {
        let (label, value) = (term.label(), term.value(terms));
        match term {
            Term::Opens => lines.extend(schedule.lines()),
            Term::Closes => {}
            Term::Entry if terms.open_entry => {
                let link = Link::new(base_url(referee)?, terms.name, None);
                lines.push((label, format!("{value} to anyone at {link}")));
            }
            Term::Entry => {
                let command = format!("replay2048 contest invite {} PLAYER...", terms.name);
                lines.push((label, format!("{value}: {command}")));
            }
            _ => lines.push((label, value)),
        }
    }
    lines.push(("Key", referee.key().to_string()));
    lines.iter().try_for_each(|(label, value)| output::line(format_args!("{label:<11}{value}")))
}
