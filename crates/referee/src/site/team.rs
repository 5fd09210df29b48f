//! A team's page.

use askama::Template;
use replay2048_contest::club::MemberId;

use super::layout::{Head, PageContext};
use super::paging::{self, Pages, ROWS_PER_PAGE};
use super::series::SeasonPlace;
use super::{filters, words};

#[derive(Template)]
#[template(path = "team.html")]
struct Page<'a> {
    head: Head,
    count: usize,
    members: &'a [(MemberId, String)],
    seasons: &'a [SeasonPlace],
    pages: Pages,
}

pub(crate) fn team(
    page: &PageContext,
    name: &str,
    all: &[(MemberId, String)],
    seasons: &[SeasonPlace],
) -> String {
    let query = &page.query;
    let (members, pages) =
        paging::page(all, ROWS_PER_PAGE, query.page, |number| query.link_to_page(number));
    let head = page.head("../", name, "A team's members, and its places in seasons of 2048.");
    Page { head, count: all.len(), members, seasons, pages }.to_string()
}
