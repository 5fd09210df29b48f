//! From bytes to a verdict.
//!
//! `verify` checks a replay against the rules and the [`Demands`]. A [`Report`] adds where the
//! replay came from and its [`Facts`], and a [`VerdictRow`] is a report as JSON.

mod cached;
mod facts;
mod place;
mod report;
mod row;
mod verify;

use std::path::Path;

pub use self::facts::Facts;
pub use self::place::{Place, is_named_zip};
pub use self::report::{Problem, Report};
pub use self::row::{ErrorRow, RefereeRow, VerdictRow};
pub use self::verify::{Demands, Rejection, Verified};
use crate::formats::Recognised;
use crate::{Opened, Replay};

/// Reads one replay in any format, and verifies it. It also gives the replay, if that could be read.
///
/// `name` is for the report. It is never opened, but a `.vrs` game keeps its player, date and
/// claimed score there. A very long replay that states a seed, size or rule set other than those
/// demanded is rejected unread, and so is one past [`Demands::max_moves`].
///
/// ```
/// use replay2048_record::{Demands, Status, verify_bytes};
///
/// let (report, _) = verify_bytes("ada.txt", b"seed: 42\nLDRU", &Demands::default().score(12));
/// assert_eq!(report.status(), Status::Verified);
/// ```
pub fn verify_bytes(
    name: impl AsRef<Path>,
    bytes: &[u8],
    demands: &Demands,
) -> (Report, Option<Replay>) {
    let place = Place::named(name.as_ref().to_owned());
    let recognised = Recognised::new(bytes, Some(&place.name)).map_err(Problem::from);
    match recognised.and_then(|recognised| read_for(&recognised, demands)) {
        Ok(opened) => {
            let report = Report::judged(&place, &opened, opened.replay.log().play_out(), demands);
            (report, Some(opened.replay))
        }
        Err(problem) => (Report::unopened(&place, problem), None),
    }
}

/// Decodes a replay, unless its header already fails the demands.
pub(crate) fn read_for(recognised: &Recognised, demands: &Demands) -> Result<Opened, Problem> {
    if demands.can_check_header()
        && let Some(header) = recognised.header()
    {
        demands.check_header(header)?;
    }
    Ok(recognised.read()?)
}
