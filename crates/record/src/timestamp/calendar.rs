//! Timestamps as dates.

use std::fmt;
use std::str::FromStr;

use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::{Moment, Timestamp};

impl Timestamp {
    fn from_jiff(moment: jiff::Timestamp) -> Option<Self> {
        Self::from_unix(moment.as_second().try_into().ok()?)
    }

    fn to_jiff(self) -> jiff::Timestamp {
        jiff::Timestamp::from_second(self.0 as i64).unwrap_or(jiff::Timestamp::MAX)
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
        self.unix().is_multiple_of(86_400)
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
        write!(f, "{}.{:03}Z", self.timestamp().to_jiff().strftime("%FT%T"), self.0 % 1000)
    }
}

/// The text was not a [`Timestamp`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a date is written 2026-12-25 or 2026-12-25T18:30:00Z, from 1970 on")]
pub struct ParseTimestampError;

/// Reads ISO 8601. With no offset the time is UTC, and with no time it is midnight.
impl FromStr for Timestamp {
    type Err = ParseTimestampError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        parse(text).and_then(Self::from_jiff).ok_or(ParseTimestampError)
    }
}

/// Reads what a [`Timestamp`] does, and keeps the milliseconds.
impl FromStr for Moment {
    type Err = ParseTimestampError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let millis = parse(text).and_then(|moment| moment.as_millisecond().try_into().ok());
        millis.and_then(Self::from_unix_millis).ok_or(ParseTimestampError)
    }
}

fn parse(text: &str) -> Option<jiff::Timestamp> {
    text.parse().or_else(|_| TimeZone::UTC.to_timestamp(text.parse::<DateTime>()?)).ok()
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
