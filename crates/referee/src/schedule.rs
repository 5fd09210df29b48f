//! When each round of a series opens and closes.

use std::ops::Range;

use jiff::fmt::temporal::DateTimeParser;
use jiff::{Span, Timestamp, Zoned};
use replay2048_contest::series::Series;
use replay2048_record::Moment;

use crate::{Error, Result};

pub(crate) struct Schedule {
    start: Zoned,
    every: Span,
    rounds: u32,
}

impl Schedule {
    pub(crate) fn of(series: &Series) -> Result<Self> {
        let zone = DateTimeParser::new().parse_time_zone(&series.zone);
        let zone = zone.map_err(|_| Error::Terms("its time zone is unknown"))?;
        let start = Timestamp::from_millisecond(series.starts.unix_millis() as i64);
        let start = start.map_err(|_| Error::Terms("it starts too late"))?.to_zoned(zone);
        let every = series.every.parse().ok().filter(|every: &Span| every.is_positive());
        let every = every.ok_or(Error::Terms("its rounds have no length"))?;
        Ok(Self { start, every, rounds: series.rounds.map_or(u32::MAX, u32::from) })
    }

    /// The time after this many rounds. It is always counted from the start, so that a local hour which one
    /// day lacks, or a day which one month lacks, comes back in the next.
    fn after(&self, rounds: u32) -> Option<Moment> {
        let time = self.start.checked_add(self.every.checked_mul(rounds.into()).ok()?).ok()?;
        Moment::from_unix_millis(time.timestamp().as_millisecond().try_into().ok()?)
    }

    /// When a round is open, if there is such a round. They are numbered from 1.
    pub(crate) fn round(&self, number: u32) -> Option<Range<Moment>> {
        let before = number.checked_sub(1).filter(|_| number <= self.rounds)?;
        Some(self.after(before)?..self.after(number)?)
    }

    /// The number of the latest round that has opened, or 0.
    pub(crate) fn latest_round(&self, now: Moment) -> u32 {
        let (mut opened, mut last_possible) = (0, self.rounds);
        while opened < last_possible {
            let middle = opened + (last_possible - opened).div_ceil(2);
            if self.round(middle).is_some_and(|round| round.start <= now) {
                opened = middle;
            } else {
                last_possible = middle - 1;
            }
        }
        opened
    }
}

#[cfg(test)]
mod tests {
    use replay2048_contest::Terms;

    use super::*;

    fn schedule(starts: &str, every: &str, rounds: u32) -> Schedule {
        let series = Series {
            terms: Terms::new("cup".parse().unwrap()),
            starts: starts.parse().unwrap(),
            every: every.into(),
            zone: "Europe/Berlin".into(),
            rounds: rounds.try_into().ok(),
            drop: 0,
            points: Vec::new(),
        };
        Schedule::of(&series).unwrap()
    }

    fn openings(schedule: &Schedule) -> Vec<String> {
        (1..)
            .map_while(|round| schedule.round(round))
            .map(|round| round.start.to_string()[5..16].into())
            .collect()
    }

    #[test]
    fn days_keep_the_local_hour_when_the_clocks_change() {
        let weekly = schedule("2027-03-22T17:00:00.000Z", "1w", 2);
        assert_eq!(openings(&weekly), ["03-22T17:00", "03-29T16:00"]);
        let exact = schedule("2027-03-22T17:00:00.000Z", "168h", 2);
        assert_eq!(openings(&exact), ["03-22T17:00", "03-29T17:00"]);
        // 02:30 does not exist on 28 March.
        let nightly = schedule("2027-03-27T01:30:00.000Z", "1d", 3);
        assert_eq!(openings(&nightly), ["03-27T01:30", "03-28T01:30", "03-29T00:30"]);
    }

    #[test]
    fn the_latest_round_is_found_however_many_have_passed() {
        let latest = |schedule: &Schedule, now: &str| schedule.latest_round(now.parse().unwrap());
        let endless = schedule("2027-01-01T00:00:00.000Z", "1s", 0);
        assert_eq!(latest(&endless, "2026-12-31T23:59:59.999Z"), 0);
        assert_eq!(latest(&endless, "2027-01-01T00:00:00.000Z"), 1);
        assert_eq!(latest(&endless, "2028-01-01T00:00:00.500Z"), 365 * 86_400 + 1);
        assert_eq!(
            latest(&schedule("2027-01-01T00:00:00.000Z", "1w", 3), "2030-01-01T00:00:00.000Z"),
            3
        );
    }
}
