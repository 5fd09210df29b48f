//! The list of contests and seasons, with who is playing.

use std::cmp::Reverse;
use std::sync::Arc;

use askama::Template;
use replay2048_contest::series::SeriesListing;
use replay2048_contest::{Phase, Terms};
use replay2048_record::Moment;

use super::layout::{Head, PageContext, Section};
use super::paging::{self, Pages, Query};
use super::playing::Playing;
use super::{filters, playing, words};
use crate::store::contests::Contest;
use crate::store::places::Obstacle;

const CONTESTS_PER_PAGE: usize = 20;

/// A contest in a list.
pub(crate) struct ContestCard {
    pub(crate) terms: Terms,
    pub(crate) phase: Phase,
    pub(crate) players: usize,
    /// Whether the viewer may enter.
    pub(crate) is_admitted: bool,
    pub(crate) obstacle: Option<Obstacle>,
}

#[derive(Template)]
#[template(path = "cards.html")]
pub(super) struct Cards<'a> {
    pub(super) cards: &'a [ContestCard],
    pub(super) now: Moment,
}

pub(crate) struct ContestList {
    pub(crate) contests: Vec<ContestCard>,
    pub(crate) pages: Pages,
    pub(crate) series: Vec<SeriesListing>,
    pub(crate) playing: Arc<Vec<Playing>>,
}

#[derive(Template)]
#[template(path = "contests.html")]
struct Page<'a> {
    head: Head,
    page: &'a PageContext,
    list: &'a ContestList,
    cards: Cards<'a>,
    playing: playing::List<'a>,
}

/// Those that are open lead, with free play after the others.
pub(crate) fn sort_contests(contests: &mut [Contest], now: Moment) {
    contests.sort_by_key(|contest| match (contest.phase(now), &contest.terms) {
        (Phase::Open, terms) if terms.members && terms.is_free_play() => {
            (1, None, Reverse(None), contest.id)
        }
        (Phase::Open, _) => (0, None, Reverse(None), -contest.id),
        (Phase::NotOpen, terms) => (2, terms.opens, Reverse(None), -contest.id),
        (Phase::Closed, terms) => (3, None, Reverse(terms.closes), -contest.id),
    });
}

pub(crate) fn page_of_contests(
    mut contests: Vec<Contest>,
    now: Moment,
    query: &Query,
) -> (Vec<Contest>, Pages) {
    sort_contests(&mut contests, now);
    let (shown, pages) =
        paging::page(&contests, CONTESTS_PER_PAGE, query.page, |number| query.link_to_page(number));
    (shown.to_vec(), pages)
}

impl ContestList {
    pub(crate) fn render(&self, page: &PageContext) -> String {
        let description = "Refereed contests of 2048, and the games that are being played now.";
        Page {
            head: page.head("./", "Contests", description).in_section(Section::Contests),
            page,
            list: self,
            cards: Cards { cards: &self.contests, now: page.now },
            playing: playing::List::everywhere(&self.playing),
        }
        .to_string()
    }
}
