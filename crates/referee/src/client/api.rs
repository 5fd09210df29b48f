//! A contest's plain HTTP routes.

use replay2048_contest::protocol::{RefusalKind, game_path};
use replay2048_contest::{Link, Listing, StandingRow};
use replay2048_record::seal::ContestName;
use replay2048_record::{Format, Replay, decode};

use super::Error;
use super::http::{Http, MAX_RESPONSE_BYTES};

const MAX_LISTING_BYTES: usize = 64 << 10;

/// A client for a contest's public HTTP routes. It contacts no other host, and follows no redirect.
///
/// A proxy or a hotel's network may answer in the referee's place. Whatever is not recognisably the
/// referee's own answer is therefore [`Error::Unreachable`].
#[derive(Clone, Debug)]
pub struct ContestApi {
    pub(super) http: Http,
    contest: ContestName,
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
        Ok(Self { http: Http::new(link.base())?, contest: link.contest() })
    }

    /// Fetches the contest's terms and key.
    pub fn listing(&self) -> Result<Listing, Error> {
        let body =
            self.http.get_body(&format!("/api/contests/{}", self.contest), MAX_LISTING_BYTES)?;
        serde_json::from_slice(&body).map_err(|_| Error::unexpected_content("the contest's terms"))
    }

    /// Fetches the standings. Their text is untrusted, so pass it through
    /// [`printable`](replay2048_record::text::printable) before showing it.
    pub fn standings(&self) -> Result<Vec<StandingRow>, Error> {
        let body = self
            .http
            .get_body(&format!("/api/contests/{}/standings", self.contest), MAX_RESPONSE_BYTES)?;
        serde_json::from_slice(&body).map_err(|_| Error::unexpected_content("the standings"))
    }

    /// Downloads the sealed game with this commitment. Returns `None` only if the referee itself
    /// says that it has no such game.
    pub(super) fn sealed_game(&self, commitment: &[u8; 32]) -> Result<Option<Download>, Error> {
        let bytes = match self.http.get_body(&game_path(commitment), MAX_RESPONSE_BYTES) {
            Err(error) if error.refusal() == Some(RefusalKind::NotFound) => return Ok(None),
            outcome => outcome?,
        };
        let opened = decode(&bytes).ok().filter(|opened| opened.format == Format::Binary);
        let replay = opened.ok_or_else(|| Error::unexpected_content("the sealed game"))?.replay;
        Ok(Some(Download { bytes, replay }))
    }
}
