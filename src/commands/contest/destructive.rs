//! `contest close`, `delete` and `uninvite`.

use replay2048_contest::Phase;
use replay2048_contest::words::utc_with_seconds;
use replay2048_record::seal::ContestName;
use replay2048_record::text::{counted, printable};
use replay2048_referee::Referee;

use crate::failure::{Failure, Outcome};
use crate::output::consent::with_consent;
use crate::output::{self, confirm};

/// Closes a contest. With no terminal it does not ask, since `contest reopen` can undo a close.
pub(super) fn close(referee: &Referee, name: ContestName, is_forced: bool) -> Outcome<()> {
    ask_before_closing(referee, name, is_forced)?;
    let sealed = counted(referee.close(name)?, "attempt");
    output::line(format_args!("{name} is closed; sealed {sealed} under way"))
}

pub(crate) fn ask_before_closing(
    referee: &Referee,
    name: ContestName,
    is_forced: bool,
) -> Outcome<()> {
    let overview = referee.overview(name)?;
    let under_way = counted(overview.under_way as usize, "attempt");
    let warning = match overview.listing.terms.closes {
        _ if is_forced || overview.listing.phase == Phase::Closed => None,
        Some(closes) => {
            Some(format!("is to close at {}, and has {under_way}", utc_with_seconds(closes)))
        }
        None if overview.under_way > 0 => Some(format!("has {under_way}")),
        None => None,
    };
    let answer = warning.and_then(|warning| {
        confirm::ask(format_args!("{name} {warning} under way. Close it now?"))
    });
    if answer == Some(false) { Err(Failure::error("nothing was changed")) } else { Ok(()) }
}

pub(super) fn delete(referee: &Referee, name: ContestName, is_forced: bool) -> Outcome<()> {
    match with_consent(is_forced, |played| referee.delete(name, played))? {
        0 => output::line(format_args!("{name} is deleted")),
        attempts => output::line(format_args!(
            "{name} is deleted, with {}; a new contest of that name will say so",
            counted(attempts as usize, "attempt")
        )),
    }
}

pub(super) fn uninvite(referee: &Referee, name: ContestName, players: &[String]) -> Outcome<()> {
    referee.uninvite(name, players)?.into_iter().try_for_each(|uninvited| {
        let player = printable(&uninvited.player);
        let standing = match uninvited.is_listed {
            true => ". They stay in the standings; `contest disqualify` takes a rank away",
            false => "",
        };
        output::line(format_args!("the link of {player} to {name} is withdrawn{standing}"))
    })
}
