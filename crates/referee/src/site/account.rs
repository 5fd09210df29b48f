//! The page on which someone signs in, and looks after their membership.

use askama::Template;
use replay2048_contest::club::{Account, Club, Joining};

use super::layout::Head;
use super::{filters, words};
use crate::{Upload, limits};

/// Only the latest uploads are listed, so that the page stays small.
const SHOWN_UPLOADS: usize = 100;

#[derive(Template)]
#[template(path = "account.html")]
struct Page<'a> {
    head: Head,
    club: &'a Club,
    is_open: bool,
    account: Option<&'a Account>,
    uploads: Vec<&'a Upload>,
    min_password: usize,
}

/// `own` is the account and the uploads of whoever is signed in.
pub(crate) fn account(club: &Club, own: Option<&(Account, Vec<Upload>)>) -> String {
    let title = if own.is_some() { "Your account" } else { "Sign in" };
    Page {
        head: Head::new("./", title, "Your name, devices and games.").indexed_if(false),
        club,
        is_open: club.joining == Joining::Open,
        account: own.map(|(account, _)| account),
        uploads: own.iter().flat_map(|(_, uploads)| uploads).rev().take(SHOWN_UPLOADS).collect(),
        min_password: *limits::PASSWORD_CHARS.start(),
    }
    .to_string()
}
