//! A leaderboard's page.

use askama::Template;
use replay2048_contest::club::{LeaderRow, MemberId, Period, RATED_GAMES, RankedBy, SIZES};
use replay2048_core::Size;

use super::layout::{Head, PageContext, Section};
use super::paging::{self, OwnRow, Pages, ROWS_PER_PAGE};
use super::{filters, words};
use crate::store::places::Place;

#[derive(Template)]
#[template(path = "leaderboard.html")]
struct Page<'a> {
    head: Head,
    size: String,
    period: Period,
    by: RankedBy,
    rows: &'a [LeaderRow],
    pages: Pages,
    you: Option<MemberId>,
    own: Option<OwnRow>,
}

/// `own` is the viewer and their place, if they have one.
pub(crate) fn leaderboard(
    page: &PageContext,
    size: Size,
    (period, by): (Period, RankedBy),
    rows: &[LeaderRow],
    own: Option<(MemberId, Place)>,
) -> String {
    let (size, order) = (size.landscape().to_string(), format!("period={period}&by={by}"));
    let link = |number| format!("?{order}&page={number}");
    let (rows, pages) = paging::page_of_uncounted(rows, ROWS_PER_PAGE, &page.query, link);
    let head = page.head(
        "../",
        format_args!("The {size} leaderboard"),
        "The best refereed games of 2048.",
    );
    let head = head
        .in_section(Section::Top)
        .with_picture(format!("{}/top/{size}/standings.png?{order}", page.url));
    let (you, own) =
        own.map(|(member, place)| (member, OwnRow::new(place, ROWS_PER_PAGE, link))).unzip();
    Page { head, size, period, by, rows, pages, you, own }.to_string()
}
