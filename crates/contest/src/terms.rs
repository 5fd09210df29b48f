//! The terms of a contest. `words.rs` describes them for people.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;
use std::time::Duration;

use replay2048_core::{Rules, Size, Variant};
use replay2048_record::Moment;
use replay2048_record::seal::{ContestName, RefereeKey};
use serde::{Deserialize, Serialize};
use serde_with::{As, DisplayFromStr};

use crate::{Count, Measure};

/// A contest's settings. Once play has begun, each change to them is a public decision.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    /// Its name.
    #[serde(with = "As::<DisplayFromStr>")]
    pub name: ContestName,
    /// What the site calls it, in place of its name.
    pub title: Option<String>,
    /// The organiser's words about it.
    pub about: Option<String>,
    /// The board.
    #[serde(with = "As::<DisplayFromStr>")]
    pub size: Size,
    /// The rule set.
    #[serde(with = "As::<DisplayFromStr>")]
    pub rules: Rules,
    /// How many attempts each player has, unless there is no limit.
    pub attempts: Option<NonZeroU32>,
    /// How players are ranked.
    #[serde(with = "As::<DisplayFromStr>")]
    pub count: Count,
    /// What a game is worth.
    #[serde(default)]
    pub measure: Measure,
    /// If teams are ranked too, how many of each team's best members count.
    pub teams: Option<NonZeroU32>,
    /// The seconds for which a player may play, from the start of their first attempt.
    pub window: Option<NonZeroU32>,
    /// When play may start, or `None` for at once.
    #[serde(with = "As::<Option<DisplayFromStr>>")]
    pub opens: Option<Moment>,
    /// When the contest closes and attempts under way are sealed, or `None` if the organiser will
    /// close it.
    #[serde(with = "As::<Option<DisplayFromStr>>")]
    pub closes: Option<Moment>,
    /// Whether anyone may join, under a name of their choice.
    pub open_entry: bool,
    /// Whether any member may enter, with no invitation.
    #[serde(default)]
    pub members: bool,
    /// Whether it shows only to those who may enter.
    #[serde(default)]
    pub private: bool,
    /// Whether the site lists it, if the organiser has said. See [`Terms::is_listed`].
    pub listed: Option<bool>,
    /// Whether programs may play.
    pub bots: bool,
    /// Whether games can be watched as they are played.
    #[serde(default, with = "As::<DisplayFromStr>")]
    pub watch: Watching,
    /// When it was to close, if the organiser closed it before that.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        with = "As::<Option<DisplayFromStr>>"
    )]
    pub announced_close: Option<Moment>,
}

impl Terms {
    /// A 4x4 classic contest by invitation, ranked by best game, with no limits.
    pub fn new(name: ContestName) -> Self {
        Self {
            name,
            title: None,
            about: None,
            size: Size::default(),
            rules: Rules::default(),
            attempts: None,
            count: Count::default(),
            measure: Measure::default(),
            teams: None,
            window: None,
            opens: None,
            closes: None,
            open_entry: false,
            members: false,
            private: false,
            listed: None,
            bots: false,
            watch: Watching::default(),
            announced_close: None,
        }
    }

    /// The size and the rule set.
    pub fn variant(&self) -> Variant {
        Variant::new(self.size, self.rules)
    }

    /// The title, or else the name.
    pub fn heading(&self) -> &str {
        self.title.as_deref().unwrap_or(self.name.as_str())
    }

    /// Whether the site shows it to people who do not have its link. A contest by invitation is
    /// listed only if the organiser says so.
    pub fn is_listed(&self) -> bool {
        !self.private && self.listed.unwrap_or(self.open_entry || self.members)
    }

    /// Whether it is a place to play at any time, as often as one likes.
    pub fn is_free_play(&self) -> bool {
        self.attempts.is_none() && self.closes.is_none() && self.window.is_none()
    }

    /// When a player's window closes, if there are windows and their first attempt started at `opened`.
    pub fn window_closes(&self, opened: Moment) -> Option<Moment> {
        Some(opened.after(Duration::from_secs(self.window?.get().into())))
    }

    /// The contest's phase at a moment.
    pub fn phase(&self, now: Moment) -> Phase {
        if self.closes.is_some_and(|closes| closes <= now) {
            Phase::Closed
        } else if self.opens.is_some_and(|opens| now < opens) {
            Phase::NotOpen
        } else {
            Phase::Open
        }
    }
}

/// Whether a contest can be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// The contest has not opened yet.
    #[strum(to_string = "not open yet")]
    NotOpen,
    /// The contest can be played now.
    Open,
    /// The contest has closed, though the organiser can reopen it.
    Closed,
}

/// A contest as `GET /api/contests/NAME` gives it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    /// Its terms.
    #[serde(flatten)]
    pub terms: Terms,
    /// Its current phase.
    pub phase: Phase,
    /// The key that seals its games.
    #[serde(with = "As::<DisplayFromStr>")]
    pub key: RefereeKey,
    /// The referee's clock, by which it opens and closes.
    #[serde(with = "As::<DisplayFromStr>")]
    pub now: Moment,
    /// The latest time that the referee lost attempts under this contest's name.
    pub reset: Option<Reset>,
}

/// An organiser's public decision that made the referee forget attempts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reset {
    /// When it was taken.
    #[serde(with = "As::<DisplayFromStr>")]
    pub at: Moment,
    /// What the organiser did.
    pub cause: ResetCause,
}

/// What caused a [`Reset`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ResetCause {
    /// The referee was restored from a backup.
    Restore,
    /// An earlier contest of the same name was deleted.
    Delete,
}

/// Whether others can watch a game under way, and so could advise its player. It displays as it is
/// parsed: `live`, `delay:30`, `off`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Watching {
    /// Games can be watched as they are played.
    #[default]
    Live,
    /// Games can be watched this many seconds behind.
    Delayed(NonZeroU32),
    /// A game can be watched only once it is sealed.
    Off,
}

impl Watching {
    /// How far behind watchers are.
    pub fn delay(self) -> Duration {
        match self {
            Self::Delayed(seconds) => Duration::from_secs(seconds.get().into()),
            Self::Live | Self::Off => Duration::ZERO,
        }
    }
}

impl fmt::Display for Watching {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Live => f.write_str("live"),
            Self::Delayed(seconds) => write!(f, "delay:{seconds}"),
            Self::Off => f.write_str("off"),
        }
    }
}

/// The text was not a [`Watching`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("watching is live, off, or delay:SECONDS with SECONDS from 1, such as delay:120")]
pub struct ParseWatchingError;

impl FromStr for Watching {
    type Err = ParseWatchingError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().to_ascii_lowercase().as_str() {
            "live" => Ok(Self::Live),
            "off" => Ok(Self::Off),
            other => {
                let seconds =
                    other.strip_prefix("delay:").and_then(|seconds| seconds.trim().parse().ok());
                seconds.map(Self::Delayed).ok_or(ParseWatchingError)
            }
        }
    }
}
