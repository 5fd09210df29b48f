//! A leaderboard's page.

use askama::Template;
use replay2048_contest::club::{LeaderRow, Period, RATED_GAMES, RankedBy, SIZES};
use replay2048_core::Size;

use super::layout::Head;
use super::paging::{self, Pages, Query};
use super::{filters, words};

#[derive(Template)]
#[template(path = "leaderboard.html")]
struct Page<'a> {
    head: Head,
    size: String,
    period: Period,
    by: RankedBy,
    rows: &'a [LeaderRow],
    pages: Pages,
}

pub(crate) fn leaderboard(
    size: Size,
    (period, by): (Period, RankedBy),
    rows: &[LeaderRow],
    query: &Query,
) -> String {
    let link = |number| format!("?period={period}&by={by}&page={number}");
    let ((rows, pages), size) =
        (paging::page_of_uncounted(rows, query, link), size.landscape().to_string());
    let head = Head::new(
        "../",
        format_args!("The {size} leaderboard"),
        "The best refereed games of 2048.",
    );
    Page { head, size, period, by, rows, pages }.to_string()
}
