//! A contest's page: playing, the standings, and the terms.

use askama::Template;
use replay2048_contest::{BaseUrl, Decision, Link, Listing, Phase, Terms};
use replay2048_record::Moment;
use replay2048_record::seal::RefereeKey;

use super::layout::Head;
use super::paging::{self, Pages, Query};
use super::playing::Playing;
use super::standings::{LinkedStanding, Table};
use super::{decisions, filters, playing, words};

/// Few enough for the page to stay within its size limit, even with the longest names and the most
/// games.
const ROWS_PER_PAGE: usize = 25;

#[derive(Template)]
#[template(path = "contest.html")]
struct Page<'a> {
    head: Head,
    terms: &'a Terms,
    phase: Phase,
    key: RefereeKey,
    now: Moment,
    link: Link,
    query: &'a Query,
    entrants: usize,
    /// How many of the entrants match the query.
    found: usize,
    table: Table<'a>,
    pages: Pages,
    playing: playing::List<'a>,
    decisions: decisions::List<'a>,
    /// The number of decisions, including those that are too old to be listed.
    decision_count: usize,
}

pub(crate) fn contest(
    url: &BaseUrl,
    listing: &Listing,
    standings: &[LinkedStanding],
    latest_decisions: &[Decision],
    decision_count: usize,
    playing: &[Playing],
    query: &Query,
) -> String {
    let Listing { ref terms, phase, key, now, .. } = *listing;
    let found: Vec<_> =
        standings.iter().filter(|row| query.wants(&row.standing.contestant.player)).collect();
    let link = |number| query.link_to_page(number);
    let (rows, pages) = paging::page(&found, ROWS_PER_PAGE, query.page, link);
    let description = format!("This 2048 contest is {phase}: {}.", words::in_brief(terms));
    Page {
        head: Head::new("../", terms.name, description),
        terms,
        phase,
        key,
        now,
        link: Link::new(url.clone(), terms.name, (!terms.open_entry).then(|| "TOKEN".into())),
        query,
        entrants: standings.len(),
        found: found.len(),
        table: Table { terms, rows: rows.to_vec(), is_brief: query.player.is_none() },
        pages,
        playing: playing::List::in_contest(playing, terms.name, query),
        decisions: decisions::List { decisions: latest_decisions, is_brief: true },
        decision_count,
    }
    .to_string()
}
