//! Series, and making their rounds when they are due.

use std::num::NonZeroU32;

use replay2048_contest::Terms;
use replay2048_contest::club::MemberId;
use replay2048_contest::series::{Round, Series, SeriesListing};
use replay2048_record::Moment;
use replay2048_record::seal::{ContestName, Signer};
use replay2048_record::text::json;

use super::contests::Contest;
use super::{Database, Transaction, millis_of, moment_of, parsed};
use crate::schedule::Schedule;
use crate::{Error, Result, limits};

#[derive(Clone)]
pub(crate) struct StoredSeries {
    pub(crate) id: i64,
    pub(crate) listing: SeriesListing,
}

const SERIES: &str = "SELECT id, definition, latest_round, next_round FROM series";

fn read((id, definition, round, next): (i64, String, u32, Option<i64>)) -> Result<StoredSeries> {
    let series = serde_json::from_str(&definition).map_err(Error::damaged)?;
    Ok(StoredSeries { id, listing: SeriesListing { series, round, next: next.map(moment_of) } })
}

/// The name of the series that a contest of this name would be a round of.
fn series_name(contest: &str) -> Option<&str> {
    let (series, round) = contest.rsplit_once('-')?;
    round.parse::<NonZeroU32>().is_ok().then_some(series)
}

impl Database {
    /// Every series, the oldest first.
    pub(crate) fn all_series(&self) -> Result<Vec<StoredSeries>> {
        self.rows(&format!("{SERIES} ORDER BY id"), [])?.into_iter().map(read).collect()
    }

    pub(crate) fn series(&self, name: ContestName) -> Result<StoredSeries> {
        let row = self.optional_row(&format!("{SERIES} WHERE name = ?"), [name.as_str()])?;
        read(row.ok_or(Error::NoSeries(name))?)
    }

    /// The series in which a member has a rank, those that they played in last first.
    pub(crate) fn series_played_by(&self, member: MemberId) -> Result<Vec<StoredSeries>> {
        let names: Vec<String> = self.values(
            "SELECT series.name FROM players CROSS JOIN contests ON contests.id = contest
             CROSS JOIN series ON series.id = contests.series
             WHERE member = ? AND is_listed AND total IS NOT NULL GROUP BY series.id ORDER BY max(contest) DESC",
            [member.0],
        )?;
        names.iter().map(|name| self.series(parsed(name)?)).collect()
    }

    /// When the next round of any series opens.
    pub(crate) fn next_round(&self) -> Result<Option<Moment>> {
        let next: Option<i64> = self.value("SELECT min(next_round) FROM series", [])?;
        Ok(next.map(moment_of))
    }

    /// The results of these rounds at one instant.
    pub(crate) fn round_results(
        &self,
        signer: &Signer,
        rounds: Vec<Contest>,
        now: Moment,
    ) -> Result<Vec<Round>> {
        let result = |contest: Contest| {
            let number = contest.round.map_or(0, |(_, number)| number);
            Ok(Round {
                number,
                placings: self.placings(signer, &contest, now)?,
                terms: contest.terms,
            })
        };
        self.snapshot(|_| rounds.into_iter().map(result).collect())
    }

    /// Fails if a series keeps this name for one of its rounds.
    pub(crate) fn check_not_a_round(&self, contest: ContestName) -> Result<()> {
        let query = "SELECT name FROM series WHERE name = ? AND next_round IS NOT NULL";
        match self.optional_value(query, [series_name(contest.as_str())])? {
            Some(series) => Err(Error::RoundName { contest, series }),
            None => Ok(()),
        }
    }
}

impl Transaction<'_> {
    pub(crate) fn create_series(&self, series: &Series) -> Result<()> {
        let (name, max) = (series.terms.name, limits::TITLE_CHARS - ", round 99999".len());
        if series.terms.title.as_ref().is_some_and(|title| title.chars().count() > max) {
            return Err(Error::Text { what: "the title of a series", max });
        }
        let insert = "INSERT INTO series (name, definition, next_round) VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
        if self.execute(insert, (name.as_str(), json(series), millis_of(series.starts)))? == 0 {
            return Err(Error::SeriesExists(name));
        }
        let is_like_a_round = |contest: &ContestName| {
            series_name(contest.as_str())
                .is_some_and(|start| start.eq_ignore_ascii_case(name.as_str()))
        };
        match self.contests()?.iter().map(|contest| contest.terms.name).find(is_like_a_round) {
            Some(contest) => Err(Error::RoundName { contest, series: name.to_string() }),
            None => self.announce_change(),
        }
    }

    /// Makes each round that has opened, even if it has closed since.
    pub(crate) fn make_due_rounds(&self, now: Moment) -> Result<()> {
        for row in self.rows(&format!("{SERIES} WHERE next_round <= ?"), [millis_of(now)])? {
            let StoredSeries { id, listing: SeriesListing { series, round: latest, .. } } =
                read(row)?;
            let schedule = Schedule::of(&series)?;
            let current = schedule.latest_round(now).max(latest);
            // No one played in the rounds that are left out, since no server was running.
            let missed = current.saturating_sub(limits::MISSED_ROUNDS);
            for number in latest.max(missed) + 1..=current {
                self.make_round(id, &series, &schedule, number, now)?;
            }
            let next = current.checked_add(1).and_then(|next| schedule.round(next));
            self.execute(
                "UPDATE series SET latest_round = ?, next_round = ? WHERE id = ?",
                (current, next.map(|next| millis_of(next.start)), id),
            )?;
            self.announce_change()?;
        }
        Ok(())
    }

    fn make_round(
        &self,
        id: i64,
        series: &Series,
        schedule: &Schedule,
        number: u32,
        now: Moment,
    ) -> Result<()> {
        let Some((name, times)) = series.round_name(number).zip(schedule.round(number)) else {
            return Ok(());
        };
        let terms = Terms {
            name,
            title: series.terms.title.as_ref().map(|title| format!("{title}, round {number}")),
            opens: Some(times.start),
            closes: Some(times.end),
            ..series.terms.clone()
        };
        self.execute(
            "INSERT INTO contests (name, terms, is_settled, series, round, follows_joining)
             SELECT ?, ?, ?, id, ?, follows_joining FROM series WHERE id = ? ON CONFLICT DO NOTHING",
            (name.as_str(), json(&terms), times.end <= now, number, id),
        )
        .map(drop)
    }

    /// Makes the latest round the last.
    pub(crate) fn end_series(&self, stored: &StoredSeries) -> Result<()> {
        let SeriesListing { series, round, .. } = &stored.listing;
        let series = Series { rounds: NonZeroU32::new(*round), ..series.clone() };
        let update = "UPDATE series SET definition = ?, next_round = NULL WHERE id = ?";
        self.execute(update, (json(&series), stored.id))?;
        self.announce_change()
    }

    /// Deletes a series, whose rounds must be deleted first.
    pub(crate) fn delete_series(&self, series: &StoredSeries) -> Result<()> {
        self.execute("DELETE FROM series WHERE id = ?", [series.id])?;
        self.announce_change()
    }
}
