//! The two kinds of time that formats store: a replay's date in seconds, and a seal's times in
//! milliseconds. Both are unsigned numbers since 1970, as stored. `jiff` does the calendar.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use jiff::civil::DateTime;
use jiff::tz::TimeZone;

/// The last second that is within the year 9999 in every time zone, and the last that `jiff` takes.
const MAX_SECONDS: u64 = 253_402_207_200;

/// A time from 1970 to 9999, to the second.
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
        (seconds <= MAX_SECONDS).then_some(Self(seconds))
    }

    /// Seconds since 1970-01-01 UTC.
    pub fn unix(self) -> u64 {
        self.0
    }

    /// The seed of that day's game: the UTC date read as a number, such as 20261225.
    pub fn daily_seed(self) -> u64 {
        let date = TimeZone::UTC.to_datetime(self.to_jiff());
        date.year() as u64 * 10_000 + date.month() as u64 * 100 + date.day() as u64
    }

    /// `2026-12-25 18:30` in the system's time zone, or just the day if that is all that is known.
    #[cfg(feature = "files")]
    pub fn local(self) -> String {
        if self.is_whole_day() {
            return self.to_string();
        }
        self.to_jiff().to_zoned(TimeZone::system()).strftime("%F %R").to_string()
    }

    fn is_whole_day(self) -> bool {
        self.0.is_multiple_of(86_400)
    }

    fn to_jiff(self) -> jiff::Timestamp {
        Moment::from(self).to_jiff()
    }
}

/// A time from 1970 to 9999, to the millisecond.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Moment(u64);

impl Moment {
    /// The system clock's time.
    #[cfg(feature = "files")]
    pub fn now() -> Self {
        Self(0).after(std::time::UNIX_EPOCH.elapsed().unwrap_or_default())
    }

    /// From milliseconds since 1970-01-01 UTC. `None` past the year 9999.
    pub fn from_unix_millis(millis: u64) -> Option<Self> {
        (millis <= MAX_SECONDS * 1000).then_some(Self(millis))
    }

    /// Milliseconds since 1970-01-01 UTC.
    pub fn unix_millis(self) -> u64 {
        self.0
    }

    /// The second that it is in.
    pub fn timestamp(self) -> Timestamp {
        Timestamp(self.0 / 1000)
    }

    /// This moment plus `time`, saturating at the last moment that can be stored.
    #[must_use]
    pub fn after(self, time: Duration) -> Self {
        Self((u128::from(self.0) + time.as_millis()).min(u128::from(MAX_SECONDS) * 1000) as u64)
    }

    /// The time since an earlier moment, or zero if that is really later.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0))
    }

    fn to_jiff(self) -> jiff::Timestamp {
        jiff::Timestamp::from_millisecond(self.0 as i64).unwrap_or(jiff::Timestamp::MAX)
    }
}

impl From<Timestamp> for Moment {
    fn from(timestamp: Timestamp) -> Self {
        Self(timestamp.0 * 1000)
    }
}

/// Writes `2026-12-25T18:30:00Z`, or `2026-12-25` at midnight UTC.
impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_jiff().strftime(if self.is_whole_day() { "%F" } else { "%FT%TZ" }).fmt(f)
    }
}

/// Writes `2026-12-25T18:30:00.250Z`.
impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3}", self.to_jiff())
    }
}

/// The text was not a [`Timestamp`] or a [`Moment`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a date is written 2026-12-25 or 2026-12-25T18:30:00Z, from 1970 on")]
pub struct ParseTimestampError;

/// Reads ISO 8601. With no offset the time is UTC, and with no time it is midnight.
impl FromStr for Moment {
    type Err = ParseTimestampError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let time = text.parse().or_else(|_| TimeZone::UTC.to_timestamp(text.parse::<DateTime>()?));
        let millis = time.ok().and_then(|time| time.as_millisecond().try_into().ok());
        millis.and_then(Self::from_unix_millis).ok_or(ParseTimestampError)
    }
}

/// Reads what a [`Moment`] does, and drops the milliseconds.
impl FromStr for Timestamp {
    type Err = ParseTimestampError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Moment::timestamp)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_moment_has_a_date() {
        let last = jiff::Timestamp::MAX.as_second() as u64;
        assert_eq!(Timestamp::from_unix(last).unwrap().to_string(), "9999-12-30T22:00:00Z");
        assert_eq!(Timestamp::from_unix(last + 1), None);
    }

    #[test]
    fn a_moment_always_shows_three_decimals() {
        let shown = |millis| Moment::from_unix_millis(millis).unwrap().to_string();
        assert_eq!(shown(0), "1970-01-01T00:00:00.000Z");
        assert_eq!(shown(61_050), "1970-01-01T00:01:01.050Z");
        assert_eq!(shown(MAX_SECONDS * 1000), "9999-12-30T22:00:00.000Z");
    }

    #[test]
    fn dates_are_read_as_utc() {
        for (text, shown, seed) in [
            ("2026-12-25", "2026-12-25", 20261225),
            ("20261225", "2026-12-25", 20261225),
            ("2026-12-25 18:30", "2026-12-25T18:30:00Z", 20261225),
            ("2021-02-12T01:18:43+03:00", "2021-02-11T22:18:43Z", 20210211),
        ] {
            let date: Timestamp = text.parse().unwrap();
            assert_eq!((date.to_string().as_str(), date.daily_seed()), (shown, seed));
        }
        for text in ["2026-02-30", "1969-12-31", "01/02/2026", ""] {
            assert!(text.parse::<Timestamp>().is_err(), "{text}");
        }
    }
}
