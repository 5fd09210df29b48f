//! A contest's plain HTTP routes.

use replay2048_contest::protocol::{RefusalKind, game_path};
use replay2048_contest::series::SeriesListing;
use replay2048_contest::{Link, Listing, StandingRow};
use replay2048_record::seal::{ContestName, RefereeKey};
use replay2048_record::{Format, Replay, decode};

use super::Error;
use super::http::Http;

/// A client for a contest's HTTP routes. It contacts no other host, and follows no redirect.
///
/// A proxy or a hotel's network may answer in the referee's place. Whatever is not recognisably the
/// referee's own answer is therefore [`Error::Unreachable`].
#[derive(Clone, Debug)]
pub struct ContestApi {
    pub(super) http: Http,
    contest: ContestName,
    /// A client with the player's token, and the key of the referee that may get it.
    unlocked: Option<(Http, RefereeKey)>,
}

/// A downloaded sealed game, which has not been checked yet.
pub(super) struct Download {
    pub(super) bytes: Vec<u8>,
    pub(super) replay: Replay,
}

impl ContestApi {
    /// Makes a client for the contest in `link`. For `https`, it trusts the system's root
    /// certificates, or those in `SSL_CERT_FILE` or `SSL_CERT_DIR`.
    pub fn new(link: &Link) -> Result<Self, Error> {
        Ok(Self { http: Http::new(link.base())?, contest: link.contest(), unlocked: None })
    }

    /// Gives the client a token, in case the contest is private.
    pub(super) fn unlock(&mut self, token: String, key: RefereeKey) {
        self.unlocked = Some((self.http.with_token(&token), key));
    }

    /// Makes a request with no token. If nothing is found, it tries again with the player's.
    fn fetch<T>(&self, request: impl Fn(&Http) -> Result<T, Error>) -> Result<T, Error> {
        let outcome = request(&self.http);
        match &self.unlocked {
            Some((http, key)) if outcome.as_ref().is_err_and(Error::is_not_found) => {
                match self.http.club()? {
                    club if club.key == *key => request(http),
                    _ => Err(Error::other_referee()),
                }
            }
            _ => outcome,
        }
    }

    /// Fetches the contest's terms and key.
    pub fn listing(&self) -> Result<Listing, Error> {
        self.fetch(|http| {
            http.get_json(&format!("/api/contests/{}", self.contest), "the contest's terms")
        })
    }

    /// Fetches the series that a [link to one](Link::is_series) names.
    pub(super) fn series(&self) -> Result<SeriesListing, Error> {
        self.fetch(|http| http.get_json(&format!("/api/series/{}", self.contest), "the series"))
    }

    /// Fetches the standings. Their text is untrusted, so pass it through
    /// [`printable`](replay2048_record::text::printable) before showing it.
    pub fn standings(&self) -> Result<Vec<StandingRow>, Error> {
        self.fetch(|http| {
            http.get_json(&format!("/api/contests/{}/standings", self.contest), "the standings")
        })
    }

    /// Downloads the sealed game with this commitment. Returns `None` only if the referee itself
    /// says that it has no such game.
    pub(super) fn sealed_game(&self, commitment: &[u8; 32]) -> Result<Option<Download>, Error> {
        match self.fetch(|http| http.sealed_game(commitment)) {
            Err(error) if error.refusal() == Some(RefusalKind::NotFound) => Ok(None),
            outcome => outcome.map(Some),
        }
    }
}

impl Http {
    pub(super) fn sealed_game(&self, commitment: &[u8; 32]) -> Result<Download, Error> {
        let bytes = self.get_body(&game_path(commitment))?;
        let opened = decode(&bytes).ok().filter(|opened| opened.format == Format::Binary);
        let replay = opened.ok_or_else(|| Error::unexpected_content("the sealed game"))?.replay;
        Ok(Download { bytes, replay })
    }
}
