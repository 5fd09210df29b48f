//! The options that say when a contest opens and closes, and how they are turned into times.
//!
//! An ambiguous time is refused, and the message shows how to write each of its meanings.

mod series;

use std::num::NonZeroU32;

use jiff::civil::{Date, DateTime};
use jiff::fmt::friendly::{Designator, Spacing, SpanPrinter};
use jiff::fmt::temporal::{DateTimeParser, Pieces};
use jiff::tz::{self, AmbiguousOffset, Offset, TimeZone};
use jiff::{Span, SpanRelativeTo, Timestamp, Unit, Zoned};
use replay2048_record::Moment;

pub(crate) use self::series::SeriesArgs;
use crate::failure::{Failure, Outcome};

/// Explains times and durations, after the help of each command that takes [`Args`].
pub(crate) const HELP: &str = "Write a TIME as 2027-01-04T18:30 with --zone, as \
    2027-01-04T18:30+01:00, as 2027-01-04T17:30Z for UTC, or as a time from now, such as +2h. \
    Write a DURATION as 90s, 30m, 1h30m, 7d, 2w or 1mo.";

#[derive(clap::Args)]
#[group(id = "schedule")]
pub(crate) struct Args {
    /// When the contest opens
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    opens: Option<Time>,

    /// When the contest closes. Attempts still in progress are ended and sealed then
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    closes: Option<Time>,

    /// Close the contest this long after it opens. Days and weeks end at the same local time, even
    /// if the clocks change
    #[arg(long, value_name = "DURATION", value_parser = parse_length, conflicts_with = "closes")]
    lasts: Option<Span>,

    /// The time zone to read and print times in, such as Europe/Berlin or UTC
    #[arg(long, value_name = "ZONE", value_parser = parse_zone, allow_hyphen_values = true)]
    zone: Option<TimeZone>,
}

/// A time as it was typed.
#[derive(Clone)]
enum Time {
    FromNow(Span),
    /// A time with an offset, or with a zone in brackets.
    Exact(Zoned),
    Local(DateTime),
    Day(Date),
}

/// When a contest opens and closes.
pub(crate) struct Schedule {
    pub(crate) opens: Option<Moment>,
    pub(crate) closes: Option<Moment>,
    now: Zoned,
}

impl Args {
    /// Whether `--lasts` has to count from an opening time that the contest already has.
    pub(crate) fn lasts_from_old_opening(&self) -> bool {
        self.lasts.is_some() && self.opens.is_none()
    }

    /// Applies the options to a contest whose times so far are `opens` and `closes`. A time that no
    /// option changes is kept. `--lasts` counts from the opening, or from `now` if there is none.
    pub(crate) fn resolve(
        &self,
        opens: Option<Moment>,
        closes: Option<Moment>,
        now: Moment,
    ) -> Outcome<Schedule> {
        self.try_resolve(opens, closes, now).map_err(Failure::error)
    }

    fn try_resolve(
        &self,
        opens: Option<Moment>,
        closes: Option<Moment>,
        now: Moment,
    ) -> Result<Schedule, String> {
        let zone = self.zone_in_use();
        let now = zoned(now, &zone);
        let opens = match &self.opens {
            Some(time) => Some(self.instant("--opens", time, &now)?),
            None => opens,
        };
        let start = opens.map_or(now.clone(), |opens| zoned(opens, &zone));
        let closes = match (&self.closes, self.lasts) {
            (Some(Time::FromNow(span)), _) if start > now => {
                return Err(ambiguous_close_message(*span, &now, &start)?);
            }
            (Some(time), _) => Some(self.instant("--closes", time, &now)?),
            (None, Some(span)) => Some(moment(after(&start, span)?.timestamp())?),
            (None, None) => closes,
        };
        Ok(Schedule { opens, closes, now })
    }

    /// `--zone`, or else the zone that a time was written in, or else UTC.
    fn zone_in_use(&self) -> TimeZone {
        let written = [&self.opens, &self.closes].into_iter().find_map(|time| match time {
            Some(Time::Exact(time)) => Some(time.time_zone()),
            _ => None,
        });
        self.zone.as_ref().or(written).cloned().unwrap_or(TimeZone::UTC)
    }

