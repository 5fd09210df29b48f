//! Printing the terms that a command has set.

use replay2048_contest::club::Joining;
use replay2048_contest::words::Term;
use replay2048_contest::{Link, Terms};
use replay2048_referee::Referee;

use crate::args::links::base_url;
use crate::args::schedule::Schedule;
use crate::failure::Outcome;
use crate::output;

pub(crate) fn contest(referee: &Referee, terms: &Terms, schedule: &Schedule) -> Outcome<()> {
    let link = Link::new(base_url(referee)?, terms.name, None);
    let entry = match (terms.open_entry, terms.members) {
        (true, _) => format!(" to anyone at {link}"),
        (false, true) => format!(", at {link}"),
        (false, false) => format!(": replay2048 contest invite {} PLAYER...", terms.name),
    };
    print(referee, "Contest", terms, &schedule.lines(), &entry)
}

/// `times` are the lines that say when play is. `entry` follows the words on who may enter.
pub(crate) fn print(
    referee: &Referee,
    kind: &str,
    terms: &Terms,
    times: &[(&str, String)],
    entry: &str,
) -> Outcome<()> {
    let mut lines = vec![(kind, terms.name.to_string())];
    for term in Term::ALL.iter().filter(|term| term.is_set(terms)) {
        let (label, value) = (term.label(), term.value(terms));
        match term {
            Term::Opens => lines.extend_from_slice(times),
            Term::Closes => {}
            Term::Entry => lines.push((label, value + entry)),
            _ => lines.push((label, value)),
        }
    }
    lines.push(("Key", referee.key().to_string()));
    labelled(&lines)?;
    if terms.private && terms.members && referee.club()?.joining == Joining::Open {
        output::message(
            "warning: anyone can become a member, and so see it; `club set --joining invited` stops that",
        );
    }
    Ok(())
}

pub(crate) fn labelled(lines: &[(&str, String)]) -> Outcome<()> {
    lines.iter().try_for_each(|(label, value)| output::line(format_args!("{label:<11}{value}")))
}
