//! A contest's page: playing, the standings, and the terms.

use askama::Template;
use replay2048_contest::club::{Joining, MemberId};
use replay2048_contest::teams::TeamRow;
use replay2048_contest::{Decision, Link, Phase, Terms};
use replay2048_record::Moment;
use replay2048_record::seal::{ContestName, RefereeKey};

use super::layout::{Head, PageContext, Section};
use super::paging::{OwnRow, Pages, Query};
use super::play::Play;
use super::playing::Playing;
use super::standings::{LinkedStanding, Table, Teams};
use super::{decisions, filters, playing, words};
use crate::store::places::OwnEntry;
use crate::store::results::StandingsPage;

/// Few enough for the page to stay within its size limit, even with the longest names and the most
/// games.
pub(crate) const STANDINGS_PER_PAGE: usize = 25;
const SHOWN_TEAMS: usize = 25;

/// The data for a contest's page.
pub(crate) struct ContestPage<'a> {
    pub(crate) terms: &'a Terms,
    pub(crate) phase: Phase,
    /// The series that it is a round of, and its number.
    pub(crate) round: Option<(ContestName, u32)>,
    pub(crate) standings: &'a StandingsPage<LinkedStanding>,
    pub(crate) teams: &'a [TeamRow],
    /// The latest decisions.
    pub(crate) decisions: &'a [Decision],
    /// The number of decisions, including those that are too old to be listed.
    pub(crate) decision_count: usize,
    pub(crate) playing: &'a [Playing],
    /// The viewer's id and the name under which they play, if they are signed in and may enter.
    pub(crate) member: Option<(MemberId, String)>,
    pub(crate) own: Option<OwnEntry>,
    pub(crate) is_signed_in: bool,
    /// Whether they are signed in, and not as a guest.
    pub(crate) has_name: bool,
}

#[derive(Template)]
#[template(path = "contest.html")]
struct Page<'a> {
    head: Head,
    data: &'a ContestPage<'a>,
    terms: &'a Terms,
    phase: Phase,
    key: RefereeKey,
    now: Moment,
    link: Link,
    play: Play<'a>,
    own_row: Option<OwnRow>,
    /// Whether the viewer could become a member just by taking a name.
    may_take_name: bool,
    query: &'a Query,
    entrants: usize,
    /// How many of the entrants match the query.
    found: usize,
    table: Table<'a>,
    teams: Teams<'a>,
    pages: Pages,
    playing: playing::List<'a>,
    decisions: decisions::List<'a>,
}

impl ContestPage<'_> {
    pub(crate) fn render(&self, page: &PageContext) -> String {
        let (terms, phase, key, now, query) =
            (self.terms, self.phase, page.club.key, page.now, &page.query);
        let StandingsPage { ref rows, entrants, found } = *self.standings;
        let description = format!("This 2048 contest is {phase}: {}.", words::in_brief(terms));
        let token = (!terms.open_entry && !terms.members).then(|| "TOKEN".into());
        let is_brief = query.player().is_none();
        let section =
            if page.daily == Some(terms.name) { Section::Daily } else { Section::Contests };
        let head = page.head("../", terms.heading(), description).indexed_if(terms.is_listed());
        let (own, link) = (self.own.as_ref(), |number| format!("?page={number}"));
        let you = own.map(|own| own.name.as_str());
        Page {
            head: head
                .in_section(section)
                .with_picture(format!("{}/c/{}/standings.png", page.url, terms.name)),
            play: Play {
                page,
                terms,
                member: self.member.as_ref(),
                is_signed_in: self.is_signed_in,
                best: None,
            },
            own_row: own.and_then(|own| Some(OwnRow::new(own.place?, STANDINGS_PER_PAGE, link))),
            may_take_name: !self.has_name && page.club.joining == Joining::Open,
            data: self,
            terms,
            phase,
            key,
            now,
            link: Link::new(page.url.clone(), terms.name, token),
            query,
            entrants,
            found,
            table: Table { terms, rows: rows.iter().collect(), is_brief, links_members: true, you },
            teams: Teams {
                terms,
                rows: &self.teams[..self.teams.len().min(SHOWN_TEAMS)],
                links_teams: true,
            },
            pages: Pages::of(found, STANDINGS_PER_PAGE, query.page, |number| {
                query.link_to_page(number)
            }),
            playing: playing::List::in_contest(self.playing, terms.name, query),
            decisions: decisions::List { decisions: self.decisions, is_brief: true },
        }
        .to_string()
    }
}
