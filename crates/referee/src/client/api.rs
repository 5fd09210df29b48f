//! A contest's plain HTTP routes.

use replay2048_contest::protocol::{RefusalKind, game_path};
use replay2048_contest::{Link, Listing, StandingRow};
use replay2048_record::seal::ContestName;
use replay2048_record::{Format, Replay, decode};

use super::Error;
use super::http::{Http, MOST_BYTES};

const MOST_LISTING_BYTES: usize = 64 << 10;

/// What anyone may ask of a contest's referee. It reaches no other host, and follows no redirect.
///
/// A proxy or a hotel's network may answer in the referee's place. Whatever is not recognisably the
/// referee's own answer is therefore [`Error::Unreachable`].
#[derive(Clone, Debug)]
pub struct ContestApi {
    pub(super) http: Http,
    contest: ContestName,
}

/// A sealed game as it came, not yet checked.
pub(super) struct Download {
    pub(super) bytes: Vec<u8>,
    pub(super) replay: Replay,
}

impl ContestApi {
    /// For `https`, it trusts the system's roots, or those of `SSL_CERT_FILE` or `SSL_CERT_DIR`.
    pub fn new(link: &Link) -> Result<Self, Error> {
        Ok(Self { http: Http::new(link.base())?, contest: link.contest() })
    }

    /// The contest's terms and key.
    pub fn listing(&self) -> Result<Listing, Error> {
        let body = self.http.ask(&format!("/api/contests/{}", self.contest), MOST_LISTING_BYTES)?;
        serde_json::from_slice(&body).map_err(|_| Error::other_content("the contest's terms"))
    }

    /// The standings. Show their text through [`printable`](replay2048_record::text::printable).
    pub fn standings(&self) -> Result<Vec<StandingRow>, Error> {
        let body =
            self.http.ask(&format!("/api/contests/{}/standings", self.contest), MOST_BYTES)?;
        serde_json::from_slice(&body).map_err(|_| Error::other_content("the standings"))
    }

    /// `None` if the referee itself says that it has no such game.
    pub(super) fn sealed_game(&self, commitment: &[u8; 32]) -> Result<Option<Download>, Error> {
        let bytes = match self.http.ask(&game_path(commitment), MOST_BYTES) {
            Err(error) if error.refusal() == Some(RefusalKind::NotFound) => return Ok(None),
            outcome => outcome?,
        };
        let opened = decode(&bytes).ok().filter(|opened| opened.format == Format::Binary);
        let replay = opened.ok_or_else(|| Error::other_content("the sealed game"))?.replay;
        Ok(Some(Download { bytes, replay }))
    }
}
