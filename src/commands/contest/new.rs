use std::num::NonZeroU32;
use std::time::Duration;

use replay2048_core::{Rules, Size};
use replay2048_record::Moment;
use replay2048_record::seal::ContestName;
use replay2048_referee::{Count, Link, Referee, Terms, Watching};

use super::invite::base_url;
use super::utc;
use crate::failure::Outcome;
use crate::output;

/// Make a contest
#[derive(clap::Args)]
#[command(
    after_help = "A TIME is 2026-12-25T18:30:00Z, in UTC unless it has an offset such as +01:00, \
or is from now: +90s, +30m, +12h, +7d."
)]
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

    /// When play may start [default: at once]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    opens: Option<Moment>,

    /// When attempts under way are sealed [default: at `contest close`]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    closes: Option<Moment>,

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

fn parse_time(text: &str) -> Result<Moment, &'static str> {
    const UNITS: [(char, u64); 4] = [('s', 1), ('m', 60), ('h', 3600), ('d', 86_400)];
    let from_now = || {
        let span = text.strip_prefix('+')?;
        let (count, unit) =
            UNITS.iter().find_map(|&(letter, unit)| Some((span.strip_suffix(letter)?, unit)))?;
        Some(
            Moment::now().after(Duration::from_secs(count.parse::<u64>().ok()?.checked_mul(unit)?)),
        )
    };
    from_now()
        .or_else(|| text.trim().parse().ok())
        .ok_or("a time is written 2026-12-25T18:30:00Z, or +30m, +12h, +7d")
}

impl Args {
    pub(super) fn run(self, referee: &Referee) -> Outcome<()> {
        let mut terms = Terms::new(self.name);
        (terms.size, terms.rules, terms.attempts, terms.count) =
            (self.size, self.rules, self.attempts, self.count);
        (terms.opens, terms.closes, terms.open_entry, terms.bots) =
            (self.opens, self.closes, self.open_entry, self.bots);
        terms.watch = self.watch;
        referee.create(&terms)?;
        let entry = match terms.open_entry {
            true => {
                format!("open to anyone at {}", Link::new(base_url(referee)?, terms.name, None))
            }
            false => format!("by invitation: replay2048 contest invite {} PLAYER...", terms.name),
        };
        let time = |moment: Option<Moment>, otherwise: &str| moment.map_or(otherwise.into(), utc);
        let lines = [
            ("Contest", terms.name.to_string()),
            ("Game", terms.variant().to_string()),
            ("Ranked by", terms.count.in_words()),
            ("Attempts", terms.attempts.map_or("no limit".into(), |attempts| attempts.to_string())),
            ("Opens", time(terms.opens, "at once")),
            ("Closes", time(terms.closes, "when you close it")),
            ("Entry", entry),
            ("Bots", if terms.bots { "allowed" } else { "not allowed" }.into()),
            ("Watching", terms.watch.in_words()),
            ("Key", referee.key().to_string()),
        ];
        output::line(lines.map(|(label, value)| format!("{label:<11}{value}")).join("\n"))
    }
}
