//! The page on which someone signs in, and looks after their membership.

use askama::Template;
use replay2048_contest::club::{Account, Club, Joining};

use super::layout::{Head, PageContext, Section};
use super::paging::{self, Pages, ROWS_PER_PAGE};
use super::{filters, words};
use crate::{Upload, limits};

#[derive(Template)]
#[template(path = "account.html")]
struct Page<'a> {
    head: Head,
    club: &'a Club,
    is_open: bool,
    /// Whether signing in as someone else would leave a name or a game behind.
    holds_games: bool,
    account: Option<&'a Account>,
    uploads: &'a [&'a Upload],
    pages: Pages,
    min_password: usize,
}

/// `own` is the account and the uploads of whoever is signed in.
pub(crate) fn account(
    page: &PageContext,
    own: Option<&(Account, Vec<Upload>)>,
    holds_games: bool,
) -> String {
    let title = if own.is_some() { "Your account" } else { "Sign in" };
    let uploads: Vec<_> = own.iter().flat_map(|(_, uploads)| uploads).rev().collect();
    let link = |number| format!("?page={number}");
    let ((uploads, pages), club) =
        (paging::page(&uploads, ROWS_PER_PAGE, page.query.page, link), &page.club);
    Page {
        head: page
            .head("./", title, "Your name, devices and games.")
            .indexed_if(false)
            .in_section(Section::You),
        club,
        is_open: club.joining == Joining::Open,
        holds_games,
        account: own.map(|(account, _)| account),
        uploads,
        pages,
        min_password: *limits::PASSWORD_CHARS.start(),
    }
    .to_string()
}
