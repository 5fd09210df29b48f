//! What is known of the contest itself, and the page that shows it before each attempt.

use std::num::NonZeroU32;
use std::time::Duration;

use cursive::Vec2;
use replay2048_contest::protocol::AttemptInfo;
use replay2048_contest::words::Term;
use replay2048_contest::{Count, Listing, StandingRow};
use replay2048_core::Variant;
use replay2048_record::Moment;
use replay2048_record::seal::ContestName;
use replay2048_record::text::{clock, counted};
use replay2048_referee::client::{ContestApi, Error, PlayerRank, Session};

use crate::background::task::Task;
use crate::context::Context;
use crate::draw::canvas::{Canvas, Tone, wrapped};

pub(super) const MIN_SIZE: Vec2 = Vec2 { x: 46, y: 12 };
const INDENT: usize = 11;
/// The page is wide enough for the referee's whole key.
const WIDTH: usize = INDENT + 64;
const LEADERS: usize = 3;
const STANDINGS_MAX_AGE: Duration = Duration::from_secs(10);
/// The listing is fetched again this often, since the organiser can change the closing time.
const LISTING_MAX_AGE: Duration = Duration::from_secs(30);
const ADVICE: &str = "Starting uses up an attempt. It has no undo, hint or pause, and its \
    clock runs on if you leave. The seal will show that no tile was known ahead and no move taken \
    back. It cannot show that no engine or friend helped.";

pub(super) struct Terms {
    listing: Listing,
    /// The referee's clock, and ours at the same instant.
    clocks: (Moment, Duration),
    next_listing: Option<Task<Result<Listing, Error>>>,
    listing_asked: Duration,
    /// The details of the latest offer or game.
    pub(super) info: Option<AttemptInfo>,
    /// How many attempts the player may start, according to the latest offer or game. A voided
    /// attempt adds one.
    attempts: Option<NonZeroU32>,
    pub(super) player: Option<String>,
    api: ContestApi,
    standings: Vec<StandingRow>,
    next_standings: Option<Task<Result<Vec<StandingRow>, Error>>>,
    standings_asked: Duration,
}

impl Terms {
    pub(super) fn new(session: &Session, context: &Context) -> Self {
        let mut terms = Self {
            listing: session.listing().clone(),
            clocks: (session.now(), context.now),
            next_listing: None,
            listing_asked: context.now,
            info: None,
            attempts: session.listing().terms.attempts,
            player: None,
            api: session.api().clone(),
            standings: Vec::new(),
            next_standings: None,
            standings_asked: context.now,
        };
        terms.ask_for_standings(context);
        terms
    }

    pub(super) fn ask_for_standings(&mut self, context: &Context) {
        self.standings.clear();
        self.refresh_standings(context);
    }

    /// Fetches the standings again. The old ones are shown meanwhile.
    pub(super) fn refresh_standings(&mut self, context: &Context) {
        let api = self.api.clone();
        (self.next_standings, self.standings_asked) =
            (Some(context.spawn(move || api.standings())), context.now);
    }

    /// When the standings that are shown will be too old, unless newer ones are on their way.
    pub(super) fn standings_expire(&self) -> Option<Duration> {
        self.next_standings.is_none().then(|| self.standings_asked + STANDINGS_MAX_AGE)
    }

    /// Collects fetched standings. Play does not depend on them, so a failure only leaves them out.
    pub(super) fn take_standings(&mut self) {
        if let Some(answer) = self.next_standings.as_ref().and_then(Task::take) {
            (self.standings, self.next_standings) = (answer.unwrap_or_default(), None);
        }
    }

    pub(super) fn refresh_listing(&mut self, context: &Context) {
        let api = self.api.clone();
        self.next_listing = Some(context.spawn(move || api.listing()));
        self.listing_asked = context.now;
    }

    pub(super) fn name(&self) -> ContestName {
        self.listing.terms.name
    }

    /// When to ask for the listing again, unless a new one is on its way.
    pub(super) fn listing_expires(&self) -> Option<Duration> {
        self.next_listing.is_none().then(|| self.listing_asked + LISTING_MAX_AGE)
    }

    /// Collects a fetched listing. It is only for display, so a failure keeps the old one. The
    /// session checks its own copy.
    pub(super) fn take_listing(&mut self, context: &Context) {
        let Some(answer) = self.next_listing.as_ref().and_then(Task::take) else { return };
        self.next_listing = None;
        if let Some(listing) = answer.ok().filter(|listing| listing.key == self.listing.key) {
            (self.clocks, self.listing) = ((listing.now, context.now), listing);
        }
    }

    pub(super) fn set_info(&mut self, info: AttemptInfo) {
        self.attempts = info.attempts;
        (self.player, self.info) = (Some(info.player.clone()), Some(info));
    }

    /// Names an attempt, such as `attempt 2 of 3`.
    pub(super) fn attempt(&self, number: u32) -> String {
        match self.attempts.filter(|max| number <= max.get()) {
            Some(max) => format!("attempt {number} of {max}"),
            None => format!("attempt {number}"),
        }
    }

