mod calendar;

use std::time::Duration;

pub use self::calendar::ParseTimestampError;

/// The last second that is within the year 9999 in every time zone.
const LAST: u64 = 253_402_207_200;

/// A moment from 1970 to 9999, to the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Timestamp(u64);

impl Timestamp {
    /// The system clock's time.
    #[cfg(feature = "files")]
    pub fn now() -> Self {
        Moment::now().timestamp()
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

/// A moment from 1970 to 9999, to the millisecond.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Moment(u64);

impl Moment {
    /// The system clock's time.
    #[cfg(feature = "files")]
    pub fn now() -> Self {
        Self(0).after(std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default())
    }

    /// From milliseconds since 1970-01-01 UTC. `None` past the year 9999.
    pub fn from_unix_millis(millis: u64) -> Option<Self> {
        (millis <= LAST * 1000).then_some(Self(millis))
    }

    /// Milliseconds since 1970-01-01 UTC.
    pub fn unix_millis(self) -> u64 {
        self.0
    }

    /// The second that it is in.
    pub fn timestamp(self) -> Timestamp {
        Timestamp(self.0 / 1000)
    }

    /// That much later, or the last moment that there is.
    #[must_use]
    pub fn after(self, time: Duration) -> Self {
        Self((u128::from(self.0) + time.as_millis()).min(u128::from(LAST) * 1000) as u64)
    }

    /// The time since an earlier moment, or none if that is really later.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0))
    }
}

impl From<Timestamp> for Moment {
    fn from(timestamp: Timestamp) -> Self {
        Self(timestamp.0 * 1000)
    }
}