    fn instant(&self, option: &str, time: &Time, now: &Zoned) -> Result<Moment, String> {
        let instant = match (time, &self.zone) {
            (Time::FromNow(span), _) => after(now, *span)?.timestamp(),
            (Time::Exact(time), _) => time.timestamp(),
            (Time::Local(time), Some(zone)) => {
                in_zone(*time, zone).map_err(|cause| format!("{option} {cause}"))?.timestamp()
            }
            (Time::Local(time), None) => {
                let (time, zone) = (format_local(*time), example_zone());
                return Err(format!(
                    "{option} {time} does not say its time zone; add --zone {zone}, \
                     or write {time}Z for UTC"
                ));
            }
            (Time::Day(day), zone) => {
                let next = day.tomorrow().map_err(|_| OUT_OF_RANGE)?;
                let zone = match zone {
                    Some(_) => String::new(),
                    None => format!(", and add --zone {}", example_zone()),
                };
                return Err(format!(
                    "{option} {day} has no time of day; write {day}T00:00 for the start of \
                     that day, or {next}T00:00 for its end{zone}"
                ));
            }
        };
        moment(instant)
    }
}

impl Schedule {
    /// The `Opens`, `Closes` and `Lasts` lines of a contest's terms.
    pub(crate) fn lines(&self) -> [(&'static str, String); 3] {
        let local = |time: Option<Moment>| time.map(|time| zoned(time, self.now.time_zone()));
        let (opens, closes) = (local(self.opens), local(self.closes));
        let lasts = closes.as_ref().and_then(|closes| match &opens {
            Some(opens) => length(opens, closes),
            None => Some(length(&self.now, closes)? + " from now"),
        });
        [
            ("Opens", opens.as_ref().map_or("at once".into(), format_zoned)),
            ("Closes", closes.as_ref().map_or("when you close it".into(), format_zoned)),
            ("Lasts", lasts.unwrap_or_else(|| "until you close it".into())),
        ]
    }
}

const OUT_OF_RANGE: &str = "a contest's times are in the years 1970 to 9999";

fn zoned(moment: Moment, zone: &TimeZone) -> Zoned {
    let instant = Timestamp::from_millisecond(moment.unix_millis() as i64);
    instant.unwrap_or(Timestamp::MAX).to_zoned(zone.clone())
}

fn moment(instant: Timestamp) -> Result<Moment, String> {
    let millis = instant.as_millisecond().try_into().ok();
    millis.and_then(Moment::from_unix_millis).ok_or_else(|| OUT_OF_RANGE.into())
}

fn after(start: &Zoned, span: Span) -> Result<Zoned, String> {
    start.checked_add(span).map_err(|_| OUT_OF_RANGE.into())
}

/// The instant at which the zone's clocks show this time. Fails if a change of the clocks skips or
/// repeats the time.
fn in_zone(time: DateTime, zone: &TimeZone) -> Result<Zoned, String> {
    let candidates = zone.to_ambiguous_zoned(time);
    let (what, before, after) = match candidates.offset() {
        AmbiguousOffset::Unambiguous { .. } => {
            return candidates.unambiguous().map_err(|_| format!("{time}: {OUT_OF_RANGE}"));
        }
        AmbiguousOffset::Gap { before, after } => ("is skipped", before, after),
        AmbiguousOffset::Fold { before, after } => ("comes twice", before, after),
    };
    let (time, zone) = (format_local(time), zone.iana_name().unwrap_or("that zone"));
    let [before, after] = [before, after].map(format_offset);
    Err(format!(
        "{time} {what} when the clocks change in {zone}; write {time}{before} to go by the \
         old time, or {time}{after} to go by the new"
    ))
}

/// The error message for `--closes +DURATION` when the contest opens in the future, since the
/// duration could count from now or from the opening.
fn ambiguous_close_message(span: Span, now: &Zoned, opens: &Zoned) -> Result<String, String> {
    let typed = SpanPrinter::new().spacing(Spacing::None).span_to_string(&span);
    let from_now = after(now, span)?;
    let from_opening = format!("write --lasts {typed} to count from the opening");
    Ok(match length(opens, &from_now).filter(|_| from_now > *opens) {
        Some(length) => format!(
            "--closes +{typed} could count from now or from the opening; {from_opening}, \
             or --closes {} for a contest of {length}",
            from_now.strftime("%FT%T%:z")
        ),
        None => format!(
            "--closes +{typed} counts from now, so it would close before it opens; {from_opening}"
        ),
    })
}

/// Formats the time between two instants, such as `6 days, 23 hours`.
fn length(from: &Zoned, to: &Zoned) -> Option<String> {
    let difference = jiff::ZonedDifference::new(to).largest(Unit::Day).smallest(Unit::Second);
    let printer = SpanPrinter::new()
        .designator(Designator::Verbose)
        .spacing(Spacing::BetweenUnitsAndDesignators)
        .comma_after_designator(true);
    Some(printer.span_to_string(&from.until(difference).ok()?))
}

/// Formats a time, such as `Monday 2027-01-04 18:30:00 Europe/Berlin (UTC+01:00)`.
fn format_zoned(time: &Zoned) -> String {
    let offset = match time.offset() {
        Offset::UTC => "UTC".into(),
        offset => format!("UTC{}", format_offset(offset)),
    };
    let clock = time.strftime("%A %F %T");
    match time.time_zone().iana_name().filter(|&name| name != offset) {
        Some(name) => format!("{clock} {name} ({offset})"),
        None => format!("{clock} {offset}"),
    }
}

fn format_local(time: DateTime) -> String {
    time.strftime(if time.second() == 0 { "%FT%R" } else { "%FT%T" }).to_string()
}

fn format_offset(offset: Offset) -> String {
    Timestamp::UNIX_EPOCH.to_zoned(offset.to_time_zone()).strftime("%:z").to_string()
}

/// A zone to suggest in messages. This machine's zone is never assumed, because a server is often
/// not where its organiser is.
fn example_zone() -> String {
    let system = TimeZone::system();
    system.iana_name().filter(|name| is_region_and_city(name)).unwrap_or("Europe/Berlin").to_owned()
}

/// Whether a zone is named after a region and a city. Other names mislead: `EST` ignores daylight
/// saving, and `Etc/GMT+2` is two hours behind UTC.
fn is_region_and_city(zone: &str) -> bool {
    zone.contains('/') && !zone.to_ascii_lowercase().starts_with("etc/")
}

fn parse_time(text: &str) -> Result<Time, String> {
    const EXPECTED: &str = "a time is written 2027-01-04T18:30 with --zone, \
        2027-01-04T18:30+01:00, 2027-01-04T17:30Z, or from now: +30m, +12h, +7d";
    let text = text.trim();
    if let Some(span) = text.strip_prefix('+') {
        return parse_span(span).map(Time::FromNow).ok_or_else(|| EXPECTED.into());
    }
    // `contest list` prints times with this ending.
    let text = text.strip_suffix(" UTC").map_or(text.to_owned(), |time| format!("{time}Z"));
    let pieces = Pieces::parse(&text).map_err(|_| EXPECTED)?;
    let Some(time) = pieces.time().map(|time| pieces.date().to_datetime(time)) else {
        return Ok(Time::Day(pieces.date()));
    };
    let zone = pieces.to_time_zone().map_err(|error| error.to_string())?;
    match (pieces.to_numeric_offset(), zone) {
        (None, None) => Ok(Time::Local(time)),
        (Some(offset), None) => in_zone(time, &offset.to_time_zone()).map(Time::Exact),
        (None, Some(zone)) => in_zone(time, &zone).map(Time::Exact),
        (Some(_), Some(_)) => text.parse().map(Time::Exact).map_err(|error| error.to_string()),
    }
}

fn parse_span(text: &str) -> Option<Span> {
    // A colon is refused, because `1:30` could mean hours or minutes.
    text.trim().parse().ok().filter(|span: &Span| !span.is_negative() && !text.contains(':'))
}

fn parse_length(text: &str) -> Result<Span, &'static str> {
    let span = parse_span(text).filter(|span| !span.is_zero());
    span.ok_or("a duration is more than 0, and is written 90s, 30m, 1h30m, 7d or 2w")
}

