//! Splitting long lists into pages, and the query string that picks a page or a player.

use std::ops::Range;

use replay2048_contest::names::Search;
use replay2048_core::Size;

use crate::store::places::Place;

/// The rows on one page of a leaderboard, a season or a team.
pub(crate) const ROWS_PER_PAGE: usize = 50;
/// No list is this long, and a higher number could overflow.
const MAX_PAGE: usize = 1_000_000;

/// Where one page stands among the others.
pub(crate) struct Pages {
    /// The page's number, from 1.
    pub(super) number: usize,
    /// The number of pages, unless it would take too long to count.
    pub(super) count: Option<usize>,
    pub(super) previous: Option<String>,
    pub(super) next: Option<String>,
}

impl Pages {
    /// The page with that number of a list of `items`, or else the nearest one. `link` gives the URL of any
    /// page.
    pub(super) fn of(
        items: usize,
        per_page: usize,
        number: usize,
        link: impl Fn(usize) -> String,
    ) -> Self {
        let count = count(items, per_page);
        let number = number.clamp(1, count);
        Self { count: Some(count), ..Self::uncounted(number, number < count, link) }
    }

    fn uncounted(number: usize, has_next: bool, link: impl Fn(usize) -> String) -> Self {
        let previous = (number > 1).then(|| link(number - 1));
        Self { number, count: None, previous, next: has_next.then(|| link(number + 1)) }
    }
}

/// The number of pages. An empty list has one.
pub(super) fn count(items: usize, per_page: usize) -> usize {
    items.div_ceil(per_page).max(1)
}

/// Returns the items of a page, as [`Pages::of`] picks it.
pub(super) fn page<T>(
    items: &[T],
    per_page: usize,
    number: usize,
    link: impl Fn(usize) -> String,
) -> (&[T], Pages) {
    let pages = Pages::of(items.len(), per_page, number, link);
    (items.chunks(per_page).nth(pages.number - 1).unwrap_or_default(), pages)
}

/// Returns a page from the rows that [`Query::rows_and_next`] asked for.
pub(super) fn page_of_uncounted<'a, T>(
    rows: &'a [T],
    per_page: usize,
    query: &Query,
    link: impl Fn(usize) -> String,
) -> (&'a [T], Pages) {
    let pages = Pages::uncounted(query.page, rows.len() > per_page, link);
    (&rows[..rows.len().min(per_page)], pages)
}

/// The viewer's own rank in a table, and the link to their row, which has the id `you`.
pub(super) struct OwnRow {
    pub(super) rank: Option<usize>,
    pub(super) link: String,
}

impl OwnRow {
    pub(super) fn new(place: Place, per_page: usize, link: impl Fn(usize) -> String) -> Self {
        Self { rank: place.rank, link: link(place.row / per_page + 1) + "#you" }
    }
}

/// A request's query string. Unknown keys, and a page that is not a number, are ignored.
#[derive(Clone, Debug)]
pub(crate) struct Query {
    pairs: Vec<(String, String)>,
    /// The page's number, from 1.
    pub(crate) page: usize,
    /// Part of a name to search for.
    pub(super) find: String,
    search: Search,
}

impl Query {
    pub(crate) fn parse(text: &str) -> Self {
        let pairs = form_urlencoded::parse(text.as_bytes()).into_owned().collect();
        let query = Self { pairs, page: 1, find: String::new(), search: Search::default() };
        let page = query.get("page").and_then(|page| page.parse::<usize>().ok()).unwrap_or(1);
        let find = replay2048_record::text::printable(query.get("find").unwrap_or_default().trim())
            .into_owned();
        Self { page: page.clamp(1, MAX_PAGE), search: Search::new(&find), find, ..query }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&str> {
        self.pairs.iter().rfind(|(other, _)| other == key).map(|(_, value)| value.as_str())
    }

    /// The size of board that is asked for, or else 4x4.
    pub(crate) fn size(&self) -> Result<Size, String> {
        self.get("size").map_or(Ok(Size::default()), str::parse).map_err(|error| error.to_string())
    }

    /// The rows of a list that are on the page.
    pub(crate) fn rows(&self, per_page: usize) -> Range<usize> {
        (self.page - 1) * per_page..self.page * per_page
    }

    /// The same with one more, which shows whether there is a next page.
    pub(crate) fn rows_and_next(&self, per_page: usize) -> Range<usize> {
        let Range { start, end } = self.rows(per_page);
        start..end + 1
    }

    /// The exact name of one player to show.
    pub(super) fn player(&self) -> Option<&str> {
        self.get("player")
    }

    pub(crate) fn wants(&self, name: &str) -> bool {
        self.player().map_or_else(|| self.search.finds(name), |player| name == player)
    }

    pub(crate) fn is_narrowed(&self) -> bool {
        !self.find.is_empty() || self.player().is_some()
    }

    pub(super) fn link_to_page(&self, number: usize) -> String {
        match self.find.as_str() {
            "" => format!("?page={number}"),
            find => format!("?find={}&page={number}", escaped(find)),
        }
    }

    pub(super) fn link_to_player(name: &str) -> String {
        format!("?player={}", escaped(name))
    }
}

/// Percent-encodes text for a query. Non-ASCII characters are left for the browser to encode, so
/// that a name in a link compresses as a repeat of the name in its row.
fn escaped(text: &str) -> String {
    let escape = |symbol: char| {
        if symbol.is_ascii() && !symbol.is_ascii_alphanumeric() {
            format!("%{:02X}", u32::from(symbol))
        } else {
            symbol.into()
        }
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_leads_to_its_player_alone() {
        let name = "a+b &page=2#%41 Ж";
        let query = Query::parse(&Query::link_to_player(name)[1..]);
        assert!(query.wants(name) && !query.wants(&name.repeat(2)) && query.page == 1);
    }
}
