//! A series' page, and the season's table that an export has too.

use askama::Template;
use replay2048_contest::series::{Competitor, SeasonRow, Series, SeriesListing};

use super::layout::Head;
use super::paging::{self, Pages, Query, ROWS_PER_PAGE};
use super::{filters, words};

/// Only the latest rounds get a column, so that the table fits on a screen.
const SHOWN_ROUNDS: usize = 8;

#[derive(Template)]
#[template(path = "season.html")]
pub(super) struct Table<'a> {
    series: &'a Series,
    rounds: &'a [u32],
    rows: &'a [SeasonRow],
    /// Whether the server has the page, and not an export.
    is_served: bool,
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
        }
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
}

pub(crate) fn series(
    listing: &SeriesListing,
    rounds: &[u32],
    players: &[SeasonRow],
    teams: &[SeasonRow],
    query: &Query,
) -> String {
    let (series, terms) = (&listing.series, &listing.series.terms);
    let (players, pages) =
        paging::page(players, ROWS_PER_PAGE, query.page, |number| query.link_to_page(number));
    let description = format!("A series of 2048 contests: {}.", words::in_brief(terms));
    Page {
        head: Head::new("../", terms.heading(), description).indexed_if(terms.is_listed()),
        listing,
        series,
        rounds,
        players: Table::new(series, rounds, players, true),
        teams: Table::new(series, rounds, &teams[..teams.len().min(ROWS_PER_PAGE)], true),
        pages,
    }
    .to_string()
}
