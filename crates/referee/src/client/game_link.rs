//! Parsing links to a site and its games, in the forms in which people paste them.

use std::fmt;
use std::str::FromStr;

use replay2048_contest::{BaseUrl, ParseLinkError};
use replay2048_core::Deal;
use replay2048_record::{Demands, Replay};

const GAME_PAGE: &str = "/g/";
/// This route and the next identify a sealed game by its commitment.
const WATCH_PAGE: &str = "/w/";
const SEALED_FILE: &str = "/api/games/";
const ID_DIGITS: usize = 32;
/// An upload's key is longer than its id if someone else sent the game first.
const UPLOAD_DIGITS: usize = 40;
const COMMITMENT_DIGITS: usize = 64;

/// A game on a site, `URL/g/KEY`, and perhaps a move in it, `URL/g/KEY#120`.
///
/// ```
/// use replay2048_referee::client::GameLink;
///
/// let plain = "https://example.org/g/24c3a1f09b7d4e6f8a5c2b1d0e9f8a7b";
/// let link: GameLink = format!("Look: <{plain}.png?from=chat#3,749>.").parse()?;
/// assert_eq!((link.to_string().as_str(), link.at()), (plain, Some(3749)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameLink {
    site: BaseUrl,
    route: &'static str,
    key: String,
    at: Option<usize>,
}

/// The text was not a [`GameLink`]. The message never quotes it, since it may hold a token.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum ParseGameLinkError {
    #[error("a link starts with http:// or https://")]
    NoLink,
    #[error("this is not a game's link, which looks like https://example.org/g/ID")]
    NotAGame,
    #[error("the link is cut short or mistyped: a game's id has 32 hexadecimal digits")]
    Key,
    #[error("what follows the link's # is not the number of a move")]
    Move,
    #[error("there are several games' links; give one at a time")]
    Several,
    #[error(transparent)]
    Site(#[from] ParseLinkError),
}

impl GameLink {
    /// The site's address.
    pub fn site(&self) -> &BaseUrl {
        &self.site
    }

    /// What the link ends with, such as the game's id or commitment, in lower-case hexadecimal.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The move that the link points at.
    pub fn at(&self) -> Option<usize> {
        self.at
    }

    /// The path of the game's `.r2048` file, below the site's address.
    pub(super) fn file(&self) -> String {
        let route = if self.route == GAME_PAGE { GAME_PAGE } else { SEALED_FILE };
        format!("{route}{}.r2048", self.key)
    }

    /// Whether the replay has this link's id or commitment.
    pub(super) fn matches(&self, replay: &Replay) -> bool {
        if self.key.len() != COMMITMENT_DIGITS {
            return self.key.starts_with(&replay.id().to_string());
        }
        let proof = replay.verify(&Demands::default());
        let seal = proof.as_ref().ok().and_then(|proof| proof.seal());
        seal.is_some_and(|seal| hex::encode(Deal::commitment(&seal.attempt.secret)) == self.key)
    }

    fn from_url(url: Url<'_>) -> Result<Self, ParseGameLinkError> {
        let (before, name) = url.address.rsplit_once('/').ok_or(ParseGameLinkError::NotAGame)?;
        let before = format!("{before}/");
        let (site, route) = [GAME_PAGE, WATCH_PAGE, SEALED_FILE]
            .into_iter()
            .find_map(|route| Some((before.strip_suffix(route)?, route)))
            .ok_or(ParseGameLinkError::NotAGame)?;
        let key = name.split_once('.').map_or(name, |(key, _extension)| key).to_ascii_lowercase();
        if ![ID_DIGITS, UPLOAD_DIGITS, COMMITMENT_DIGITS].contains(&key.len())
            || hex::decode(&key).is_err()
        {
            return Err(ParseGameLinkError::Key);
        }
        // A fragment that does not start with a digit is an anchor on the page, not a move.
        let number = url
            .fragment
            .filter(|fragment| fragment.starts_with(|first: char| first.is_ascii_digit()));
        let at = number.map(|number| parse_move(number).ok_or(ParseGameLinkError::Move));
        Ok(Self { site: site.parse()?, route, key, at: at.transpose()? })
    }
}

/// Finds the link in a sentence, brackets or quotes, and drops any query or file extension. A link
/// to watch an attempt is taken as a link to its sealed game.
impl FromStr for GameLink {
    type Err = ParseGameLinkError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parsed: Vec<_> = urls_in(text).map(Self::from_url).collect();
        let mut links = parsed.iter().flatten();
        match links.next() {
            Some(first) if links.all(|other| other.key == first.key) => Ok(first.clone()),
            Some(_) => Err(ParseGameLinkError::Several),
            None => parsed.into_iter().next().unwrap_or(Err(ParseGameLinkError::NoLink)),
        }
    }
}

/// Displays the link without its move number.
impl fmt::Display for GameLink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.site, self.route, self.key)
    }
}

