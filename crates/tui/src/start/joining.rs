//! Joining a contest, from the command line or from a screen.
//!
//! With open entry, the name is `--player`, or else the one last used in that contest, or else the
//! one in the options. If there is none, the player is asked.

use replay2048_contest::names::has_email_address;
use replay2048_contest::protocol::RefusalKind;
use replay2048_record::Library;
use replay2048_referee::client::{Entrant, Error, Session};

use super::Contest;

/// A contest that the player has joined.
pub(crate) struct Joined {
    pub(crate) contest: Contest,
    pub(crate) session: Session,
}

/// Joins a contest, which blocks on the network. `usual_name` is the name in the options.
pub(crate) fn join(
    contest: &Contest,
    usual_name: &str,
    library: &Library,
) -> Result<Joined, Error> {
    let name = contest.player.as_deref().unwrap_or_default();
    // The default name is the login name, which can be an e-mail address. No contest accepts those.
    let usual_name = if has_email_address(usual_name) { "" } else { usual_name };
    let entrant = Entrant::new(contest.link.clone()).name(name).usual_name(usual_name);
    Ok(Joined { session: Session::join(&entrant, library)?, contest: contest.clone() })
}

pub(crate) fn wants_another_name(error: &Error) -> bool {
    *error == Error::NeedsName || error.refusal() == Some(RefusalKind::NameTaken)
}
