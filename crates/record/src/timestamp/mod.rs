#[cfg(feature = "forms")]
mod calendar;

use std::time::SystemTime;

#[cfg(feature = "forms")]
pub use self::calendar::ParseTimestampError;

/// The last second that is within the year 9999 in every time zone.
const LAST: u64 = 253_402_207_200;

/// A moment from 1970 to 9999, to the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Timestamp(u64);

impl Timestamp {
    /// The system clock's time.
    pub fn now() -> Self {
        Self(SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs().min(LAST)))
    }

    /// From seconds since 1970-01-01 UTC. `None` past the year 9999.
    pub fn from_unix(seconds: u64) -> Option<Self> {
        (seconds <= LAST).then_some(Self(seconds))
    }

    /// Seconds since 1970-01-01 UTC.
    pub fn unix(self) -> u64 {
        self.0
    }
}