/// Finds a site's address, given that address or a link to a game, a contest or an account. Any
/// token is dropped.
pub fn site_of(text: &str) -> Result<BaseUrl, ParseLinkError> {
    let url = urls_in(text).next().ok_or(ParseLinkError::Address)?;
    if let Ok(game) = GameLink::from_url(Url { fragment: None, ..url }) {
        return Ok(game.site);
    }
    let host = url.address.find("://").map_or(0, |scheme| scheme + "://".len());
    // Everything from `/c/` on is dropped, since a mangled link may have its token there.
    let routes = ["/c/", "/api/contests/", "/api/replays"];
    let ends = routes.into_iter().filter_map(|route| url.address[host..].rfind(route));
    let of_members_link = url.fragment.and(url.address[host..].strip_suffix("/me"));
    let end = ends.max().or(of_members_link.map(str::len));
    end.map_or(url.address, |end| &url.address[..host + end]).parse()
}

#[derive(Clone, Copy)]
struct Url<'a> {
    /// The URL without its query, fragment or final slash.
    address: &'a str,
    fragment: Option<&'a str>,
}

fn urls_in(text: &str) -> impl Iterator<Item = Url<'_>> {
    let words =
        text.split(|symbol: char| !symbol.is_ascii_graphic() || "<>(){}|\"'`*".contains(symbol));
    words.filter_map(|word| {
        let lower = word.to_ascii_lowercase();
        let start =
            ["http://", "https://"].into_iter().filter_map(|scheme| lower.find(scheme)).min()?;
        let url = without_punctuation(&word[start..]);
        // Some mail programs escape the `#`.
        let parts = url.split_once('#').or_else(|| url.split_once("%23"));
        let (address, fragment) = parts.map_or((url, None), |(url, rest)| (url, Some(rest)));
        Some(Url {
            address: without_query(address).trim_end_matches('/'),
            fragment: fragment.map(without_query),
        })
    })
}

fn without_punctuation(url: &str) -> &str {
    // A bracket may also close an IPv6 address.
    let is_trailing =
        |symbol: char| symbol.is_ascii_punctuation() && (symbol != ']' || !url.contains('['));
    url.trim_end_matches(is_trailing)
}

fn without_query(text: &str) -> &str {
    text.split(['?', '&']).next().unwrap_or(text)
}

/// Reads `3749`, or `3,749` in groups of three.
fn parse_move(text: &str) -> Option<usize> {
    let text = text.to_ascii_lowercase().replace("%2c", ",");
    let groups: Vec<&str> = text.split([',', '.', '_']).collect();
    if groups[1..].iter().any(|group| group.len() != 3) {
        return None;
    }
    groups.concat().parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const ID: &str = "24c3a1f09b7d4e6f8a5c2b1d0e9f8a7b";

    fn read(pasted: &str) -> Result<GameLink, ParseGameLinkError> {
        pasted.replace("LINK", "https://example.org/2048/g/ID").replace("ID", ID).parse()
    }

    #[test]
    fn a_game_link_is_read_as_it_is_pasted() {
        for (pasted, at) in [
            ("\u{feff} <LINK>.\r\n", None),
            ("“LINK/”", None),
            ("[LINK](LINK)", None),
            ("<LINK#7|my game>", Some(7)),
            ("see https://example.org, then LINK!", None),
            ("Https://example.org/2048/g/24C3A1F09B7D4E6F8A5C2B1D0E9F8A7B", None),
            ("LINK.r2048?utm_source=a&b=https://example.org/g/1#0", Some(0)),
            ("LINK#3749", Some(3749)),
            ("LINK#3,749.", Some(3749)),
            ("LINK#3.749?utm_source=a", Some(3749)),
            ("LINK%231%2C003%2c749", Some(1_003_749)),
            ("LINK#notes", None),
            ("LINK#", None),
        ] {
            let link = read(pasted).unwrap();
            let expected = format!("https://example.org/2048/g/{ID}");
            assert_eq!((link.to_string(), link.at()), (expected, at), "{pasted}");
        }
        let watched = read("http://[::1]:2048/w/IDID").unwrap();
        assert_eq!(watched.file(), format!("/api/games/{ID}{ID}.r2048"));
    }

    #[test]
    fn each_kind_of_bad_link_has_its_own_error() {
        use ParseGameLinkError::*;
        for (pasted, error) in [
            ("example.org/g/ID", NoLink),
            ("ftp://example.org/g/ID", NoLink),
            ("https://example.org/c/spring#ID", NotAGame),
            ("http://", NotAGame),
            ("https://example.org/g/24c3a1f0…", Key),
            ("LINK#3,7", Move),
            ("LINK#99999999999999999999999", Move),
            ("LINK https://example.org/g/IDID", Several),
            ("https://ada@example.org/g/ID", Site(ParseLinkError::Address)),
        ] {
            assert_eq!(read(pasted), Err(error), "{pasted}");
        }
    }

    #[test]
    fn any_link_on_a_site_gives_its_address() {
        for site in ["https://example.org/2048", "http://[::1]", "http://c", "http://a/g/b"] {
            for rest in [
                "",
                "/?from=mail",
                "/c/spring#09af",
                "/c/spring%2309af",
                "/c/spring%252309af",
                "/c/spring/09af",
                "/g/ID.html#3,7",
                "/w/IDID",
                "/api/replays",
                "/me#09af",
            ] {
                let pasted = format!("<{site}{}>.", rest.replace("ID", ID));
                assert_eq!(site_of(&pasted).unwrap().to_string(), site, "{pasted}");
            }
        }
        assert_eq!(site_of("example.org"), Err(ParseLinkError::Address));
    }
}
