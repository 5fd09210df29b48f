//! Tests of how times, durations and zones are read and printed.

use clap::Parser;

use super::*;

/// A Tuesday. Berlin's clocks go forward on 2027-03-28, and back on 2027-10-31.
const NOW: &str = "2027-03-23T10:00:00Z";

#[derive(Parser)]
struct Command {
    #[command(flatten)]
    schedule: Args,
}

/// Applies the options to a contest with these times, and returns the printed values or the error.
fn change(options: &str, [opens, closes]: [Option<&str>; 2]) -> Result<[String; 3], String> {
    let arguments = ["new"].into_iter().chain(options.split_whitespace());
    let args = Command::try_parse_from(arguments).map_err(|error| error.to_string())?.schedule;
    let moment = |text: &str| text.parse::<Moment>().unwrap();
    let schedule = args.try_resolve(opens.map(moment), closes.map(moment), moment(NOW))?;
    Ok(schedule.lines().map(|(_, value)| value))
}

fn new(options: &str) -> Result<[String; 3], String> {
    change(options, [None, None])
}

#[test]
fn days_keep_the_local_hour_across_daylight_saving_and_hours_do_not() {
    let lasting = |length| {
        new(&format!("--opens 2027-03-24T18:00 --zone Europe/Berlin --lasts {length}")).unwrap()
    };
    let week = [
        "Wednesday 2027-03-24 18:00:00 Europe/Berlin (UTC+01:00)",
        "Wednesday 2027-03-31 18:00:00 Europe/Berlin (UTC+02:00)",
        "7 days",
    ];
    assert_eq!([lasting("7d"), lasting("1w")], [week, week]);
    assert_eq!(lasting("168h")[2], "7 days, 1 hour");
    assert_eq!(lasting("90s")[2], "1 minute, 30 seconds");
}

#[test]
fn each_spelling_of_an_instant_is_printed_with_its_zone() {
    for (options, closes) in [
        ("--closes +7d", "Tuesday 2027-03-30 10:00:00 UTC"),
        ("--lasts 1h30m", "Tuesday 2027-03-23 11:30:00 UTC"),
        ("--closes 2027-04-01T18:30Z", "Thursday 2027-04-01 18:30:00 UTC"),
        ("--closes 2027-04-01T18:30 --zone utc", "Thursday 2027-04-01 18:30:00 UTC"),
        ("--closes 2027-04-01T18:30-05:00", "Thursday 2027-04-01 18:30:00 UTC-05:00"),
        ("--closes 2027-04-01T18:30 --zone -05:00", "Thursday 2027-04-01 18:30:00 UTC-05:00"),
        ("--closes 2027-04-01T18:30 --zone +05:30", "Thursday 2027-04-01 18:30:00 UTC+05:30"),
        (
            "--closes 2027-04-01T18:30Z --zone asia/tokyo",
            "Friday 2027-04-02 03:30:00 Asia/Tokyo (UTC+09:00)",
        ),
        (
            "--closes 2027-04-01T18:30[Asia/Tokyo]",
            "Thursday 2027-04-01 18:30:00 Asia/Tokyo (UTC+09:00)",
        ),
        (
            "--closes 2027-10-31T02:30+01:00 --zone Europe/Berlin",
            "Sunday 2027-10-31 02:30:00 Europe/Berlin (UTC+01:00)",
        ),
    ] {
        assert_eq!(new(options).unwrap()[1], closes, "{options}");
    }
    assert_eq!(new("--closes +7d").unwrap()[2], "7 days from now");
    assert_eq!(new("").unwrap(), ["at once", "when you close it", "until you close it"]);
}

#[test]
fn an_ambiguous_time_is_refused_with_the_spellings_to_choose_from() {
    for (options, spellings) in [
        (
            "--opens 2027-03-29T18:00Z --closes +7d",
            ["--lasts 7d", "--closes 2027-03-30T10:00:00+00:00 for a contest of 16 hours"],
        ),
        ("--opens +2h --closes +1h", ["close before it opens", "--lasts 1h"]),
        ("--closes 2027-03-31 --zone UTC", ["2027-03-31T00:00", "2027-04-01T00:00"]),
        ("--opens 2027-03-31", ["2027-03-31T00:00", "add --zone"]),
        ("--closes 2027-03-31T18:30", ["add --zone", "2027-03-31T18:30Z"]),
        ("--opens 2027-03-30T09:00+02:00 --closes 2027-03-31T18:30", ["--closes", "add --zone"]),
        ("--opens 2027-03-28T02:30 --zone Europe/Berlin", ["is skipped", "02:30+02:00"]),
        ("--closes 2027-10-31T02:30 --zone Europe/Berlin", ["02:30+02:00", "02:30+01:00"]),
        ("--closes 2027-10-31T02:30[Europe/Berlin]", ["comes twice", "02:30+01:00"]),
        ("--zone EST", ["a region and a city", "UTC"]),
        ("--zone Etc/GMT+2", ["a region and a city", "+01:00"]),
        ("--zone tokyo", ["a region and a city", "Asia/Tokyo"]),
    ] {
        let refusal = new(options).unwrap_err();
        assert!(
            spellings.iter().all(|spelling| refusal.contains(spelling)),
            "{options}: {refusal}"
        );
    }
}

#[test]
fn an_invalid_time_or_duration_is_refused() {
    for (options, words) in [
        ("--closes 01/02/2027", "a time is written"),
        ("--closes +7", "a time is written"),
        ("--lasts 0s", "more than 0"),
        ("--lasts=-1d", "more than 0"),
        ("--lasts 1d --closes +1d", "cannot be used with"),
        ("--lasts 9000y", "1970 to 9999"),
        ("--opens 1969-12-31T00:00Z", "1970 to 9999"),
        ("--closes 9999-12-31", "1970 to 9999"),
    ] {
        let refusal = new(options).unwrap_err();
        assert!(refusal.contains(words), "{options}: {refusal}");
    }
}

#[test]
fn an_edit_starts_from_the_contests_existing_times() {
    let ahead = [Some("2027-04-01T00:00Z"), Some("2027-04-03T00:00Z")];
    assert_eq!(change("--lasts 5d", ahead).unwrap()[1], "Tuesday 2027-04-06 00:00:00 UTC");
    assert_eq!(change("--opens 2027-04-02T00:00Z", ahead).unwrap()[2], "1 day");
    assert!(change("--closes +14d", ahead).unwrap_err().contains("--lasts 14d"));
    let open = [Some("2027-03-22T10:00Z"), None];
    assert_eq!(change("--closes +1d", open).unwrap()[2], "2 days");
}
