//! A referee's address, and the links that let a player into a contest or a club.

use std::fmt;
use std::str::FromStr;

use replay2048_record::seal::{ContestName, ParseContestNameError};

/// Where a referee is reached, such as `https://example.org` or `http://127.0.0.1:2048/play`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BaseUrl(String);

/// An invitation, `URL/c/NAME#TOKEN`, or just a contest, with no token. A series, `URL/s/NAME`,
/// stands for its latest round.
///
/// A browser never sends what follows `#`, so the token stays out of request lines and logs.
#[derive(Clone, PartialEq, Eq)]
pub struct Link {
    base: BaseUrl,
    contest: ContestName,
    token: Option<String>,
    is_series: bool,
}

/// A link that signs a device in as a member, `URL/me#TOKEN`.
#[derive(Clone, PartialEq, Eq)]
pub struct MemberLink {
    /// The referee's address.
    pub base: BaseUrl,
    /// The secret.
    pub token: String,
}

/// The text was not a [`Link`], a [`MemberLink`] or a [`BaseUrl`]. The message never quotes it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum ParseLinkError {
    #[error(
        "a referee's address starts with http:// or https:// and a host, and has no spaces, ? or #"
    )]
    Address,
    #[error("a contest's link looks like https://example.org/c/NAME#TOKEN")]
    Shape,
    #[error("a member's link looks like https://example.org/me#TOKEN")]
    MemberShape,
    #[error(transparent)]
    Contest(#[from] ParseContestNameError),
}

impl FromStr for BaseUrl {
    type Err = ParseLinkError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (scheme, rest) = text.trim().split_once("://").ok_or(ParseLinkError::Address)?;
        let (scheme, rest) = (scheme.to_ascii_lowercase(), rest.trim_end_matches('/'));
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~:/[]%".contains(&byte);
        let has_host =
            rest.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '[');
        // In a link, an escaped `#` is read as the real one.
        let is_whole = rest.bytes().all(is_plain) && !rest.contains("%23");
        if matches!(scheme.as_str(), "http" | "https") && has_host && is_whole {
            Ok(Self(format!("{scheme}://{rest}")))
        } else {
            Err(ParseLinkError::Address)
        }
    }
}

impl BaseUrl {
    /// The host, with any port.
    pub fn authority(&self) -> &str {
        self.0.split('/').nth(2).unwrap_or_default()
    }

    /// The path, which is empty or starts with a slash.
    pub fn path(&self) -> &str {
        self.0.match_indices('/').nth(2).map_or("", |(start, _)| &self.0[start..])
    }
}

/// Writes no final slash.
impl fmt::Display for BaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl Link {
    /// Makes a link. Without a token, it is the link to a contest with open entry.
    pub fn new(base: BaseUrl, contest: ContestName, token: Option<String>) -> Self {
        Self { base, contest, token, is_series: false }
    }

    /// The referee's address.
    pub fn base(&self) -> &BaseUrl {
        &self.base
    }

    /// Whether [`Link::contest`] is the name of a series.
    pub fn is_series(&self) -> bool {
        self.is_series
    }

    /// The contest.
    pub fn contest(&self) -> ContestName {
        self.contest
    }

    fn address(&self) -> String {
        format!("{}/{}/{}", self.base, if self.is_series { 's' } else { 'c' }, self.contest)
    }

    /// The secret that identifies one player.
    pub fn token(&self) -> Option<&str> {
        self.token.as_deref()
    }
}

/// Takes a link as it is pasted: in quotes or angle brackets, or with a sentence's full stop.
impl FromStr for Link {
    type Err = ParseLinkError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (address, token) = split_pasted(text).ok_or(ParseLinkError::Shape)?;
        let series = address.rsplit_once("/s/").filter(|(_, name)| !name.contains('/'));
        let (base, name) = series.or(address.rsplit_once("/c/")).ok_or(ParseLinkError::Shape)?;
        let link = Self::new(base.parse()?, name.parse()?, token.map(str::to_owned));
        Ok(Self { is_series: series.is_some(), ..link })
    }
}

/// Splits a pasted link into its address and its token. Returns `None` if the token is not one.
fn split_pasted(text: &str) -> Option<(&str, Option<&str>)> {
    let is_in_token = |symbol: char| symbol.is_ascii_alphanumeric() || "-_".contains(symbol);
    let text = text.trim_matches(|symbol| !is_in_token(symbol));
    // Some mail programs escape the `#`.
    let parts = text.split_once('#').or_else(|| text.split_once("%23"));
    let (address, token) = parts.unwrap_or((text, ""));
    let address = address.split('?').next().unwrap_or(address).trim_end_matches('/');
    token.chars().all(is_in_token).then(|| (address, Some(token).filter(|token| !token.is_empty())))
}

/// Takes a link as it is pasted, like a [`Link`].
impl FromStr for MemberLink {
    type Err = ParseLinkError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts =
            split_pasted(text).and_then(|(address, token)| address.strip_suffix("/me").zip(token));
        // This is the link to a contest or a series that is named `me`.
        let parts = parts.filter(|(base, _)| !base.ends_with("/c") && !base.ends_with("/s"));
        let (base, token) = parts.ok_or(ParseLinkError::MemberShape)?;
        Ok(Self { base: base.parse()?, token: token.into() })
    }
}

/// Writes the token too.
impl fmt::Display for MemberLink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/me#{}", self.base, self.token)
    }
}

/// Leaves the token out.
impl fmt::Debug for MemberLink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "MemberLink({})", self.base)
    }
}

/// Writes the token too.
impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.address())?;
        self.token.iter().try_for_each(|token| write!(f, "#{token}"))
    }
}

/// Leaves the token out.
impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Link({})", self.address())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_members_link_is_told_from_a_contests() {
        let link: MemberLink = "<https://example.org/2048/me/?from=mail%2309af>.".parse().unwrap();
        assert_eq!(link.to_string(), "https://example.org/2048/me#09af");
        assert!(!format!("{link:?}").contains("09af"));
        for wrong in ["https://example.org/me", "https://example.org/c/me#09af"] {
            assert_eq!(wrong.parse::<MemberLink>(), Err(ParseLinkError::MemberShape));
        }
    }

    #[test]
    fn only_the_last_folder_tells_a_series_from_a_contest() {
        for (text, is_series) in [("http://a/c/s/weekly", true), ("http://a/s/c/weekly", false)] {
            let link: Link = text.parse().unwrap();
            assert_eq!((link.is_series(), link.to_string()), (is_series, text.into()));
        }
    }

    #[test]
    fn a_link_is_read_as_it_is_pasted() {
        let plain = "https://example.org/2048/c/spring-1#09af";
        for pasted in [
            plain,
            " <https://example.org/2048/c/spring-1#09af>.\r\n",
            "“Https://example.org/2048/c/spring-1/?from=mail%2309af”",
        ] {
            assert_eq!(pasted.parse::<Link>().unwrap().to_string(), plain);
        }
        for open in ["http://[::1]:2048/c/lobby#", "http://[::1]:2048/c/lobby%23"] {
            assert_eq!(open.parse::<Link>().unwrap().token(), None);
        }
        for wrong in
            ["example.org/c/a#09af", "ftp://a/c/a#09af", "http://a/a#09af", "http://a/c/a b#09af"]
        {
            assert!(!wrong.parse::<Link>().unwrap_err().to_string().contains("09af"));
        }
        assert_eq!("http://a/%23/c/b#09af".parse::<Link>(), Err(ParseLinkError::Address));
        assert!(!format!("{:?}", plain.parse::<Link>()).contains("09af"));
    }
}
