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
    /// The board's rows and columns, each from 2 to 8
    #[arg(long, value_name = "RxC")]
    size: Option<Size>,

    /// How a game is scored: classic adds up merged tiles, and moves counts moves
    #[arg(long, value_name = "classic|moves")]
    rules: Option<Rules>,

    /// How many attempts each player has
    #[arg(long, value_name = "N")]
    attempts: Option<NonZeroU32>,

    /// How players are ranked: by their best game, by the mean of their best K games, or by their
    /// fastest time to reach TILE
    #[arg(long, value_name = "best|mean:K|race:TILE")]
    count: Option<Count>,

    #[command(flatten)]
    pub(super) schedule: schedule::Args,

    /// Let anyone join without an invitation. One person can then join under several names
    #[arg(long)]
    open_entry: bool,

    /// Let programs play
    #[arg(long)]
    bots: bool,

    /// How games in progress are shown on the site: live, some seconds behind, or not at all
    #[arg(long, value_name = "live|delay:SECONDS|off")]
    watch: Option<Watching>,
}

impl TermArgs {
    /// Sets each term whose option was given, and returns the contest's times in the organiser's
    /// zone.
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
