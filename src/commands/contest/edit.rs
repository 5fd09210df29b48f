//! `contest edit` and `contest reopen`.

use replay2048_contest::{Action, Phase};
use replay2048_record::seal::ContestName;
use replay2048_referee::Referee;

use crate::args::{TermArgs, schedule};
use crate::failure::{Failure, Outcome};
use crate::output::{self, consent};

/// Change a contest's terms
///
/// Once play has begun, the change is listed publicly among the organiser's decisions. Changing the
/// size, the rules or the race cancels every attempt so far, and players get those attempts back.
/// In that case the command asks first, unless you give --force.
#[derive(clap::Args)]
#[command(after_help = schedule::HELP)]
pub(super) struct Edit {
    /// The contest's name
    name: ContestName,

    #[command(flatten)]
    schedule: schedule::Args,

    #[command(flatten)]
    terms: TermArgs,

    /// Let each player have any number of attempts
    #[arg(long, conflicts_with = "attempts")]
    unlimited_attempts: bool,

    /// Open the contest now
    #[arg(long, conflicts_with = "opens")]
    open_now: bool,

    /// Keep the contest open until you run `contest close`
    #[arg(long, conflicts_with_all = ["closes", "lasts"])]
    no_close: bool,

    /// Require an invitation for new players
    #[arg(long, conflicts_with = "open_entry")]
    no_open_entry: bool,

    /// Stop members from entering without an invitation
    #[arg(long, conflicts_with = "members")]
    no_members: bool,

    /// Show it to people who may not enter, too
    #[arg(long, conflicts_with = "private")]
    no_private: bool,

    /// Let players play for as long as the contest is open
    #[arg(long, conflicts_with = "window")]
    no_window: bool,

    /// Stop ranking teams
    #[arg(long, conflicts_with = "teams")]
    no_teams: bool,

    /// Stop programs from starting attempts
    #[arg(long, conflicts_with = "bots")]
    no_bots: bool,

    /// Do not ask before a change that cancels the attempts so far
    #[arg(long, short)]
    force: bool,
}

impl Edit {
    pub(super) fn run(self, referee: &Referee) -> Outcome<()> {
        let listing = referee.overview(self.name)?.listing;
        let (before, mut terms) = (listing.terms.clone(), listing.terms);
        if self.schedule.lasts_from_old_opening() && terms.opens.is_none() {
            return Err(Failure::error(format_args!(
                "{} has no opening time for --lasts to count from; give --closes a time, or a \
                 duration from now such as +7d",
                terms.name
            )));
        }
        if self.open_now
            && listing.phase != Phase::NotOpen
            && self.schedule.lasts_from_old_opening()
        {
            return Err(Failure::error(format_args!(
                "{} has opened already, so --lasts would count from then; give --closes a duration \
                 from now, such as +7d",
                terms.name
            )));
        }
        if self.open_now && listing.phase == Phase::NotOpen {
            terms.opens = None;
        }
        if self.no_close {
            terms.closes = None;
        }
        if self.unlimited_attempts {
            terms.attempts = None;
        }
        terms.open_entry &= !self.no_open_entry;
        terms.bots &= !self.no_bots;
        terms.members &= !self.no_members;
        terms.private &= !self.no_private;
        terms.window = terms.window.filter(|_| !self.no_window);
        terms.teams = terms.teams.filter(|_| !self.no_teams);
        let schedule = self.schedule.resolve(terms.opens, terms.closes, listing.now)?;
        (terms.opens, terms.closes) = (schedule.opens, schedule.closes);
        self.terms.apply_to(&mut terms);
        if terms == before {
            return Err(Failure::error(format_args!(
                "that changes nothing in {}; `contest edit --help` lists what can be changed",
                terms.name
            )));
        }
        let decision =
            consent::with_consent(self.force, |played| referee.edit(&before, &terms, played))?;
        output::terms::contest(referee, &terms, &schedule)?;
        announce(decision)
    }
}

/// Open a closed contest again
///
/// If you give no closing time, the contest closes at its original time if that is still ahead, and
/// otherwise when you run `contest close`. Attempts that were ended by the close cannot be
/// continued, since their tiles are now public.
#[derive(clap::Args)]
#[command(after_help = schedule::HELP, mut_arg("opens", |opens| opens.hide(true)))]
#[command(mut_arg("lasts", |lasts| lasts.help("Close the contest this long from now")))]
pub(super) struct Reopen {
    /// The contest's name
    name: ContestName,

    #[command(flatten)]
    schedule: schedule::Args,
}

impl Reopen {
    pub(super) fn run(self, referee: &Referee) -> Outcome<()> {
        let listing = referee.overview(self.name)?.listing;
        let (mut terms, now) = (listing.terms, listing.now);
        let [opens, closes] =
            [terms.opens, terms.announced_close].map(|at| at.filter(|&at| at > now));
        let mut schedule = self.schedule.resolve(opens, closes, now)?;
        if schedule.opens != opens {
            return Err(Failure::error("reopen takes no --opens; reopen it, and then edit it"));
        }
        let decision = referee.reopen(terms.name, schedule.closes)?;
        (schedule.opens, terms.closes) = (terms.opens, schedule.closes);
        output::terms::contest(referee, &terms, &schedule)?;
        if decision.is_some() {
            output::message(
                "note: attempts that the close sealed stay sealed; `contest void` gives a player another",
            );
        }
        announce(decision)
    }
}

fn announce(decision: Option<Action>) -> Outcome<()> {
    decision.map_or(Ok(()), |action| {
        output::line(format_args!("\nPlay has begun, so this is a public decision:\n{action}."))
    })
}
