//! The front page: the contests, who is playing, and the box for uploads.

use std::cmp::Reverse;

use askama::Template;
use replay2048_contest::{BaseUrl, Listing, Phase};
use replay2048_record::Moment;
use replay2048_record::seal::RefereeKey;

use super::layout::Head;
use super::paging::{self, Pages, Query};
use super::playing::Playing;
use super::{playing, words};

const CONTESTS_PER_PAGE: usize = 20;

/// The data for the front page.
pub(crate) struct Front<'a> {
    pub(crate) url: &'a BaseUrl,
    pub(crate) key: RefereeKey,
    pub(crate) now: Moment,
    /// The contests, oldest first, each with its number of players.
    pub(crate) contests: Vec<(Listing, u32)>,
    pub(crate) playing: &'a [Playing],
    /// The size limit of an upload, or `None` if uploads are off.
    pub(crate) upload_bytes: Option<usize>,
}

#[derive(Template)]
#[template(path = "front.html")]
struct Page<'a> {
    head: Head,
    url: &'a BaseUrl,
    key: RefereeKey,
    now: Moment,
    contests: &'a [(Listing, u32)],
    pages: Pages,
    playing: playing::List<'a>,
    upload_bytes: Option<usize>,
}

impl Front<'_> {
    pub(crate) fn page(self, query: &Query) -> String {
        let Self { url, key, now, mut contests, playing, upload_bytes } = self;
        contests.reverse();
        contests.sort_by_key(|(Listing { phase, terms, .. }, _)| match phase {
            Phase::Open => (0, None, Reverse(None)),
            Phase::NotOpen => (1, terms.opens, Reverse(None)),
            Phase::Closed => (2, None, Reverse(terms.closes)),
        });
        let link = |number| query.link_to_page(number);
        let (contests, pages) = paging::page(&contests, CONTESTS_PER_PAGE, query.page, link);
        let description = "Play 2048 in a refereed contest, watch live games, and share replays.";
        let head = Head::new("./", "Play, watch and share 2048", description);
        let playing = playing::List::everywhere(playing);
        Page { head, url, key, now, contests, pages, playing, upload_bytes }.to_string()
    }
}
