//! A series' page, and the season's table that an export has too.

use askama::Template;
use replay2048_contest::Terms;
use replay2048_contest::series::{Competitor, SeasonRow, Series, SeriesListing};

use super::layout::{Head, PageContext, Section};
use super::paging::{self, OwnRow, Pages, ROWS_PER_PAGE};
use super::{filters, words};
use crate::store::members::Member;
use crate::store::places::Place;

/// Only the latest rounds get a column, so that the table fits on a screen.
const SHOWN_ROUNDS: usize = 8;

/// A player's or a team's place in a season.
pub(crate) struct SeasonPlace {
    pub(crate) terms: Terms,
    pub(crate) rank: usize,
    /// How many have a rank.
    pub(crate) ranked: usize,
    pub(crate) points: u64,
}

/// Whether a row is the viewer's, or their team's.
fn is_own(row: &SeasonRow, viewer: Option<&Member>) -> bool {
    viewer.is_some_and(|viewer| match &row.competitor {
        Competitor::Player { member, .. } => *member == viewer.id,
        Competitor::Team { team } => viewer.team.as_ref() == Some(team),
    })
}

#[derive(Template)]
#[template(path = "season.html")]
pub(super) struct Table<'a> {
    series: &'a Series,
    rounds: &'a [u32],
    rows: &'a [SeasonRow],
    /// Whether the server has the page, and not an export.
    is_served: bool,
    viewer: Option<&'a Member>,
}

impl<'a> Table<'a> {
    pub(super) fn new(
        series: &'a Series,
        rounds: &'a [u32],
        rows: &'a [SeasonRow],
        is_served: bool,
    ) -> Self {
        Self {
            series,
            rounds: &rounds[rounds.len().saturating_sub(SHOWN_ROUNDS)..],
            rows,
            is_served,
            viewer: None,
        }
    }

    fn is_own(&self, row: &SeasonRow) -> bool {
        is_own(row, self.viewer)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub(super) fn round_link(&self, round: &u32) -> String {
        let name = self.series.terms.name;
        if self.is_served {
            format!("../c/{name}-{round}")
        } else {
            format!("{name}-{round}/index.html")
        }
    }
}

#[derive(Template)]
#[template(path = "series.html")]
struct Page<'a> {
    head: Head,
    listing: &'a SeriesListing,
    series: &'a Series,
    rounds: &'a [u32],
    players: Table<'a>,
    teams: Table<'a>,
    pages: Pages,
    own: Option<OwnRow>,
}

pub(crate) fn series(
    page: &PageContext,
    listing: &SeriesListing,
    rounds: &[u32],
    [players, teams]: [&[SeasonRow]; 2],
    viewer: Option<&Member>,
) -> String {
    let (series, terms) = (&listing.series, &listing.series.terms);
    let link = |number| format!("?page={number}");
    let own = players.iter().position(|row| is_own(row, viewer));
    let own = own
        .map(|row| OwnRow::new(Place { rank: Some(players[row].rank), row }, ROWS_PER_PAGE, link));
    let (players, pages) = paging::page(players, ROWS_PER_PAGE, page.query.page, link);
    let description = format!("A series of 2048 contests: {}.", words::in_brief(terms));
    let head = page.head("../", terms.heading(), description).indexed_if(terms.is_listed());
    let table = |rows| Table { viewer, ..Table::new(series, rounds, rows, true) };
    Page {
        head: head
            .in_section(Section::Contests)
            .with_picture(format!("{}/s/{}/standings.png", page.url, terms.name)),
        listing,
        series,
        rounds,
        players: table(players),
        teams: table(&teams[..teams.len().min(ROWS_PER_PAGE)]),
        pages,
        own,
    }
    .to_string()
}
