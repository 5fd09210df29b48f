//! The front page: the contests, who is playing, and the box for uploads.

use std::cmp::Reverse;
use std::sync::Arc;

use askama::Template;
use replay2048_contest::club::{Club, SIZES};
use replay2048_contest::series::SeriesListing;
use replay2048_contest::{BaseUrl, Listing, Phase};
use replay2048_record::Moment;

use super::layout::Head;
use super::paging::{self, Pages, Query};
use super::playing::Playing;
use super::{filters, playing, words};
use crate::store::contests::Contest;

const CONTESTS_PER_PAGE: usize = 20;

/// The data for the front page.
pub(crate) struct Front {
    pub(crate) url: BaseUrl,
    pub(crate) club: Club,
    pub(crate) now: Moment,
    /// The page's contests, each with its number of players, and whether the viewer has been admitted.
    pub(crate) contests: Vec<(Listing, usize, bool)>,
    pub(crate) pages: Pages,
    pub(crate) series: Vec<SeriesListing>,
    pub(crate) playing: Arc<Vec<Playing>>,
    /// The size limit of an upload, or `None` if the viewer may send none.
    pub(crate) upload_bytes: Option<usize>,
    pub(crate) is_upload_for_members: bool,
}

#[derive(Template)]
#[template(path = "front.html")]
struct Page<'a> {
    head: Head,
    front: &'a Front,
    playing: playing::List<'a>,
}

/// Picks a page of the contests, which come the oldest first. Those that are open lead, with free play after
/// the others.
pub(crate) fn contests_on_front(
    mut contests: Vec<Contest>,
    now: Moment,
    query: &Query,
) -> (Vec<Contest>, Pages) {
    contests.sort_by_key(|contest| match (contest.phase(now), &contest.terms) {
        (Phase::Open, terms) if terms.members && terms.is_free_play() => {
            (1, None, Reverse(None), contest.id)
        }
        (Phase::Open, _) => (0, None, Reverse(None), -contest.id),
        (Phase::NotOpen, terms) => (2, terms.opens, Reverse(None), -contest.id),
        (Phase::Closed, terms) => (3, None, Reverse(terms.closes), -contest.id),
    });
    let (shown, pages) =
        paging::page(&contests, CONTESTS_PER_PAGE, query.page, |number| query.link_to_page(number));
    (shown.to_vec(), pages)
}

impl Front {
    pub(crate) fn page(&self) -> String {
        let description = "Play 2048 in a refereed contest, watch live games, and share replays.";
        let head = Head::new(
            "./",
            self.club.name.as_deref().unwrap_or("Play, watch and share 2048"),
            description,
        );
        Page { head, front: self, playing: playing::List::everywhere(&self.playing) }.to_string()
    }
}
