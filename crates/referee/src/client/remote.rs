//! A contest's plain HTTP routes.

use replay2048_record::seal::ContestName;

use super::Error;
use super::http::{Http, MOST_BYTES, read_body};
use crate::{Link, Listing, StandingRow};

const MOST_LISTING_BYTES: usize = 64 << 10;

/// What anyone may ask of a contest's referee. It reaches no other host, and follows no redirect.
#[derive(Clone, Debug)]
pub struct Remote {
    pub(super) http: Http,
    contest: ContestName,
}

impl Remote {
    /// For `https`, it trusts the system's roots, or those of `SSL_CERT_FILE` or `SSL_CERT_DIR`.
    pub fn new(link: &Link) -> Result<Self, Error> {
        Ok(Self { http: Http::new(link.base())?, contest: link.contest() })
    }

    /// The contest's terms and key, or `None` from a referee that does not list them.
    pub fn listing(&self) -> Result<Option<Listing>, Error> {
        let body = self.get(&format!("/api/contests/{}", self.contest), MOST_LISTING_BYTES)?;
        Ok(body.and_then(|body| serde_json::from_slice(&body).ok()))
    }

    /// The standings. Show their text through [`printable`](replay2048_record::text::printable).
    pub fn standings(&self) -> Result<Vec<StandingRow>, Error> {
        let body = self.get(&format!("/api/contests/{}/standings", self.contest), MOST_BYTES)?;
        let body = body.ok_or_else(|| Error::protocol("it has no standings"))?;
        serde_json::from_slice(&body).map_err(Error::protocol)
    }

    /// `None` if there is nothing at that path.
    pub(super) fn get(&self, path: &str, most_bytes: usize) -> Result<Option<Vec<u8>>, Error> {
        let mut response = self.http.get(path)?;
        match response.status().as_u16() {
            200 => read_body(&mut response, most_bytes).map(Some),
            code @ (300..400 | 408 | 429 | 500 | 502..) => Err(Error::status(code)),
            _ => Ok(None),
        }
    }
}

/// Whether adding this to a referee's address gives something below that address.
pub(super) fn is_plain_path(path: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~?=&".contains(&byte);
    path.starts_with('/') && !path.contains("..") && path.bytes().all(is_plain)
}
