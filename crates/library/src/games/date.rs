//! When a game came into the library, which a file's modification time alone may misstate.

use std::fs::Metadata;
use std::io;
use std::time::{Duration, SystemTime};

/// How far a file server's clock, or the time zone of a memory card, may be ahead of ours.
const CLOCK_SKEW: Duration = Duration::from_secs(24 * 60 * 60);

/// When the file was last written. If its modification time is later than when it was put there,
/// the earlier of the two is used.
pub(super) fn of(file: &Metadata) -> io::Result<SystemTime> {
    let modified = file.modified()?;
    let written = status_changed(file).map_or(modified, |changed| changed.min(modified));
    Ok(believable(written, file.created().ok(), SystemTime::now()))
}

/// The status change time. Unlike the modification time, it is never carried over when a file is
/// copied.
#[cfg(unix)]
fn status_changed(file: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let since = Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec().try_into().ok()?);
    SystemTime::UNIX_EPOCH.checked_add(since)
}

#[cfg(not(unix))]
fn status_changed(_: &Metadata) -> Option<SystemTime> {
    None
}

/// Picks `written`, or else `created`, if it is not in the future. If both are, `written` is used
/// when clock skew could explain it. Otherwise the clock was wrong, and the file counts as the
/// oldest.
fn believable(written: SystemTime, created: Option<SystemTime>, now: SystemTime) -> SystemTime {
    let past = [Some(written), created].into_iter().flatten().find(|&date| date <= now);
    past.unwrap_or(if written <= now + CLOCK_SKEW { written } else { SystemTime::UNIX_EPOCH })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_in_the_future_is_replaced_by_a_believable_one() {
        let hour = |hours: u64| SystemTime::UNIX_EPOCH + Duration::from_secs(hours * 3600);
        let date =
            |written, created: Option<u64>| believable(hour(written), created.map(hour), hour(100));
        assert_eq!(date(90, Some(95)), hour(90), "an old file, copied here");
        assert_eq!(date(900, Some(95)), hour(95), "a future file, copied here");
        assert_eq!(date(101, Some(101)), hour(101), "a file server that runs ahead");
        assert_eq!(date(900, Some(900)), hour(0), "a clock that was wrong");
        assert_eq!(date(900, None), hour(0));
    }
}
