//! A contest's page: playing, the standings, and the terms.

use askama::Template;
use replay2048_contest::club::MemberId;
use replay2048_contest::teams::TeamRow;
use replay2048_contest::{BaseUrl, Decision, Link, Listing, Phase, Terms};
use replay2048_record::Moment;
use replay2048_record::seal::{ContestName, RefereeKey};

use super::layout::Head;
use super::paging::{Pages, Query};
use super::playing::Playing;
use super::standings::{LinkedStanding, Table, Teams};
use super::{decisions, filters, playing, words};
use crate::store::results::StandingsPage;

/// Few enough for the page to stay within its size limit, even with the longest names and the most
/// games.
pub(crate) const STANDINGS_PER_PAGE: usize = 25;
const SHOWN_TEAMS: usize = 25;

/// The data for a contest's page.
pub(crate) struct ContestPage<'a> {
    pub(crate) url: &'a BaseUrl,
    pub(crate) listing: &'a Listing,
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
    pub(crate) fn render(&self, query: &Query) -> String {
        let Listing { ref terms, phase, key, now, .. } = *self.listing;
        let StandingsPage { ref rows, entrants, found } = *self.standings;
        let description = format!("This 2048 contest is {phase}: {}.", words::in_brief(terms));
        let token = (!terms.open_entry && !terms.members).then(|| "TOKEN".into());
        let is_brief = query.player().is_none();
        Page {
            head: Head::new("../", terms.heading(), description).indexed_if(terms.is_listed()),
            data: self,
            terms,
            phase,
            key,
            now,
            link: Link::new(self.url.clone(), terms.name, token),
            query,
            entrants,
            found,
            table: Table { terms, rows: rows.iter().collect(), is_brief, links_members: true },
            teams: Teams { terms, rows: &self.teams[..self.teams.len().min(SHOWN_TEAMS)] },
            pages: Pages::of(found, STANDINGS_PER_PAGE, query.page, |number| {
                query.link_to_page(number)
            }),
            playing: playing::List::in_contest(self.playing, terms.name, query),
            decisions: decisions::List { decisions: self.decisions, is_brief: true },
        }
        .to_string()
    }
}
