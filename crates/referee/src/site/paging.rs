//! Splitting long lists into pages, and the query string that picks a page or a player.

use replay2048_contest::names::Search;

/// Where one page stands among the others.
pub(super) struct Pages {
    /// The page's number, from 1.
    pub(super) number: usize,
    pub(super) count: usize,
    pub(super) previous: Option<String>,
    pub(super) next: Option<String>,
}

/// The number of pages. An empty list has one.
pub(super) fn count(items: usize, per_page: usize) -> usize {
    items.div_ceil(per_page).max(1)
}

/// Returns the page with that number, or else the nearest one. `link` gives the URL of any page.
pub(super) fn page<T>(
    items: &[T],
    per_page: usize,
    number: usize,
    link: impl Fn(usize) -> String,
) -> (&[T], Pages) {
    let count = count(items.len(), per_page);
    let number = number.clamp(1, count);
    let previous = (number > 1).then(|| link(number - 1));
    let next = (number < count).then(|| link(number + 1));
    let shown = items.chunks(per_page).nth(number - 1).unwrap_or_default();
    (shown, Pages { number, count, previous, next })
}

/// A page's query string. Unknown keys and invalid values are ignored.
#[derive(Default)]
pub(crate) struct Query {
    pub(super) page: usize,
    /// Part of a name to search for.
    pub(super) find: String,
    search: Search,
    /// The exact name of one player to show.
    pub(super) player: Option<String>,
}

impl Query {
    pub(crate) fn parse(text: &str) -> Self {
        let mut query = Self::default();
        for (key, value) in form_urlencoded::parse(text.as_bytes()) {
            match &*key {
                "page" => query.page = value.parse().unwrap_or_default(),
                "find" => query.find = replay2048_record::text::printable(value.trim()).into(),
                "player" => query.player = Some(value.into()),
                _ => {}
            }
        }
        query.search = Search::new(&query.find);
        query
    }

    pub(super) fn wants(&self, name: &str) -> bool {
        match &self.player {
            Some(player) => name == player,
            None => self.search.finds(name),
        }
    }

    pub(super) fn is_narrowed(&self) -> bool {
        !self.find.is_empty() || self.player.is_some()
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
        assert!(query.wants(name) && !query.wants(&name.repeat(2)) && query.page == 0);
    }
}