/// Reads a duration that has no fixed start, so a day is 24 hours.
pub(super) fn parse_seconds(text: &str) -> Result<NonZeroU32, &'static str> {
    let seconds =
        parse_length(text)?.total((Unit::Second, SpanRelativeTo::days_are_24_hours())).ok();
    let whole = seconds
        .filter(|seconds| seconds.fract() == 0.0)
        .and_then(|seconds| (seconds as u64).try_into().ok());
    whole.and_then(NonZeroU32::new).ok_or("give it in whole seconds, minutes, hours, days or weeks")
}

fn parse_zone(text: &str) -> Result<TimeZone, String> {
    let name = text.trim().replace(' ', "_");
    if ["UTC", "Etc/UTC", "Z"].iter().any(|utc| name.eq_ignore_ascii_case(utc)) {
        return Ok(TimeZone::UTC);
    }
    let offset = Some(name.trim_start_matches("UTC")).filter(|rest| rest.starts_with(['+', '-']));
    let zone = match offset {
        Some(offset) => DateTimeParser::new().parse_time_zone(offset).ok(),
        None => TimeZone::get(&name).ok().filter(|_| is_region_and_city(&name)),
    };
    zone.ok_or_else(|| {
        let city = format!("/{}", name.rsplit('/').next().unwrap_or_default()).to_lowercase();
        let mut known = tz::db().available().map(|zone| zone.to_string());
        let example =
            known.find(|zone| is_region_and_city(zone) && zone.to_lowercase().ends_with(&city));
        format!(
            "a zone is a region and a city, such as {}, or UTC, or an offset such as +01:00",
            example.unwrap_or_else(example_zone)
        )
    })
}

#[cfg(test)]
mod tests;
