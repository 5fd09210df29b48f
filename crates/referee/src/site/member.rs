//! A member's public page: their bests, and their games.

use askama::Template;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use replay2048_contest::BaseUrl;
use replay2048_contest::club::{PlayedGame, Profile};

use super::layout::Head;
use super::paging::{self, Pages, Query};
use super::{filters, words};

#[derive(Template)]
#[template(path = "member.html")]
struct Page<'a> {
    head: Head,
    profile: &'a Profile,
    /// The page's own address.
    url: String,
    games: &'a [PlayedGame],
    pages: Pages,
}

/// A name as part of a path.
pub(crate) fn path_segment(name: &str) -> String {
    utf8_percent_encode(name, NON_ALPHANUMERIC).to_string()
}

pub(crate) fn member(
    base: &BaseUrl,
    profile: &Profile,
    games: &[PlayedGame],
    query: &Query,
) -> String {
    let (games, pages) =
        paging::page_of_uncounted(games, query, |number| query.link_to_page(number));
    let head = Head::new(
        "../",
        &profile.player,
        "A player's best scores, ratings and sealed games of 2048.",
    );
    Page { head, profile, url: format!("{base}/u/{}", path_segment(&profile.player)), games, pages }
        .to_string()
}
