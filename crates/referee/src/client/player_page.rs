//! A member's page on a site, and fetching their sealed games.

use std::str::FromStr;

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use replay2048_contest::club::{PlayedGame, Profile};
use replay2048_contest::{BaseUrl, ParseLinkError};
use replay2048_core::Deal;
use replay2048_record::{Library, Replay};

use super::http::Http;
use super::{Error, Membership};

/// No member has this many pages of games, so a site that goes on is not to be believed.
const MAX_PAGES: usize = 20_000;

/// The link to a member's page, `URL/u/NAME`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerPage {
    site: BaseUrl,
    name: String,
}

/// A member's sealed games on a site. They are fetched one at a time.
#[derive(Debug)]
pub struct PlayerGames {
    http: Http,
    /// The member.
    pub profile: Profile,
    /// Whether the library is signed in there as someone else.
    pub is_someone_else: bool,
    /// Their games, the oldest first. Those of private contests are among them only if the library is signed in
    /// as them.
    pub games: Vec<PlayedGame>,
}

/// Takes the link as it is pasted, with the name escaped or not.
impl FromStr for PlayerPage {
    type Err = ParseLinkError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().trim_matches(['<', '>', '"']);
        let address = text.split(['?', '#']).next().unwrap_or(text).trim_end_matches('/');
        let parts = address.rsplit_once("/u/").filter(|(_, name)| !name.contains('/'));
        let (site, name) = parts.ok_or(ParseLinkError::Address)?;
        Ok(Self { site: site.parse()?, name: percent_decode_str(name).decode_utf8_lossy().into() })
    }
}

impl PlayerPage {
    /// Fetches the list of the member's games.
    pub fn list(&self, library: &Library) -> Result<PlayerGames, Error> {
        let membership = Membership::at(&self.site, library)?;
        let own_id = membership.as_ref().map(|membership| membership.details().member.clone());
        let http =
            membership.map_or_else(|| Http::new(&self.site), |membership| Ok(membership.http))?;
        let path = format!("/api/players/{}", utf8_percent_encode(&self.name, NON_ALPHANUMERIC));
        let profile: Profile = http.get_json(&path, "the player")?;
        let mut games = Vec::new();
        for page in 1..=MAX_PAGES {
            let path = format!("/api/players/{}/games?page={page}", profile.member);
            match http.get_json::<Vec<PlayedGame>>(&path, "the player's games")? {
                more if more.is_empty() => break,
                more => games.extend(more),
            }
        }
        games.reverse();
        let is_someone_else = own_id.is_some_and(|id| id != profile.member.to_string());
        Ok(PlayerGames { http, profile, is_someone_else, games })
    }
}

impl PlayerGames {
    /// Downloads one of the games, and checks that it is sealed with its commitment.
    pub fn fetch(&self, game: &PlayedGame) -> Result<Replay, Error> {
        let replay = self.http.sealed_game(&game.commitment)?.replay;
        match replay.check_seal() {
            Ok(Some(seal)) if Deal::commitment(&seal.attempt.secret) == game.commitment => {
                Ok(replay)
            }
            _ => Err(Error::protocol("it sent another game than the one that it listed")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_is_read_as_it_is_pasted() {
        for pasted in
            ["https://a.example/x/u/Zo%C3%AB%20Li?page=2", " <https://a.example/x/u/Zoë Li/>"]
        {
            let PlayerPage { site, name } = pasted.parse().unwrap();
            assert_eq!((&*site.to_string(), &*name), ("https://a.example/x", "Zoë Li"));
        }
        for other in ["https://a.example/u/site/g/24c3", "games/u/ada", "https://a.example/u/"] {
            assert!(other.parse::<PlayerPage>().is_err(), "{other}");
        }
    }
}
