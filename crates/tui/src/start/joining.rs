//! Getting into a contest, from the command line or from a screen.
//!
//! With open entry, the name is `--player`, or else the one last used in that contest, or else the
//! one in the options. Failing those, the player is asked.

use replay2048_contest::names::has_email_address;
use replay2048_contest::protocol::RefusalKind;
use replay2048_record::Library;
use replay2048_referee::client::{Entrant, Error, Session};

use super::Contest;

/// A contest that the player has been let into.
pub(crate) struct Joined {
    pub(crate) contest: Contest,
    pub(crate) session: Session,
}

/// `usual_name` is the one in the options. This waits for the network.
pub(crate) fn join(
    contest: &Contest,
    usual_name: &str,
    library: &Library,
) -> Result<Joined, Error> {
    let name = contest.player.as_deref().unwrap_or_default();
    // A login name can be an e-mail address, which no contest takes.
    let usual_name = if has_email_address(usual_name) { "" } else { usual_name };
    let entrant = Entrant::new(contest.link.clone()).name(name).usual_name(usual_name);
    Ok(Joined { session: Session::join(&entrant, library)?, contest: contest.clone() })
}

pub(crate) fn wants_another_name(error: &Error) -> bool {
    *error == Error::NeedsName || error.refusal() == Some(RefusalKind::NameTaken)
}
