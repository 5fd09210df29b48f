//! The club's settings, and the contests that a new club starts with.

use std::num::NonZeroU32;
use std::time::Duration;

use replay2048_contest::club::{Club, Joining, SIZES, Uploaders};
use replay2048_contest::series::{Series, SeriesListing};
use replay2048_contest::{Phase, Terms};
use replay2048_core::Size;
use replay2048_record::Moment;
use replay2048_record::seal::ContestName;
use serde::Serialize;

use super::access::Viewer;
use super::contests::Contest;
use super::{Database, Transaction};
use crate::{Error, Result};

/// A change to a club's settings. What is `None` stays as it is, and empty text removes the old.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Settings {
    /// The club's name.
    pub name: Option<String>,
    /// The organiser's words about it.
    pub about: Option<String>,
    /// Who may join.
    pub joining: Option<Joining>,
    /// Who may upload.
    pub uploads: Option<Uploaders>,
}

/// The name of the contest that is free play on a size.
pub(super) fn free_play_name(size: Size) -> ContestName {
    let name = if size == Size::default() { "lobby".into() } else { format!("free-{size}") };
    name.parse().expect("it is a name")
}

impl Database {
    /// The contest that the front page plays on a size, unless the organiser has changed or deleted it.
    pub(crate) fn free_play(&self, size: Size) -> Result<Option<Contest>> {
        match self.contest(free_play_name(size)) {
            Err(Error::NoContest(_)) => Ok(None),
            found => found.map(|contest| contest.is_on_front_page().then_some(contest)),
        }
    }

    /// Today's round of the oldest daily series that is running, and that the viewer is shown.
    pub(crate) fn daily(&self, viewer: &Viewer, now: Moment) -> Result<Option<ContestName>> {
        for SeriesListing { series, round, .. } in self.series_for(viewer)? {
            if let Some(name) = series.round_name(round).filter(|_| round > 0 && series.is_daily())
                && self.contest(name).is_ok_and(|contest| contest.phase(now) == Phase::Open)
            {
                return Ok(Some(name));
            }
        }
        Ok(None)
    }

    /// What has been set. A server that has only ever been local may have none of it.
    pub(crate) fn settings(&self) -> Result<Settings> {
        let query = "SELECT club_name, club_about, joining, uploads FROM referee";
        let (name, about, joining, uploads): (_, _, Option<String>, Option<String>) =
            self.row(query, [])?;
        Ok(Settings {
            name,
            about,
            joining: joining.map(|word| word.parse()).transpose().map_err(Error::damaged)?,
            uploads: uploads.map(|word| word.parse()).transpose().map_err(Error::damaged)?,
        })
    }

    pub(crate) fn club(&self) -> Result<Club> {
        let Settings { name, about, joining, uploads } = self.settings()?;
        let (joining, uploads) =
            (joining.unwrap_or(Joining::Open), uploads.unwrap_or(Uploaders::Anyone));
        Ok(Club { name, about, joining, uploads, key: self.public_key()? })
    }
}

impl Transaction<'_> {
    pub(crate) fn change_settings(&self, change: &Settings) -> Result<()> {
        let Settings { name, about, joining, uploads } = change;
        let words = (joining.map(|it| it.to_string()), uploads.map(|it| it.to_string()));
        let was_joining = self.club()?.joining;
        self.execute(
            "UPDATE referee SET club_name = nullif(ifnull(?, club_name), ''),
                club_about = nullif(ifnull(?, club_about), ''),
                joining = ifnull(?, joining), uploads = ifnull(?, uploads)",
            (name, about, words.0, words.1),
        )?;
        if let Some(joining) = joining.filter(|&joining| joining != was_joining) {
            let entry =
                serde_json::json!({"open_entry": joining == Joining::Open, "members": true});
            for update in [
                "UPDATE contests SET terms = json_patch(terms, ?) WHERE follows_joining AND (series IS NULL OR NOT is_settled)",
                "UPDATE series SET definition = json_patch(definition, ?) WHERE follows_joining",
            ] {
                self.execute(update, [entry.to_string()])?;
            }
        }
        self.announce_change()
    }

    /// Keeps a contest's terms of entry as they are, whatever becomes of the club's.
    pub(crate) fn stop_following_joining(&self, contest: i64) -> Result<()> {
        self.execute("UPDATE contests SET follows_joining = 0 WHERE id = ?", [contest]).map(drop)
    }

    /// Shuts out strangers wherever the organiser has not said otherwise, and returns what that set.
    pub(crate) fn take_public_defaults(&self) -> Result<Settings> {
        let stored = self.settings()?;
        let change = Settings {
            joining: stored.joining.is_none().then_some(Joining::Invited),
            uploads: stored.uploads.is_none().then_some(Uploaders::Members),
            ..Settings::default()
        };
        self.change_settings(&change).map(|()| change)
    }

    /// Makes free play on each usual size, and a daily series that starts at midnight UTC.
    pub(super) fn furnish_new_club(&self, now: Moment) -> Result<()> {
        let terms = |name: &str, title: String| Terms {
            title: Some(title),
            open_entry: true,
            members: true,
            ..Terms::new(name.parse().expect("it is a name"))
        };
        for size in SIZES {
            let size = size.parse().expect("it is a size");
            let terms = terms(free_play_name(size).as_str(), format!("Free play {size}"));
            self.create_contest(&Terms { size, ..terms })?;
        }
        const DAY_MILLIS: u64 = 24 * 60 * 60 * 1000;
        let midnight = Duration::from_millis(now.unix_millis() / DAY_MILLIS * DAY_MILLIS);
        self.create_series(&Series {
            terms: Terms { attempts: Some(NonZeroU32::MIN), ..terms("daily", "Daily".into()) },
            starts: Moment::default().after(midnight),
            every: "1d".into(),
            zone: "UTC".into(),
            rounds: None,
            drop: 0,
            points: Vec::new(),
        })?;
        self.execute("UPDATE contests SET follows_joining = 1", [])?;
        self.execute("UPDATE series SET follows_joining = 1", [])?;
        self.start_lineage()
    }
}
