//! The options that say when a series' rounds open.

use std::num::NonZeroU32;

use jiff::Span;
use jiff::fmt::friendly::{Spacing, SpanPrinter};
use jiff::fmt::temporal::{DateTimeParser, DateTimePrinter};
use jiff::tz::TimeZone;
use replay2048_contest::Terms;
use replay2048_contest::series::Series;
use replay2048_record::Moment;

use super::{Args, Time, format_zoned, parse_length, parse_time, parse_zone, zoned};
use crate::failure::{Failure, Outcome};

#[derive(clap::Args)]
pub(crate) struct SeriesArgs {
    /// How long each round lasts, until the next opens. Days and weeks keep the local hour when the clocks change
    #[arg(long, value_name = "DURATION", value_parser = parse_round_length)]
    every: Span,

    /// When the first round opens [default: now]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    starts: Option<Time>,

    /// The time zone of the rounds, such as Europe/Berlin [default: that of --starts, or UTC]
    #[arg(long, value_name = "ZONE", value_parser = parse_zone, allow_hyphen_values = true)]
    zone: Option<TimeZone>,

    /// How many rounds there are [default: until you run `series end`]
    #[arg(long, value_name = "N")]
    rounds: Option<NonZeroU32>,
}

fn parse_round_length(text: &str) -> Result<Span, &'static str> {
    if text.trim().strip_suffix(['m', 'M']).is_some_and(|count| matches!(count.parse(), Ok(1..=12)))
    {
        return Err("m could be minutes or months; write min or mo");
    }
    let span = parse_length(text)?;
    let has_fraction =
        span.get_milliseconds() != 0 || span.get_microseconds() != 0 || span.get_nanoseconds() != 0;
    if has_fraction { Err("a round lasts a whole number of seconds") } else { Ok(span) }
}

impl SeriesArgs {
    /// Makes a series in which every round counts, with the usual points.
    pub(crate) fn series(&self, terms: Terms, now: Moment) -> Outcome<Series> {
        let times =
            Args { opens: self.starts.clone(), closes: None, lasts: None, zone: self.zone.clone() };
        let zone = times.zone_in_use();
        let starts =
            self.starts.as_ref().map(|time| times.instant("--starts", time, &zoned(now, &zone)));
        Ok(Series {
            terms,
            starts: starts.transpose().map_err(Failure::error)?.unwrap_or(now),
            every: SpanPrinter::new().spacing(Spacing::None).span_to_string(&self.every),
            zone: DateTimePrinter::new().time_zone_to_string(&zone).map_err(Failure::error)?,
            rounds: self.rounds,
            drop: 0,
            points: Vec::new(),
        })
    }

    /// Formats a time in a series' own zone.
    pub(crate) fn format(series: &Series, time: Moment) -> String {
        let zone = DateTimeParser::new().parse_time_zone(&series.zone).unwrap_or(TimeZone::UTC);
        format_zoned(&zoned(time, &zone))
    }
}