    pub(super) fn resign_question(&self) -> String {
        match self.listing.terms.count {
            Count::Race(tile) => {
                format!("Resign? The attempt is used, and is not ranked without the {tile} tile.")
            }
            _ => "Resign? The game ends as it stands, and counts.".into(),
        }
    }

    /// The player's rank, such as `2 of 14, with 20,316`.
    pub(super) fn rank(&self) -> Option<String> {
        let row = self.standings.iter().find(|row| Some(&row.player) == self.player.as_ref())?;
        match &row.disqualified {
            Some(reason) => Some(format!("disqualified ({reason})")),
            None => {
                let placing = PlayerRank::of(&row.player, &self.standings)?;
                let is_sum = self.listing.terms.measure == replay2048_contest::Measure::Sum;
                Some(format!(
                    "{placing}, with {}{}",
                    self.score(row)?,
                    if is_sum { " by board sum" } else { "" }
                ))
            }
        }
    }

    fn score(&self, row: &StandingRow) -> Option<String> {
        Some(row.score?.shown(self.listing.terms.count))
    }

    fn time_left(&self, now: Duration) -> Option<Duration> {
        let referee_now = self.clocks.0.after(now.saturating_sub(self.clocks.1));
        Some(self.end()?.since(referee_now))
    }

    /// When the contest closes, or the player's window if that is sooner.
    fn end(&self) -> Option<Moment> {
        let window = self.info.as_ref().and_then(|info| info.window_closes);
        self.listing.terms.closes.into_iter().chain(window).min()
    }

    /// When the contest closes, such as `in 12:41`.
    pub(super) fn closes(&self, now: Duration) -> Option<String> {
        const DAY: u64 = 24 * 60 * 60;
        self.time_left(now).map(|left| match left.as_secs() / DAY {
            _ if left.is_zero() => "now".into(),
            0 | 1 => format!("in {}", clock(left)),
            days => format!("in {}", counted(days as usize, "day")),
        })
    }

    pub(super) fn next_frame(&self, now: Duration) -> Option<Duration> {
        let left = self.time_left(now).filter(|left| !left.is_zero())?;
        Some(now + Duration::from_millis(u64::from(left.subsec_millis()) + 1))
    }

    fn rows(&self, is_ended: bool, context: &Context) -> Vec<(&'static str, String)> {
        let (terms, info) = (&self.listing.terms, self.info.as_ref());
        let variant = info.map(|info| Variant::new(info.size, info.rules));
        let attempts = info.filter(|_| !is_ended).map(|info| match info.attempts {
            Some(max) => {
                let left = max.get().saturating_sub(info.attempt.saturating_sub(1));
                format!("{left} of {max} left")
            }
            None => "unlimited".into(),
        });
        let closes = (!is_ended).then(|| {
            let date = self.end().map(|closes| (context.host.local_date)(closes.timestamp()));
            match self.closes(context.now).zip(date) {
                Some((left, date)) => format!("{left}, at {date} your time"),
                None => "when the organiser closes it".into(),
            }
        });
        let rows = [
            ("Player", self.player.clone()),
            (Term::Game.label(), Some(variant.unwrap_or(terms.variant()).to_string())),
            (Term::Ranking.label(), Some(Term::Ranking.value(terms))),
            (Term::Attempts.label(), attempts),
            (Term::Window.label(), terms.window.map(|_| Term::Window.value(terms))),
            (Term::Closes.label(), closes),
            ("Your rank", self.rank()),
            ("Referee", Some(self.listing.key.to_string())),
        ];
        rows.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
    }

    pub(super) fn draw(&self, canvas: &Canvas, is_ended: bool, context: &Context) {
        let room = canvas.part((1, 1), canvas.size() - (2, 3));
        let mut lines: Vec<(&str, Tone, String)> = Vec::new();
        let blank = ("", Tone::Plain, String::new());
        lines.extend(
            self.rows(is_ended, context)
                .into_iter()
                .map(|(label, value)| (label, Tone::Strong, value)),
        );
        let leaders = self.standings.iter().filter_map(|row| {
            Some(format!("{:>2} {:>10}  {}", row.rank?, self.score(row)?, row.player))
        });
        for (index, leader) in leaders.take(LEADERS).enumerate() {
            if index == 0 {
                lines.push(blank.clone());
            }
            lines.push((if index == 0 { "Leaders" } else { "" }, Tone::Plain, leader));
        }
        let advice = wrapped(if is_ended { "" } else { ADVICE }, room.width().min(WIDTH));
        let area = room.centre((WIDTH, lines.len() + 1 + advice.len()));
        for (y, (label, tone, value)) in lines.iter().enumerate() {
            area.print(0, y, Tone::Muted, label);
            area.print(INDENT, y, *tone, value);
        }
        for (line, y) in advice.iter().zip(lines.len() + 1..) {
            area.print(0, y, Tone::Muted, line);
        }
    }
}
